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
import deploy.util.Lists;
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
        this.attempts = Lists.map(
                history.unfinished(), revision -> new Attempt(applied.idsOf(revision), revision.recoveryState()));
    }

    Set<ObjectId> found(List<ObjectChange> changes) {
        return changes.stream()
                .filter(change ->
                        change.live().isPresent() && !change.isTerminating() && !lastGoodObjects.contains(change.id()))
                .filter(change -> !(ownership.owns(change.live().orElseThrow()) && isToBeUndone(change.id())))
                .map(ObjectChange::id)
                .collect(Collectors.toSet());
    }

    /**
     * A rollback prunes as an upgrade does, but gives back what failed revisions adopted. An automatic undo also spares
     * what no run promised to remove, and does not apply --delete-data to what earlier runs retained.
     *
     * @param ofThisRun adoptions that the failed revision's record may have had no room for
     * @param restores whether a good revision is applied again; if not, what earlier failed runs left goes on running
     */
    Limited limit(Changes changes, List<Adoption> ofThisRun, boolean restores) {
        ReleaseObjects objects = changes.objects();
        List<PruneCandidate> adopted = Lists.filter(
                changes.leaving(),
                candidate -> !lastGoodObjects.contains(candidate.id()) && wasAdopted(candidate.id(), restores));
        List<PruneCandidate> older = changes.leaving().stream()
                .filter(candidate -> objects.purpose() == Purpose.UNDO && !adopted.contains(candidate))
                .filter(candidate -> lastGoodObjects.contains(candidate.id())
                        ? objects.wasRetained(candidate.id()) && objects.deletesData(candidate.declared())
                        : !isToBeUndone(candidate.id()))
                .toList();
        List<Retain> named = older.stream()
                .filter(candidate -> !objects.wasRetained(candidate.id()))
                .map(candidate ->
                        new Retain(new Retained(candidate.live(), Retained.Reason.PREEXISTING, "it was there before")))
                .toList();
        return new Limited(
                changes.sparing(Lists.concat(adopted, older), older, named),
                Lists.map(adopted, candidate -> new RestoreAdopted(candidate, adoptionsOf(candidate, ofThisRun))));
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
