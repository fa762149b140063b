package deploy.readiness;

import deploy.model.KubeObject;
import deploy.policy.Tolerance;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * The input of a rule: one object and the cluster around it, at one moment.
 *
 * @param live its last known state
 * @param gone whether it has since been deleted
 */
public record Snapshot(TrackedResource tracked, KubeObject live, boolean gone, ClusterView cluster) {
    private static final String KEDA_PAUSE = "autoscaling.keda.sh/paused";

    public Instant now() {
        return cluster.now();
    }

    public Tolerance tolerance() {
        return tracked.policy().tolerance();
    }

    public boolean isObserved() {
        return live.number("/status/observedGeneration", 0) >= live.generation();
    }

    /** The live count, raised to the minimum of any autoscaler in the release, which will soon enforce it. */
    public long desiredReplicas() {
        long replicas = live.number("/spec/replicas", 1);
        if (replicas == 0) {
            return 0;
        }
        Stream<Long> horizontal =
                scalers("HorizontalPodAutoscaler").map(scaler -> scaler.number("/spec/minReplicas", 1));
        Stream<Long> keda = scalers("ScaledObject")
                .filter(scaler -> scaler.annotations().keySet().stream().noneMatch(key -> key.startsWith(KEDA_PAUSE)))
                .map(scaler -> scaler.number("/spec/minReplicaCount", 0));
        return Stream.concat(horizontal, keda).reduce(replicas, Math::max);
    }

    private Stream<KubeObject> scalers(String kind) {
        return cluster.autoscalers().stream().filter(scaler -> scaler.kind().equals(kind) && isScaledBy(scaler));
    }

    private boolean isScaledBy(KubeObject scaler) {
        String kind = scaler.text("/spec/scaleTargetRef/kind");
        return scaler.namespace().equals(live.namespace())
                && scaler.text("/spec/scaleTargetRef/name").equals(live.name())
                && live.kind().equals(kind.isEmpty() ? "Deployment" : kind);
    }
}
