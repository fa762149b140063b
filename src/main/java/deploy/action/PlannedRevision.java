package deploy.action;

import deploy.model.ObjectId;
import deploy.plan.Operation;
import deploy.plan.Plan;
import deploy.plan.RevisionTarget;
import deploy.release.History;
import deploy.release.RecoveryState;
import deploy.release.Release;
import deploy.release.ReleaseId;
import deploy.release.SizeLimit;
import deploy.util.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The next revision, ready to be locked and applied.
 *
 * @param history the history that it was made from
 * @param description what its record says after a success
 * @param appliedCrds the objects of crds/ that the run has applied already
 */
record PlannedRevision(
        ReleaseAction action,
        History history,
        Release release,
        Map<String, String> labels,
        RecoveryState recoveryState,
        RevisionTarget target,
        Plan plan,
        String description,
        List<ObjectId> appliedCrds) {
    /** A record that is too large is one fault among the others, so that all are listed together. */
    PlannedRevision {
        Optional<String> tooLarge = SizeLimit.fault(release);
        if (tooLarge.isPresent()) {
            plan = plan.withFaults(
                    Map.of(new ReleaseId(release.name(), release.namespace()).asObject(), tooLarge.get()));
        }
    }

    boolean isRollback() {
        return action == ReleaseAction.ROLLBACK;
    }

    PlannedRevision with(Plan other) {
        return new PlannedRevision(
                action, history, release, labels, recoveryState, target, other, description, appliedCrds);
    }

    PlannedRevision after(List<ObjectId> crds) {
        return new PlannedRevision(action, history, release, labels, recoveryState, target, plan, description, crds);
    }

    String headline(Plan checked) {
        int unchanged = checked.all(Operation.Unchanged.class).size();
        int toApply = checked.all(Operation.Write.class).size()
                - unchanged
                - checked.all(Operation.Refused.class).size();
        return action.doing + " " + release.name() + " as revision " + release.revision() + ": "
                + Words.count(toApply, "object") + " to apply, " + unchanged + " unchanged";
    }
}
