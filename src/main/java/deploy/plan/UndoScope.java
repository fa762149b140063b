package deploy.plan;

import deploy.model.ObjectId;
import deploy.plan.Operation.RestoreAdopted;
import deploy.plan.Operation.Retain;
import deploy.plan.delete.DeletionDecision.Retained;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.delete.ReleaseObjects.Purpose;
import deploy.plan.fields.ObjectChange;
import deploy.release.Adoption;
import deploy.release.History;
import deploy.release.Ownership;
import deploy.release.RecoveryState;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells from the records alone where each object came from, so that a later run can finish the undo of a killed one. */
final class UndoScope {
    /** @param changes they remove only what is the undo's to remove */
    record Limited(Changes changes, List<RestoreAdopted> restores) {}

    private record Attempt(Set<ObjectId> objects, RecoveryState state) {}

    private final Ownership ownership;
    private final History history;
    private final Set<ObjectId> lastGoodObjects;
    private final List<Attempt> attempts;

    UndoScope(Ownership ownership, AppliedObjects applied, History history) {
        this.ownership = ownership;
        this.history = history;
        this.lastGoodObjects = applied.lastGoodObjects();
        this.attempts = history.unfinished().stream()
                .map(revision -> new Attempt(applied.idsOf(revision), revision.recoveryState()))
                .toList();
    }

    Set<ObjectId> found(List<ObjectChange> changes) {
        return changes.stream()
                .filter(change ->
                        change.live().filter(live -> !live.isTerminating()).isPresent()
                                && !lastGoodObjects.contains(change.id()))
                .filter(change -> !(ownership.owns(change.live().orElseThrow()) && isToBeUndone(change.id())))
                .map(ObjectChange::id)
                .collect(Collectors.toSet());
    }

    /**
     * A rollback prunes as an upgrade does, but gives back what failed revisions adopted. An automatic undo also spares
     * what no run promised to remove, and what earlier runs retained.
     *
     * @param ofThisRun adoptions that the failed revision's record may have had no room for
     * @param restores whether a good revision is applied again; if not, what earlier failed runs left goes on running
     */
    Limited limit(Changes changes, List<Adoption> ofThisRun, boolean restores) {
        ReleaseObjects objects = changes.objects();
        List<PruneCandidate> adopted = changes.leaving().stream()
                .filter(candidate -> !lastGoodObjects.contains(candidate.id()) && wasAdopted(candidate.id(), restores))
                .toList();
        List<PruneCandidate> older = changes.leaving().stream()
                .filter(candidate -> objects.purpose() == Purpose.UNDO && !adopted.contains(candidate))
                .filter(candidate -> lastGoodObjects.contains(candidate.id())
                        ? objects.wasRetained(candidate.id())
                        : !isToBeUndone(candidate.id()))
                .toList();
        List<Retain> named = older.stream()
                .filter(candidate -> !objects.wasRetained(candidate.id()))
                .map(candidate ->
                        new Retain(new Retained(candidate.live(), Retained.Reason.PREEXISTING, "it was there before")))
                .toList();
        return new Limited(
                changes.sparing(adopted).postponing(older, named),
                adopted.stream()
                        .map(candidate -> new RestoreAdopted(candidate, adoptionsOf(candidate, ofThisRun)))
                        .toList());
    }

    private List<Adoption> adoptionsOf(PruneCandidate candidate, List<Adoption> ofThisRun) {
        List<Adoption> newestFirst = new ArrayList<>();
        history.unfinished().forEach(revision -> newestFirst.addAll(0, revision.adoptions()));
        newestFirst.addAll(0, ofThisRun);
        return newestFirst.stream()
                .filter(each -> each.uid().equals(candidate.live().uid()))
                .distinct()
                .toList();
    }

    private boolean isToBeUndone(ObjectId id) {
        return attempts.stream()
                .filter(attempt ->
                        attempt.state().undoable() && attempt.objects().contains(id))
                .reduce((earlier, later) -> later)
                .filter(attempt -> !attempt.state().found().contains(id))
                .isPresent();
    }

    private boolean wasAdopted(ObjectId id, boolean byAnyRun) {
        return attempts.stream()
                .filter(attempt -> attempt.objects().contains(id))
                .findFirst()
                .filter(attempt -> attempt.state().found().contains(id)
                        && (byAnyRun || attempt.state().undoable()))
                .isPresent();
    }
}
