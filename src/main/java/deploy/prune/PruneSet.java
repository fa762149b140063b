package deploy.prune;

import deploy.apply.fields.Change;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.release.Ownership;
import deploy.release.ReleaseId;
import deploy.report.Events;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What the release still owns and its next revision does not have.
 *
 * @param kept spared by helm.sh/resource-policy
 */
public record PruneSet(List<PruneCandidate> stale, List<ObjectId> kept) {
    /** An object that an earlier revision declared and the next one does not. */
    public record Dropped(ApiResource resource, KubeObject declared) {}

    /** @param dropped the last declaration of each object that the next revision lacks */
    public static PruneSet among(
            Map<ObjectId, Dropped> dropped,
            Function<ObjectId, Optional<KubeObject>> live,
            Collection<Change> next,
            ReleaseId release,
            Events events) {
        Ownership ownership = new Ownership(release);
        // Two groups may serve one object.
        Set<String> staying = next.stream()
                .flatMap(change -> live.apply(change.id()).stream())
                .map(KubeObject::uid)
                .collect(Collectors.toSet());
        List<PruneCandidate> unwanted = new ArrayList<>();
        List<ObjectId> kept = new ArrayList<>();
        dropped.forEach((id, former) -> live.apply(id)
                .filter(object -> ownership.owns(object) && !staying.contains(object.uid()))
                .ifPresent(object -> {
                    if (Ownership.isKept(object) || Ownership.isKept(former.declared())) {
                        kept.add(id);
                    } else {
                        unwanted.add(new PruneCandidate(former.resource(), object));
                    }
                }));

        List<ObjectId> survivors = new ArrayList<>(kept);
        next.forEach(change -> survivors.add(change.id()));
        if (!next.isEmpty()) {
            survivors.add(release.asObject());
        }
        List<PruneCandidate> stale = new ArrayList<>();
        for (PruneCandidate each : unwanted) {
            each.wouldTakeAlong(survivors)
                    .ifPresentOrElse(
                            other -> events.warn(each.id() + " stays: deleting it would delete " + other),
                            () -> stale.add(each));
        }
        return new PruneSet(stale, kept);
    }
}
