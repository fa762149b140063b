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
import deploy.plan.delete.PvcPasswords;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.delete.ReleaseObjects.Purpose;
import deploy.plan.delete.When;
import deploy.plan.fields.ObjectChange;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Asks the guard whether each leaving object may go, and the schedule when. It also names the data that is left behind. */
record DeletionPlanner(RunContext context, DeletionGuard guard) {
    private static final String WHEN_SCALED = "/spec/persistentVolumeClaimRetentionPolicy/whenScaled";

    record Deletions(List<Delete> deletes, List<Retain> retains, List<String> warnings) {
        List<Delete> at(When when) {
            return Lists.filter(deletes, delete -> delete.when() == when);
        }
    }

    /** @param waits whether the run waits for the new pods */
    Deletions plan(Changes changes, Cascade cascade, Ordering ordering, boolean waits) {
        ReleaseObjects objects = changes.objects();
        DeletionGuard.Review review = guard.review(changes.leaving(), objects, List.of(), cascade);
        List<KubeObject> going = Lists.map(review.permits(), Permit::live);
        DeletionSchedule schedule = new DeletionSchedule(context.cluster(), objects, going, ordering.awaited());
        List<Delete> deletes =
                Parallel.map(review.permits(), permit -> new Delete(permit, schedule.of(permit.live(), waits)));
        BoundPvcs pvcs = new BoundPvcs(context);
        List<Retain> retains = new ArrayList<>(changes.retains());
        // A plan that is made again after the pre hooks has some of these already.
        Set<ObjectId> known =
                Set.copyOf(Lists.map(retains, each -> each.decision().id()));
        Stream.concat(review.retained().stream(), unmountedPvcs(changes, review.permits(), pvcs))
                .filter(each -> !known.contains(each.id()))
                .forEach(each -> retains.add(new Retain(each)));
        List<String> scaledAway = Lists.flatMap(changes.changes(), change -> scaledAwayPvcs(change, pvcs));
        return new Deletions(deletes, retains, Lists.concat(scaledAway, mentionedByCustomResources(objects, going)));
    }

    /** The PVCs that a StatefulSet leaves behind when it is deleted or loses a volumeClaimTemplate. */
    private static Stream<Retained> unmountedPvcs(Changes changes, List<Permit> permits, BoundPvcs pvcs) {
        if (changes.objects().purpose() == Purpose.UNINSTALL) {
            return Stream.empty();
        }
        List<Permit> deleted = Lists.filter(
                permits,
                each -> !BoundPvcs.deletesItsPvcs(each.live())
                        || !each.detachedPvcs().isEmpty());
        List<KubeObject> changed = Lists.mapPresent(changes.changes(), DeletionPlanner::losingPvcs);
        ObjectGraph after = changes.objects().after();
        String why = "it holds the data of %s, and no pod will mount it any more";
        return Lists.concat(Lists.map(deleted, Permit::live), changed).stream()
                .filter(old -> old.at("/spec").has("volumeClaimTemplates"))
                .flatMap(old -> templatedPvcs(new Workload(old), pvcs)
                        .map(pvc -> new Retained(pvc, Retained.Reason.UNMOUNTED, why.formatted(old.id()))))
                .filter(pvc -> !after.has(pvc.id()) && after.workloads().noneMatch(next -> next.mounts(pvc.id())));
    }

    private static Optional<KubeObject> losingPvcs(ObjectChange change) {
        return change.live().filter(live -> live.is("StatefulSet") && PvcPasswords.losesPvc(live, change.desired()));
    }

    /** Warns of each bound PVC that scaling this StatefulSet down deletes. */
    private static List<String> scaledAwayPvcs(ObjectChange change, BoundPvcs pvcs) {
        if (!change.id().is("StatefulSet")
                || change.live().isEmpty()
                || !change.after().text(WHEN_SCALED).equals("Delete")
                || !(change.changes("/spec/replicas") || change.changes("/spec/ordinals"))) {
            return List.of();
        }
        Workload next = new Workload(change.after());
        Workload live = change.liveWorkload().orElseThrow();
        Predicate<Long> removed = ordinal -> live.hasOrdinal(ordinal) && !next.hasOrdinal(ordinal);
        return templatedPvcs(next, pvcs)
                .filter(pvc -> next.ordinalOf(pvc.id()).filter(removed).isPresent())
                .map(pvc -> change.id() + ": scaling it down deletes the bound " + pvc.id()
                        + ", since its persistentVolumeClaimRetentionPolicy has whenScaled: Delete")
                .toList();
    }

    private static Stream<KubeObject> templatedPvcs(Workload statefulSet, BoundPvcs pvcs) {
        return pvcs.in(statefulSet.id().namespace()).orElse(List.of()).stream()
                .filter(pvc -> statefulSet.ordinalOf(pvc.id()).isPresent());
    }

    /** A field's name only suggests that it is a reference, so the object is deleted as under Helm. */
    private static List<String> mentionedByCustomResources(ReleaseObjects objects, List<KubeObject> going) {
        Set<ObjectId> ids = Set.copyOf(Lists.map(going, KubeObject::id));
        return objects.after().objects().stream()
                .filter(object -> !ids.isEmpty() && object.id().isCustom())
                .filter(custom -> CustomKinds.secretMadeBy(custom).isEmpty())
                .flatMap(custom -> Reference.guessedIn(custom).stream()
                        .filter(reference -> ids.contains(reference.target()) && !reference.optional())
                        .map(reference -> custom.id() + ": it may still need " + reference.target()
                                + ", which leaves the chart and is deleted; helm.sh/resource-policy: keep retains it"))
                .toList();
    }
}
