package deploy.track.kinds;

import deploy.common.Json;
import deploy.manifest.KubeObject;
import deploy.policy.Tolerance;
import java.time.Instant;

/**
 * One moment of one object.
 *
 * @param live its last known state
 * @param gone whether it has since been deleted
 */
public record Snapshot(Subject subject, KubeObject live, boolean gone, Instant now, Surroundings around) {
    Tolerance tolerance() {
        return subject.policy().tolerance();
    }

    boolean isObserved() {
        return live.number("/status/observedGeneration", 0) >= live.generation();
    }

    /** Read live, since autoscalers move it; one in the release will soon raise it to its minimum. */
    long desiredReplicas() {
        long replicas = live.number("/spec/replicas", 1);
        return replicas == 0
                ? 0
                : around.declared("HorizontalPodAutoscaler").stream()
                        .filter(scaler -> scaler.namespace().equals(live.namespace())
                                && scaler.text("/spec/scaleTargetRef/kind").equals(live.kind())
                                && scaler.text("/spec/scaleTargetRef/name").equals(live.name()))
                        .map(scaler -> Json.number(scaler.json(), "/spec/minReplicas", 1))
                        .reduce(replicas, Math::max);
    }
}
