package deploy.readiness;

import deploy.model.KubeObject;

/** What a pod's phase means for its owner. */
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
}
