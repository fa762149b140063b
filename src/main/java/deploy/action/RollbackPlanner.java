package deploy.action;

import deploy.action.UndoScope.Sparing;
import deploy.model.Manifest;
import deploy.plan.Ordering;
import deploy.plan.Plan;
import deploy.plan.Planner.Mode;
import deploy.plan.Planner.Target;
import deploy.policy.Policy;
import deploy.policy.PolicyFile;
import deploy.release.History;
import deploy.release.RecoveryState;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import java.util.List;

/** Plans a new revision with the content of an earlier one. */
record RollbackPlanner(ReleaseSession session) {
    Release copyOf(Revision source, History history) {
        return source.release()
                .asRevision(
                        history.nextNumber(),
                        source.release().info("first_deployed"),
                        session.context().now())
                .with(ReleaseStatus.PENDING_ROLLBACK, describe(source));
    }

    /** @param automatic whether it undoes a failure of this very run */
    PlannedRevision plan(History history, Revision source, Release release, boolean automatic) {
        RunOptions options = session.options();
        Policy policy = policyWithOrderOf(source);
        Target target = new Target(Manifest.objects(release.manifest()), release.hookObjects(), Mode.STORED, policy);
        Plan plan = session.planner().plan(target, history);
        UndoScope scope = new UndoScope(session, history);
        Sparing sparing = automatic ? scope.spareInUndo(plan) : scope.spareInRollback(plan);
        boolean undoable = !automatic && options.onFailure() != RunOptions.OnFailure.LEAVE;
        return new PlannedRevision(
                Operation.ROLLBACK,
                history,
                release,
                source.userLabels(),
                new RecoveryState(
                        undoable, scope.found(plan), List.of(), policy.file().ordering()),
                target,
                sparing.plan(),
                Ordering.ofStored(plan.changes(), session.events()::warn),
                sparing.leftovers(),
                automatic ? describe(source) : options.descriptionOr(describe(source)),
                automatic);
    }

    private Policy policyWithOrderOf(Revision source) {
        Policy policy = session.options().policy();
        return source.notes()
                .ordering()
                .map(stored -> PolicyFile.parse(stored, "the order stored with revision " + source.number()))
                .map(stored -> policy.with(policy.file().withOrderingOf(stored)))
                .orElse(policy);
    }

    private static String describe(Revision source) {
        return "Rollback to " + source.number();
    }
}
