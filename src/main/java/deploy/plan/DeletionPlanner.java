package deploy.plan;

import deploy.graph.CustomKinds;
import deploy.graph.ObjectGraph;
import deploy.graph.Reference;
import deploy.graph.Workload;
import deploy.kube.KubeClient.Cascade;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation.Delete;
import deploy.plan.Operation.Retain;
import deploy.plan.delete.BoundPvcs;
import deploy.plan.delete.DeletionDecision.Permit;
import deploy.plan.delete.DeletionDecision.Retained;
import deploy.plan.delete.DeletionGuard;
import deploy.plan.delete.DeletionSchedule;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.delete.ReleaseObjects.Purpose;
import deploy.plan.delete.When;
import deploy.util.Parallel;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks the guard whether each leaving object may go, and the schedule when. It also names the data that is left behind. */
record DeletionPlanner(RunContext context, DeletionGuard guard) {
    /** @param waits whether the run waits for the new pods */
    Deletions plan(Changes changes, Cascade cascade, Ordering ordering, boolean waits) {
        ReleaseObjects objects = changes.objects();
        DeletionGuard.Review review = guard.review(changes.leaving(), objects, List.of(), cascade);
        List<KubeObject> going = review.permits().stream().map(Permit::live).toList();
        DeletionSchedule schedule =
                new DeletionSchedule(context.cluster(), objects, going, ordering.awaited()::contains);
        List<Delete> deletes = Parallel.map(
                review.permits(),
                permit -> new Delete(
                        permit,
                        objects.purpose() == Purpose.UNINSTALL
                                ? DeletionSchedule.Timing.of(When.AFTER_APPLY)
                                : schedule.of(permit.live(), waits)));
        BoundPvcs pvcs = new BoundPvcs(context);
        List<Retain> retains = Stream.concat(
                        changes.retains().stream(),
                        Stream.concat(review.retained().stream(), unmountedPvcs(changes, review.permits(), pvcs))
                                .map(Retain::new))
                .filter(distinctBySentence())
                .toList();
        return new Deletions(
                deletes,
                retains,
                Stream.concat(scaledAwayPvcs(changes, pvcs), mentionedByCustomResources(objects, going))
                        .toList());
    }

    private static Predicate<Retain> distinctBySentence() {
        Set<List<Object>> seen = new HashSet<>();
        return retain ->
                seen.add(List.of(retain.decision().id(), retain.decision().why()));
    }

    /** The PVCs that a StatefulSet leaves behind when it is deleted or loses a volumeClaimTemplate. */
    private static Stream<Retained> unmountedPvcs(Changes changes, List<Permit> permits, BoundPvcs pvcs) {
        Stream<KubeObject> deleted = permits.stream()
                .filter(permit -> !BoundPvcs.deletesItsPvcs(permit.live())
                        || !permit.detachedPvcs().isEmpty())
                .map(Permit::live);
        Stream<KubeObject> changed = changes.changes().stream()
                .filter(change -> change.id().is("StatefulSet")
                        && !new Workload(change.desired())
                                .pvcs()
                                .containsAll(change.liveWorkload()
                                        .map(Workload::pvcs)
                                        .orElse(Set.of())))
                .flatMap(change -> change.live().stream());
        ObjectGraph after = changes.objects().after();
        return Stream.concat(deleted, changed)
                .filter(old -> !old.items("/spec/volumeClaimTemplates").isEmpty()
                        && changes.objects().purpose() != Purpose.UNINSTALL)
                .flatMap(old -> templatedPvcs(new Workload(old), pvcs)
                        .filter(pvc ->
                                !after.has(pvc.id()) && after.workloads().noneMatch(next -> next.mounts(pvc.id())))
                        .map(pvc -> new Retained(
                                pvc,
                                Retained.Reason.UNMOUNTED,
                                "it holds the data of " + old.id() + ", and no pod will mount it any more")));
    }

    private static Stream<String> scaledAwayPvcs(Changes changes, BoundPvcs pvcs) {
        return changes.changes().stream()
                .filter(change -> change.id().is("StatefulSet")
                        && change.live().isPresent()
                        && change.after()
                                .text("/spec/persistentVolumeClaimRetentionPolicy/whenScaled")
                                .equals("Delete")
                        && (change.changes("/spec/replicas") || change.changes("/spec/ordinals")))
                .flatMap(change -> {
                    Workload next = new Workload(change.after());
                    Workload live = change.liveWorkload().orElseThrow();
                    List<ObjectId> lost = templatedPvcs(next, pvcs)
                            .map(KubeObject::id)
                            .filter(pvc -> next.ordinalOf(pvc)
                                    .filter(live::hasOrdinal)
                                    .filter(ordinal -> !next.hasOrdinal(ordinal))
                                    .isPresent())
                            .toList();
                    return lost.stream()
                            .map(pvc -> change.id() + ": scaling it down deletes the bound " + pvc
                                    + ", since its persistentVolumeClaimRetentionPolicy has whenScaled: Delete");
                });
    }

    private static Stream<KubeObject> templatedPvcs(Workload statefulSet, BoundPvcs pvcs) {
        return pvcs.in(statefulSet.id().namespace()).orElse(List.of()).stream()
                .filter(pvc -> statefulSet.ordinalOf(pvc.id()).isPresent());
    }

    /** A field's name only suggests that it is a reference, so the object is deleted as under Helm. */
    private static Stream<String> mentionedByCustomResources(ReleaseObjects objects, List<KubeObject> going) {
        Set<ObjectId> ids = going.stream().map(KubeObject::id).collect(Collectors.toSet());
        return objects.after().objects().stream()
                .filter(object -> !ids.isEmpty()
                        && object.id().isCustom()
                        && CustomKinds.secretMadeBy(object).isEmpty())
                .flatMap(custom -> Reference.guessedIn(custom).stream()
                        .filter(reference -> ids.contains(reference.target()) && !reference.optional())
                        .map(reference -> custom.id() + ": it may still need " + reference.target()
                                + ", which leaves the chart and is deleted; helm.sh/resource-policy: keep retains it"));
    }
}
