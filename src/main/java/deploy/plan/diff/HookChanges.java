package deploy.plan.diff;

import deploy.model.KubeObject;
import deploy.release.Release;
import deploy.util.Pairing;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** The hooks in which two revisions differ. They are compared as declared, since most do not stay in the cluster. */
public final class HookChanges {
    /** Those of a release that exists. Its install hooks never run again, and a test is no part of a deployment. */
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
        Stream<Changed> current = next.stream()
                .sorted(Comparator.comparing(hook -> !earlier.containsKey(hook)))
                .map(hook -> new Changed(
                        Optional.ofNullable(earlier.get(hook)).map(Declared::object),
                        Optional.of(hook.object()),
                        hook.events()))
                .filter(change -> !change.before()
                        .map(KubeObject::json)
                        .equals(change.after().map(KubeObject::json)));
        Stream<Changed> dropped = old.stream()
                .filter(hook -> !earlier.containsValue(hook))
                .map(hook -> new Changed(Optional.of(hook.object()), Optional.empty(), hook.events()));
        return Stream.concat(current, dropped).toList();
    }

    private static List<Declared> declared(Release release, Set<String> events) {
        return release.hooks().stream()
                .flatMap(hook -> {
                    List<String> own = events.stream()
                            .filter(hook::runsOn)
                            .sorted(Comparator.reverseOrder())
                            .toList();
                    return own.isEmpty()
                            ? Stream.empty()
                            : hook.objects().stream().map(object -> new Declared(object, own));
                })
                .toList();
    }
}
