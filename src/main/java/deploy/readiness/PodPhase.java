package deploy.readiness;

import deploy.graph.Canaries;
import deploy.model.Condition;
import deploy.model.KubeObject;
import java.time.Instant;

/** What a pod's phase and Ready condition mean for its owner. */
public final class PodPhase {
    private PodPhase() {}

    /** Terminating, completed and evicted pods count neither as replicas nor as failures. */
    public static boolean isActive(KubeObject pod) {
        return !pod.isTerminating() && !hasEnded(pod);
    }

    public static boolean hasEnded(KubeObject pod) {
        String phase = pod.text("/status/phase");
        return phase.equals("Succeeded") || phase.equals("Failed");
    }

    public static boolean serves(KubeObject pod) {
        return isActive(pod) && ready(pod).isTrue();
    }

    /** A canary's readiness gate is never met, so its containers decide. */
    public static Condition ready(KubeObject pod) {
        return pod.condition(pod.label(Canaries.LABEL).isEmpty() ? "Ready" : "ContainersReady");
    }

    /** Whether the pod was ready once. Otherwise its Ready condition has not changed since the pod started. */
    public static boolean hasFallenUnready(KubeObject pod) {
        Condition ready = ready(pod);
        Instant started = pod.time("/status/startTime").orElse(Instant.MAX);
        return !ready.isTrue()
                && ready.since().orElse(Instant.EPOCH).minusSeconds(1).isAfter(started);
    }
}
