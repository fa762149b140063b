package deploy.readiness;

import deploy.model.KubeObject;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.TrackedResource.Origin;
import java.util.Optional;

/**
 * Defers a failure that an object showed before the apply. A controller keeps its last status until it reconciles
 * again, as Flagger does for a Canary whose target has changed.
 */
public final class PreexistingFailure {

    private PreexistingFailure() {}

    /** The rule's status, but pending if it is the same failure that the object showed when it was applied. */
    public static Status defer(ReadinessRule rule, Snapshot snapshot) {
        Status status = rule.evaluate(snapshot);
        Optional<Problem> failure = failure(status).filter(problem -> problem.reason() == Reason.CURABLE);
        if (failure.isEmpty() || !snapshot.isReapplied()) {
            return status;
        }
        KubeObject applied = snapshot.tracked().applied();
        Status asApplied = rule.evaluate(new Snapshot(snapshot.tracked(), applied, false, snapshot.cluster()));
        boolean preexisting = failure(asApplied).map(Problem::message).equals(failure.map(Problem::message));
        boolean answered = snapshot.origin() == Origin.CHANGED
                && !snapshot.live().at("/status").equals(applied.at("/status"));
        return preexisting && !answered ? Pending.of(failure.get().with(new Problem.Preexisting())) : status;
    }

    private static Optional<Problem> failure(Status status) {
        if (status instanceof Provisional provisional) {
            return failure(provisional.then());
        }
        return status instanceof Failed failed ? Optional.of(failed.problem()) : Optional.empty();
    }
}
