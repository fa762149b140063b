package deploy.plan;

import deploy.model.KubeObject;
import deploy.policy.Policy;
import deploy.release.Release;
import deploy.util.Lists;
import java.util.List;
import java.util.function.Predicate;

/** The hooks that a command is to run, in order. */
public record DueHooks(List<DueHook> pre, List<DueHook> post, List<DueHook> tests) {
    public static final DueHooks NONE = new DueHooks(List.of(), List.of(), List.of());

    /** @param action as Helm names it in hook events: install, upgrade, rollback or delete */
    public static DueHooks of(String action, Release release, Policy policy) {
        return new DueHooks(
                DueHook.on("pre-" + action, release, policy), DueHook.on("post-" + action, release, policy), List.of());
    }

    /** Adds the test hooks. As with helm test, --no-hooks does not affect them. */
    public DueHooks withTests(Release release, Policy policy) {
        Predicate<KubeObject> skipped =
                object -> policy.of(object.inNamespace(release.namespace())).skip();
        List<DueHook> all = DueHook.on("test", release, policy);
        return new DueHooks(
                pre, post, Lists.filter(all, due -> !Lists.any(due.hook().objects(), skipped)));
    }
}
