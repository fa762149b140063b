package deploy.readiness;

import deploy.model.KubeObject;
import deploy.util.Json;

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
        return isActive(pod) && pod.condition("Ready").isTrue();
    }

    /** Whether the pod was ready once. Otherwise its Ready condition has not changed since the pod started. */
    public static boolean hasFallenUnready(KubeObject pod) {
        return !pod.condition("Ready").isTrue()
                && pod.time("/status/startTime")
                        .flatMap(start -> Json.time(pod.condition("Ready").json(), "/lastTransitionTime")
                                .filter(start.plusSeconds(1)::isBefore))
                        .isPresent();
    }
}
