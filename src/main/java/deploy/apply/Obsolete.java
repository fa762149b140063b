package deploy.apply;

import deploy.manifest.KubeObject;
import deploy.manifest.ObjectId;
import deploy.release.ReleaseId;
import deploy.report.Events;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the release still owns and its next revision does not have.
 *
 * @param kept spared by helm.sh/resource-policy
 */
record Obsolete(List<Stale> stale, List<ObjectId> kept) {
    /** @param dropped the last declaration of each object that the next revision lacks */
    static Obsolete among(
            Map<ObjectId, Planner.Dropped> dropped,
            LiveObjects live,
            Collection<Change> next,
            ReleaseId release,
            Events events) {
        Ownership ownership = new Ownership(release);
        // Two groups may serve one object.
        Set<String> staying = next.stream()
                .flatMap(change -> live.get(change.id()).stream())
                .map(KubeObject::uid)
                .collect(Collectors.toSet());
        List<Stale> unwanted = new ArrayList<>();
        List<ObjectId> kept = new ArrayList<>();
        dropped.forEach((id, former) -> live.get(id)
                .filter(object -> ownership.owns(object) && !staying.contains(object.uid()))
                .ifPresent(object -> {
                    if (Ownership.isKept(object) || Ownership.isKept(former.declared())) {
                        kept.add(id);
                    } else {
                        unwanted.add(new Stale(former.resource(), object));
                    }
                }));

        List<ObjectId> survivors = new ArrayList<>(kept);
        next.forEach(change -> survivors.add(change.id()));
        if (!next.isEmpty()) {
            survivors.add(release.asObject());
        }
        List<Stale> stale = new ArrayList<>();
        for (Stale each : unwanted) {
            each.wouldTakeAlong(survivors)
                    .ifPresentOrElse(
                            other -> events.warn(each.id() + " stays: deleting it would delete " + other),
                            () -> stale.add(each));
        }
        return new Obsolete(stale, kept);
    }
}
