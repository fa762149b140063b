package deploy.action;

import deploy.argo.RolloutStates;
import deploy.plan.Plan;
import deploy.plan.Planner;
import deploy.policy.Policy;
import deploy.release.History;
import deploy.release.RecoveryState;
import deploy.release.RetainedObjects;
import deploy.release.lock.RunOrder;
import java.util.Map;
import java.util.Optional;

/** Makes the recovery state with which a new revision of this run is stored. */
public record PendingStates(RunOrder order, RolloutStates rollouts, Planner planner) {
    /** @param undoable whether the run promises to remove what it creates if it fails */
    RecoveryState of(
            Plan plan,
            History history,
            Policy policy,
            boolean undoable,
            Map<Integer, RecoveryState.RolloutState> found) {
        return new RecoveryState(
                Optional.of(order.startedAt()),
                RecoveryState.Stage.APPLIED,
                undoable,
                planner.foundBy(plan, history),
                RetainedObjects.NONE,
                policy.file().storedPart(),
                found);
    }
}
