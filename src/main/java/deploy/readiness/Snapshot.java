package deploy.readiness;

import deploy.model.KubeObject;
import deploy.policy.Tolerance;
import deploy.readiness.TrackedResource.Origin;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * The input of a rule: one object and the cluster around it, at one moment.
 *
 * @param live its last known state
 * @param gone whether it has since been deleted
 */
public record Snapshot(TrackedResource tracked, KubeObject live, boolean gone, ClusterView cluster) {

    public Instant now() {
        return cluster.now();
    }

    public Tolerance tolerance() {
        return tracked.policy().tolerance();
    }

    public boolean isObserved() {
        return live.number("/status/observedGeneration", 0) >= live.generation();
    }

    public long desiredReplicas() {
        return live.number("/spec/replicas", 1);
    }

    /** As the chart has it, before any webhook or controller. */
    public KubeObject declared() {
        return cluster.run().declared().getOrDefault(tracked.id(), tracked.applied());
    }

    /** Whether an earlier run made the object and this one tries again, so that its trouble may be the earlier run's. */
    public boolean isReapplied() {
        return tracked.origin() == Origin.CHANGED || tracked.origin() == Origin.UNCHANGED;
    }

    /** Whether something that happened at this time is older than the apply, and so not yet evidence. */
    public boolean predatesApply(Instant time) {
        return isReapplied() && time.isBefore(cluster.run().since().truncatedTo(ChronoUnit.SECONDS));
    }
}
