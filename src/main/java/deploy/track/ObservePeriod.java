package deploy.track;

import deploy.model.ObjectId;
import deploy.readiness.ClusterView;
import deploy.readiness.Observation;
import deploy.readiness.Snapshot;
import deploy.readiness.TrackedResource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Applies --observe to all workloads together, since one may be unready only while another's pods are replaced. */
final class ObservePeriod {
    private final List<TrackedResource> workloads;
    private final Map<ObjectId, WorkloadHealth> watches = new HashMap<>();

    /** A Job is meant to end, so it is not observed. */
    ObservePeriod(Rules rules, List<TrackedResource> awaited, Instant now) {
        this.workloads = awaited.stream()
                .filter(tracked -> !tracked.policy().tolerance().observe().isZero())
                .filter(tracked ->
                        rules.canBecomeUnready(tracked) && !tracked.id().is("Job"))
                .toList();
        workloads.forEach(tracked -> watches.put(tracked.id(), new WorkloadHealth(rules, now)));
    }

    List<TrackedResource> workloads() {
        return workloads;
    }

    /** @param readiness the verdicts of the rules for the same observations */
    List<Finding> judge(List<Finding> readiness, List<Observation> observations, ClusterView cluster) {
        Map<ObjectId, Finding> byId = new HashMap<>();
        readiness.forEach(finding -> byId.put(finding.id(), finding));
        boolean replacing = watches.values().stream().anyMatch(WorkloadHealth::isReplacingAllPods);
        List<Finding> findings = new ArrayList<>();
        for (Observation observed : observations) {
            WorkloadHealth watch = watches.get(observed.tracked().id());
            Finding finding = byId.get(observed.tracked().id());
            if (watch != null && finding != null) {
                Snapshot snapshot = new Snapshot(observed.tracked(), observed.live(), observed.gone(), cluster);
                findings.add(watch.judge(finding, snapshot, replacing));
            }
        }
        return findings;
    }
}
