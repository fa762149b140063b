package deploy.plan;

import deploy.policy.Policy;
import deploy.release.Release;
import java.util.List;

/** The hooks that a command is to run, in order. */
public record DueHooks(List<DueHook> pre, List<DueHook> post, List<DueHook> tests) {
    public static final DueHooks NONE = new DueHooks(List.of(), List.of(), List.of());

    /** @param action as Helm names it in hook events: install, upgrade, rollback or delete */
    public static DueHooks of(String action, Release release, Policy policy) {
        return new DueHooks(
                DueHook.on("pre-" + action, release, policy), DueHook.on("post-" + action, release, policy), List.of());
    }

    /** As with helm test, --no-hooks has no say in the tests. */
    public DueHooks withTests(Release release, Policy policy) {
        return new DueHooks(
                pre,
                post,
                DueHook.on("test", release, policy).stream()
                        .filter(due -> due.hook().objects().stream()
                                .noneMatch(object -> policy.of(object.inNamespace(release.namespace()))
                                        .skip()))
                        .toList());
    }
}
