package deploy.plan;

import deploy.model.KubeObject;
import deploy.release.Release;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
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
    private static final List<BiPredicate<KubeObject, KubeObject>> SAME_HOOK = List.of(
            (one, other) -> one.json().equals(other.json()),
            (one, other) -> one.id().equals(other.id()) && !one.name().isEmpty(),
            (one, other) -> one.kind().equals(other.kind()) && one.source().equals(other.source()));

    private HookChanges() {}

    /** @param events a hook for none of these is left out */
    public static List<Changed> between(Optional<Release> before, Release after, Set<String> events) {
        List<Declared> old =
                new ArrayList<>(before.map(release -> declared(release, events)).orElse(List.of()));
        List<Declared> next = new ArrayList<>(declared(after, events));
        List<Changed> changes = new ArrayList<>();
        for (BiPredicate<KubeObject, KubeObject> same : SAME_HOOK) {
            for (Iterator<Declared> unpaired = next.iterator(); unpaired.hasNext(); ) {
                Declared hook = unpaired.next();
                old.stream()
                        .filter(former -> same.test(former.object(), hook.object()))
                        .findFirst()
                        .ifPresent(former -> {
                            old.remove(former);
                            unpaired.remove();
                            changes.add(new Changed(
                                    Optional.of(former.object()), Optional.of(hook.object()), hook.events()));
                        });
            }
        }
        changes.removeIf(change ->
                change.before().map(KubeObject::json).equals(change.after().map(KubeObject::json)));
        next.forEach(hook -> changes.add(new Changed(Optional.empty(), Optional.of(hook.object()), hook.events())));
        old.forEach(hook -> changes.add(new Changed(Optional.of(hook.object()), Optional.empty(), hook.events())));
        return changes;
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
