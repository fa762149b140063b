package deploy.execute;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation;
import deploy.plan.Plan;
import deploy.plan.delete.DeletionDecision.Retained;
import deploy.readiness.TrackedResource;
import deploy.release.RecoveryState;
import deploy.release.RetainedObjects;
import deploy.track.Verdict;
import deploy.util.DeployException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the executor did with a plan.
 *
 * @param stage how far the revision got
 * @param changedCluster whether anything but the release's record may have changed
 * @param hookObjects what the hooks applied
 * @param undeleted the planned deletions that were refused, or whose turn never came
 * @param verdict empty unless the plan waited for readiness
 * @param failure what ended the plan early
 * @param lateFailure the failure of a hook or check that let the rest of the plan run
 */
public record ExecutionResult(
        RecoveryState.Stage stage,
        boolean changedCluster,
        List<TrackedResource> hookObjects,
        List<ObjectId> deleted,
        List<Retained> retained,
        List<Operation.Delete> undeleted,
        Optional<Verdict.Passed> verdict,
        Optional<DeployException> failure,
        Optional<DeployException> lateFailure) {
    public static final ExecutionResult NOTHING = new ExecutionResult(
            RecoveryState.Stage.REFUSED,
            false,
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty());

    public ExecutionResult orThrow() {
        if (failure.isPresent()) {
            throw failure.get();
        }
        return this;
    }

    /** What stays the release's although its manifest does not name it. */
    public RetainedObjects leftovers(Plan plan) {
        Stream<KubeObject> owned = retained.stream()
                .filter(each ->
                        each.reason().staysOwned() && !plan.objects().after().has(each.id()))
                .map(Retained::live);
        return plan.remembered()
                .and(Stream.concat(owned, undeleted.stream().map(Operation.Delete::live))
                        .map(RetainedObjects::stub)
                        .toList());
    }
}
