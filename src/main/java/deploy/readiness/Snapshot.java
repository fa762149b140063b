package deploy.readiness;

import deploy.model.KubeObject;
import deploy.policy.Tolerance;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * One moment of one object.
 *
 * @param live its last known state
 * @param gone whether it has since been deleted
 */
public record Snapshot(TrackedResource subject, KubeObject live, boolean gone, Instant now, ClusterView around) {
    private static final String KEDA_PAUSE = "autoscaling.keda.sh/paused";

    Tolerance tolerance() {
        return subject.policy().tolerance();
    }

    boolean isObserved() {
        return live.number("/status/observedGeneration", 0) >= live.generation();
    }

    /** Read live, since autoscalers move it; one in the release will soon raise it to its minimum. */
    long desiredReplicas() {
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
        return around.applied(kind).stream().filter(this::isScaledBy);
    }

    private boolean isScaledBy(KubeObject scaler) {
        String kind = scaler.text("/spec/scaleTargetRef/kind");
        return scaler.namespace().equals(live.namespace())
                && scaler.text("/spec/scaleTargetRef/name").equals(live.name())
                && live.kind().equals(kind.isEmpty() ? "Deployment" : kind);
    }
}
