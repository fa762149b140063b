package deploy.track;

import deploy.diagnose.LogActivity;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.ClusterState;
import deploy.readiness.ClusterView;
import deploy.readiness.Evaluation;
import deploy.readiness.Observation;
import deploy.readiness.TrackedResource;
import deploy.track.ProgressSigns.Sign;
import deploy.track.ReleaseEvaluator.ResourceStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gathers the signs of progress for {@link StallDetector}. Without a stall timeout it reads nothing. */
final class StallWatch implements AutoCloseable {
    private final RunContext context;
    private final Rules rules;
    private final ClusterCache cache;
    private final LogActivity logs;
    private final ProgressSigns signs;
    private final StallDetector stalls;

    /** Workloads that another tracker of this run watches. A hook may be waiting for them, so their progress counts. */
    private final List<TrackedResource> otherWorkloads = new ArrayList<>();

    StallWatch(RunContext context, Rules rules, ClusterCache cache) {
        this.context = context;
        this.rules = rules;
        this.cache = cache;
        this.logs = new LogActivity(context);
        this.signs = new ProgressSigns(rules, logs::of);
        this.stalls = new StallDetector(rules);
    }

    void addOtherWorkloads(List<TrackedResource> others) {
        others.stream().filter(rules::canBecomeUnready).forEach(otherWorkloads::add);
    }

    void expectPruning() {
        stalls.expectPruning();
    }

    void hookFinished() {
        stalls.progressed(context.now());
    }

    List<Finding> judge(List<Finding> findings, List<ResourceStatus> statuses, List<Observation> observations) {
        if (findings.stream().allMatch(finding -> StallDetector.limit(finding).isZero())) {
            return findings;
        }
        Map<ObjectId, KubeObject> live = new HashMap<>();
        observations.forEach(observed -> live.put(observed.tracked().id(), observed.live()));
        ClusterState state = cache.state();
        ClusterView cluster = new ClusterView(state);
        List<Sign> seen = new ArrayList<>();
        for (ResourceStatus each : statuses) {
            KubeObject object =
                    live.getOrDefault(each.tracked().id(), each.tracked().applied());
            seen.addAll(signs.of(object, each.status(), cluster));
        }
        // The other workloads' pods do not match this tracker's label selector, so the whole namespace is watched.
        otherWorkloads.forEach(other -> seen.addAll(ofOtherWorkload(other, state, cluster.wholeNamespace())));
        cluster.needs().forEach(cache::provide);
        logs.dropUnasked();
        return stalls.judge(findings, seen, context.now());
    }

    private List<Sign> ofOtherWorkload(TrackedResource other, ClusterState state, ClusterView cluster) {
        if (!other.id().isCustom()) {
            return signs.ofPods(other.applied(), cluster);
        }
        Observation observed = cache.observe(other);
        Evaluation evaluation = rules.evaluate(observed, state);
        evaluation.needs().forEach(cache::provide);
        return signs.of(observed.live(), evaluation.status(), cluster);
    }

    @Override
    public void close() {
        logs.close();
    }
}
