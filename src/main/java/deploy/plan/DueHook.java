package deploy.plan;

import deploy.model.KindOrder;
import deploy.model.KubeObject;
import deploy.policy.Policy;
import deploy.release.Hook;
import deploy.release.Release;
import deploy.util.Lists;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A hook that is to run now. */
public record DueHook(Hook hook, String event, Mode mode) {
    public enum Mode {
        /** As Helm runs it. */
        RUN,
        /** An earlier try of the install started it. If that Job or Pod has succeeded since, it counts. */
        RESUME,
        /** An earlier try made it, and a hook that has yet to succeed may need it. It is made again only if it is gone. */
        ENSURE,

        /** A rollback puts its content back in place. */
        RESTORE
    }

    public static List<DueHook> on(String event, Release release, Policy policy) {
        List<Hook> due = Lists.filter(release.hooks(), hook -> hook.runsOn(event));
        return sorted(due.stream().map(hook -> new DueHook(hook, event, Mode.RUN)), policy);
    }

    /** Sorts by weight, then name, then kind. A weight from the policy beats Helm's. */
    public static List<DueHook> sorted(Stream<DueHook> hooks, Policy policy) {
        return hooks.sorted(Comparator.<DueHook>comparingInt(due -> weight(due.hook(), policy))
                        .thenComparing(due -> due.hook().name())
                        .thenComparing(due -> due.hook().kind(), KindOrder.INSTALL.comparator()))
                .toList();
    }

    public static String skipping(Hook hook) {
        return "Skipping the install hook " + hook.kind() + "/" + hook.name()
                + ": the same hook succeeded in an earlier try";
    }

    /** Those of the objects that the hooks declare. */
    static List<KubeObject> objectsOf(List<DueHook> hooks, List<KubeObject> objects) {
        return Lists.filter(
                objects, object -> Lists.any(hooks, due -> due.hook().declares(object)));
    }

    private static int weight(Hook hook, Policy policy) {
        return hook.objects().stream()
                .flatMap(object -> policy.of(object).weight().stream().boxed())
                .findFirst()
                .orElse(hook.weight());
    }
}
