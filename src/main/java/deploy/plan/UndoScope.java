package deploy.plan;

import deploy.model.ObjectId;
import deploy.plan.Operation.RestoreAdopted;
import deploy.plan.Operation.Retain;
import deploy.plan.delete.DeletionDecision.Retained;
import deploy.plan.delete.DeletionDecision.Retained.Reason;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells from the records alone where each object came from, so that a later run can finish the undo of a killed one. */
record UndoScope(Ownership ownership, History history, Set<ObjectId> lastGoodObjects, List<Attempt> attempts) {
    /** @param changes the changes, without the leaving objects that the undo must not delete */
    record Limited(Changes changes, List<RestoreAdopted> restores) {}

    record Attempt(Set<ObjectId> objects, Set<ObjectId> found, boolean undoable) {}

    UndoScope(Ownership ownership, AppliedObjects applied, History history) {
        this(ownership, history, applied.lastGoodObjects(), Lists.map(history.unfinished(), revision -> {
            RecoveryState state = revision.recoveryState();
            return new Attempt(applied.idsOf(revision), state.found(), state.undoable());
        }));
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
        List<PruneCandidate> adopted = new ArrayList<>();
        List<PruneCandidate> older = new ArrayList<>();
        List<Retain> named = new ArrayList<>();
        for (PruneCandidate each : changes.leaving()) {
            ObjectId id = each.id();
            boolean wasGood = lastGoodObjects.contains(id);
            boolean retained = objects.wasRetained(id);
            boolean spared = wasGood ? retained && objects.deletesData(each.declared()) : !isToBeUndone(id);
            if (!wasGood && wasAdopted(id, restores)) {
                adopted.add(each);
            } else if (objects.purpose() == Purpose.UNDO && spared) {
                older.add(each);
                if (!retained) {
                    named.add(new Retain(new Retained(each.live(), Reason.PREEXISTING, "it was there before")));
                }
            }
        }
        return new Limited(
                changes.sparing(Lists.concat(adopted, older), older, named),
                Lists.map(adopted, candidate -> new RestoreAdopted(candidate, adoptionsOf(candidate, ofThisRun))));
    }

    private List<Adoption> adoptionsOf(PruneCandidate candidate, List<Adoption> ofThisRun) {
        List<Adoption> newestFirst = new ArrayList<>();
        history.unfinished().forEach(revision -> newestFirst.addAll(0, revision.adoptions()));
        newestFirst.addAll(0, ofThisRun);
        String uid = candidate.live().uid();
        return Lists.filter(new LinkedHashSet<>(newestFirst), each -> uid.equals(each.uid()));
    }

    /** Whether the last run that promised an undo and declared the object also created it. */
    private boolean isToBeUndone(ObjectId id) {
        List<Attempt> promised = Lists.filter(attempts, each -> each.undoable && each.objects.contains(id));
        return !promised.isEmpty() && !promised.get(promised.size() - 1).found.contains(id);
    }

    private boolean wasAdopted(ObjectId id, boolean byAnyRun) {
        return Lists.first(attempts, attempt -> attempt.objects.contains(id))
                .filter(attempt -> attempt.found.contains(id) && (byAnyRun || attempt.undoable))
                .isPresent();
    }
}
