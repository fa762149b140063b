package deploy.plan.diff;

import deploy.model.KubeObject;
import deploy.release.Release;
import deploy.util.Lists;
import deploy.util.Pairing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/** The hooks in which two revisions differ. They are compared as declared, since most do not stay in the cluster. */
public final class HookChanges {
    /** The events of an existing release. Its install hooks never run again, and a test is no part of a deployment. */
    public static final Set<String> LATER_EVENTS =
            Set.of("pre-upgrade", "post-upgrade", "pre-rollback", "post-rollback", "pre-delete", "post-delete");

    /** At least one side is there. */
    public record Changed(Optional<KubeObject> before, Optional<KubeObject> after, List<String> events) {}

    private record Declared(KubeObject object, List<String> events) {}

    /** From the surest sign that two are the same hook to the weakest. A name may hold the revision or a hash. */
    private static final List<BiPredicate<Declared, Declared>> SAME_HOOK = List.of(
            (one, other) -> one.object.json().equals(other.object.json()),
            (one, other) -> one.object.id().equals(other.object.id())
                    && !one.object.name().isEmpty(),
            (one, other) -> one.object.kind().equals(other.object.kind())
                    && one.object.source().equals(other.object.source()));

    private HookChanges() {}

    /** @param events a hook for none of these is left out */
    public static List<Changed> between(Optional<Release> before, Release after, Set<String> events) {
        List<Declared> old = before.map(release -> declared(release, events)).orElse(List.of());
        List<Declared> next = declared(after, events);
        IdentityHashMap<Declared, Declared> earlier = Pairing.of(next, old, SAME_HOOK);
        List<Changed> changed = new ArrayList<>();
        for (Declared hook : next.stream()
                .sorted(Comparator.comparing(each -> !earlier.containsKey(each)))
                .toList()) {
            Declared was = earlier.get(hook);
            if (was == null || !was.object.json().equals(hook.object.json())) {
                changed.add(new Changed(
                        Optional.ofNullable(was).map(Declared::object), Optional.of(hook.object), hook.events));
            }
        }
        for (Declared hook : Lists.filter(old, each -> !earlier.containsValue(each))) {
            changed.add(new Changed(Optional.of(hook.object), Optional.empty(), hook.events));
        }
        return changed;
    }

    private static List<Declared> declared(Release release, Set<String> events) {
        List<String> preFirst =
                events.stream().sorted(Comparator.reverseOrder()).toList();
        return Lists.flatMap(release.hooks(), hook -> {
            List<String> own = Lists.filter(preFirst, hook::runsOn);
            return own.isEmpty() ? List.of() : Lists.map(hook.objects(), object -> new Declared(object, own));
        });
    }
}
