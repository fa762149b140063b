package deploy.action;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.AppliedObjects;
import deploy.plan.Plan;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.delete.Removal;
import deploy.plan.fields.ObjectChange;
import deploy.release.History;
import deploy.release.Ownership;
import deploy.release.RecoveryState;
import deploy.release.RetainedObjects;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Where each object came from, by the records alone, so that a later run can finish the undo of a killed one. */
final class UndoScope {
    /**
     * @param plan removes only what is the undo's to remove
     * @param givenBack what a failed revision found in the cluster
     * @param older what an earlier run made without a promise to remove it
     */
    record Limited(Plan plan, List<PruneCandidate> givenBack, List<PruneCandidate> older) {}

    private record Attempt(Set<ObjectId> objects, RecoveryState recoveryState) {}

    private final Ownership ownership;
    private final Set<ObjectId> established;
    private final List<Attempt> attempts;

    UndoScope(ReleaseSession session, History history) {
        AppliedObjects applied = session.planner().appliedObjects(history);
        this.ownership = new Ownership(session.id());
        this.established = applied.lastGoodObjects();
        this.attempts = history.unfinished().stream()
                .map(revision -> new Attempt(applied.idsOf(revision), revision.recoveryState()))
                .toList();
    }

    /** What a new revision finds already there, apart from what a failed run made and still has to remove. */
    Set<ObjectId> found(Plan plan) {
        return plan.changes().stream()
                .filter(change ->
                        change.live().filter(live -> !live.isTerminating()).isPresent()
                                && !established.contains(change.id()))
                .filter(change -> !(ownership.owns(change.live().orElseThrow()) && isToBeUndone(change.id())))
                .map(ObjectChange::id)
                .collect(Collectors.toSet());
    }

    /**
     * A rollback that was asked for prunes as an upgrade does, but for what failed revisions adopted. An automatic undo
     * also spares what no run promised to remove, and what earlier runs kept.
     */
    Limited limit(Plan plan) {
        Removal removal = plan.removal();
        Set<ObjectId> keptEarlier =
                removal.earlier().objects().stream().map(KubeObject::id).collect(Collectors.toSet());
        Predicate<PruneCandidate> adopted =
                candidate -> !established.contains(candidate.id()) && wasAdopted(candidate.id());
        Predicate<PruneCandidate> older = candidate -> removal.purpose() == Removal.Purpose.UNDO
                && !adopted.test(candidate)
                && (established.contains(candidate.id())
                        ? keptEarlier.contains(candidate.id())
                        : !isToBeUndone(candidate.id()));
        List<PruneCandidate> left = removal.candidates().stream().filter(older).toList();
        return new Limited(
                plan.with(
                        removal.sparing(adopted.or(older)),
                        left.stream()
                                .map(candidate -> RetainedObjects.stub(candidate.live()))
                                .toList()),
                removal.candidates().stream().filter(adopted).toList(),
                left.stream()
                        .filter(candidate -> !keptEarlier.contains(candidate.id()))
                        .toList());
    }

    private boolean isToBeUndone(ObjectId id) {
        return attempts.stream()
                .filter(attempt ->
                        attempt.recoveryState().undoable() && attempt.objects().contains(id))
                .reduce((earlier, later) -> later)
                .filter(attempt -> !attempt.recoveryState().found().contains(id))
                .isPresent();
    }

    private boolean wasAdopted(ObjectId id) {
        return attempts.stream()
                .filter(attempt -> attempt.objects().contains(id))
                .findFirst()
                .filter(attempt -> attempt.recoveryState().found().contains(id))
                .isPresent();
    }
}
