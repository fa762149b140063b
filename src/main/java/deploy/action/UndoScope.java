package deploy.action;

import deploy.apply.fields.Change;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Plan;
import deploy.plan.Planner;
import deploy.prune.DeletionGuard;
import deploy.prune.PruneCandidate;
import deploy.release.History;
import deploy.release.Ownership;
import deploy.release.RecoveryState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Where each object came from, by the records alone, so that a later run can finish the undoing of a killed one. */
final class UndoScope {
    /**
     * @param plan deletes only what may be deleted
     * @param leftovers spared now, and still the release's to prune
     * @param keptAny whether anything was spared
     */
    record Sparing(Plan plan, List<KubeObject> leftovers, boolean keptAny) {}

    private record Attempt(Set<ObjectId> names, RecoveryState notes) {}

    private final ReleaseSession session;
    private final Set<ObjectId> established;
    private final List<Attempt> attempts;
    private final List<KubeObject> attempted = new ArrayList<>();

    UndoScope(ReleaseSession session, History history) {
        this.session = session;
        Planner planner = session.planner();
        this.established = planner.established(history);
        this.attempts = history.unfinished().stream()
                .map(revision -> new Attempt(planner.identities(planner.declared(revision)), revision.notes()))
                .toList();
        history.unfinished().forEach(revision -> attempted.addAll(planner.declared(revision)));
    }

    /** What a new revision finds already there, apart from what a failed run made and still has to remove. */
    Set<ObjectId> found(Plan plan) {
        Ownership ownership = new Ownership(session.id());
        return plan.changes().stream()
                .filter(change -> change.live().isPresent() && !established.contains(change.id()))
                .filter(change -> !(ownership.owns(change.live().orElseThrow()) && isToBeUndone(change.id())))
                .map(Change::id)
                .collect(Collectors.toSet());
    }

    /** For an automatic undo, which deletes only what a run created while promising to remove it. */
    Sparing spareInUndo(Plan plan) {
        return spare(plan, true);
    }

    /** For a rollback that was asked for, which prunes as an upgrade does, but for what failed revisions adopted or filled. */
    Sparing spareInRollback(Plan plan) {
        return spare(plan, false);
    }

    private Sparing spare(Plan plan, boolean automatic) {
        DeletionGuard guard = new DeletionGuard(
                session.context().cluster(), attempted, session.id().namespace());
        Set<ObjectId> spared = new HashSet<>();
        List<KubeObject> leftovers = new ArrayList<>();
        for (PruneCandidate stale : plan.stale()) {
            if (!automatic && established.contains(stale.id())) {
                continue;
            }
            Optional<String> reason = guard.reasonToKeep(stale)
                    .or(() -> Optional.of("it was adopted, not created").filter(why -> wasAdopted(stale.id())));
            if (reason.isEmpty() && automatic && !isToBeUndone(stale.id())) {
                reason = Optional.of("it was there before this run");
                leftovers.add(stale.live());
            }
            reason.ifPresent(why -> {
                spared.add(stale.id());
                session.events().step("Keeping " + stale.id() + ": " + why);
            });
        }
        Plan rest = plan.pruningOnly(stale ->
                !spared.contains(stale.id()) && stale.wouldTakeAlong(spared).isEmpty());
        return new Sparing(rest, leftovers, !spared.isEmpty());
    }

    private boolean isToBeUndone(ObjectId id) {
        return attempts.stream()
                .filter(attempt -> attempt.notes().undoable() && attempt.names().contains(id))
                .reduce((earlier, later) -> later)
                .filter(attempt -> !attempt.notes().found().contains(id))
                .isPresent();
    }

    private boolean wasAdopted(ObjectId id) {
        return attempts.stream()
                .filter(attempt -> attempt.names().contains(id))
                .findFirst()
                .filter(attempt -> attempt.notes().found().contains(id))
                .isPresent();
    }
}
