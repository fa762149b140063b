package deploy.track;

import deploy.model.ObjectId;
import deploy.readiness.ClusterView;
import deploy.readiness.TrackedResource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Applies --observe to all workloads together, since one may be unready only while another's pods are replaced. */
final class ObservePeriod {
    private final Map<ObjectId, WorkloadHealth> watches = new LinkedHashMap<>();

    /** A Job is meant to end, so it is not observed. */
    ObservePeriod(Rules rules, List<TrackedResource> awaited, Instant now) {
        for (TrackedResource tracked : awaited) {
            boolean asked = !tracked.policy().tolerance().observe().isZero();
            if (asked && rules.canBecomeUnready(tracked) && !tracked.id().is("Job")) {
                watches.put(tracked.id(), new WorkloadHealth(rules, now));
            }
        }
    }

    Set<ObjectId> workloads() {
        return watches.keySet();
    }

    /** @param readiness the verdicts of the rules */
    List<Finding> judge(List<Finding> readiness, ClusterView cluster) {
        boolean replacing = watches.values().stream().anyMatch(WorkloadHealth::isReplacingAllPods);
        List<Finding> findings = new ArrayList<>();
        for (Finding finding : readiness) {
            WorkloadHealth watch = watches.get(finding.id());
            if (watch != null) {
                findings.add(watch.judge(finding, finding.observed().in(cluster), replacing));
            }
        }
        return findings;
    }
}
