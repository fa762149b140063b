package deploy.readiness;

import deploy.model.KubeObject;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.TrackedResource.Origin;
import java.util.Optional;
import java.util.Set;

/**
 * Defers a failure that an object showed before the apply. A controller keeps its last status until it reconciles
 * again, as Flagger does for a Canary whose target has changed.
 */
public final class PreexistingFailure {
    /** The failures that a change to another object can cure. A failed Job or an aborted update never recovers. */
    private static final Set<Reason> MAY_RECOVER =
            Set.of(Reason.STALLED, Reason.DEGRADED, Reason.INVALID_SPEC, Reason.PVC_LOST);

    private PreexistingFailure() {}

    /**
     * Returns the rule's status, but as pending if it is the same failure that the object showed when it was applied.
     */
    public static Status defer(ReadinessRule rule, Snapshot snapshot) {
        Status status = rule.evaluate(snapshot);
        Optional<Problem> failure = failure(status).filter(problem -> MAY_RECOVER.contains(problem.reason()));
        if (failure.isEmpty() || !snapshot.isReapplied()) {
            return status;
        }
        KubeObject applied = snapshot.tracked().applied();
        boolean preexisting = failure(
                        rule.evaluate(new Snapshot(snapshot.tracked(), applied, false, snapshot.cluster())))
                .filter(before -> before.message().equals(failure.get().message()))
                .isPresent();
        boolean answered = snapshot.tracked().origin() == Origin.CHANGED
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
