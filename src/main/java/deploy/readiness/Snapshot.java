package deploy.readiness;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.policy.Tolerance;
import deploy.readiness.TrackedResource.Origin;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * The input of a rule: one object and the cluster around it, at one moment.
 *
 * @param live the object's last known state
 * @param gone whether the object has since been deleted
 */
public record Snapshot(TrackedResource tracked, KubeObject live, boolean gone, ClusterView cluster) {

    public Instant now() {
        return cluster.now();
    }

    public Origin origin() {
        return tracked.origin();
    }

    public RunFacts run() {
        return cluster.run();
    }

    /** The objects of this kind that the live object controls. */
    public List<KubeObject> owned(ApiResource kind) {
        return cluster.ownedBy(live, kind);
    }

    /** Looks up an object in the live object's namespace. */
    public Lookup find(ApiResource kind, String name) {
        return cluster.find(kind, live.namespace(), name);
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

    /** The object as the chart declares it, before any webhook or controller changed it. */
    public KubeObject declared() {
        return cluster.run().declared().getOrDefault(tracked.id(), tracked.applied());
    }

    /** Whether the object existed before this run, so that its errors may be left from an earlier one. */
    public boolean isReapplied() {
        return tracked.origin() == Origin.CHANGED || tracked.origin() == Origin.UNCHANGED;
    }

    /** Whether an error at this time is older than the apply, and so says nothing about this run. */
    public boolean predatesApply(Instant time) {
        return isReapplied() && time.isBefore(cluster.run().since().truncatedTo(ChronoUnit.SECONDS));
    }
}
