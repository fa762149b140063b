package deploy.readiness;

import deploy.model.KubeObject;
import java.util.Optional;

/**
 * The last known state of a tracked object.
 *
 * @param gone whether it has since been deleted
 * @param staleness why {@code live} may be out of date, if it may
 */
public record Observation(TrackedResource tracked, KubeObject live, boolean gone, Optional<Staleness> staleness) {
    public static Observation asApplied(TrackedResource tracked) {
        return new Observation(tracked, tracked.applied(), false, Optional.empty());
    }

    public Snapshot in(ClusterView cluster) {
        return new Snapshot(tracked, live, gone, cluster);
    }
}
