package deploy.readiness;

import deploy.graph.Workload;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.Status.Ready;
import java.time.Duration;

/** A PersistentVolumeClaim. */
public final class ClaimRule implements ReadinessRule {
    private static final Status UNUSED = new Ready("binds when a pod first uses it");
    private static final Pending UNBOUND = Pending.because(Reason.CLAIM_PENDING, "not bound to a volume yet");

    /** If the StorageClass cannot be read: with immediate binding, the PVC names its provisioner within this time. */
    private static final Duration PROVISIONER_NAMED = Duration.ofSeconds(5);

    @Override
    public Status evaluate(Snapshot snapshot) {
        KubeObject claim = snapshot.live();
        return switch (claim.text("/status/phase")) {
            case "Bound" -> Status.READY;
            case "Lost" ->
                Failed.because(
                        Reason.CLAIM_LOST,
                        "has lost its volume",
                        "Restore the volume " + claim.text("/spec/volumeName"));
            default -> unbound(claim, snapshot.cluster());
        };
    }

    private static Status unbound(KubeObject claim, ClusterView cluster) {
        String className = claim.text("/spec/storageClassName");
        boolean binding = !claim.text("/spec/volumeName").isEmpty()
                || !claim.annotation("volume.kubernetes.io/selected-node").isEmpty()
                || !claim.annotation("volume.kubernetes.io/storage-provisioner").isEmpty();
        if (className.isEmpty() || binding) {
            return UNBOUND;
        }
        Lookup storageClass = cluster.find(ApiResource.STORAGE_CLASSES, "", className);
        if (storageClass.isAbsent()) {
            return Pending.because(
                    Reason.STORAGE_CLASS_NOT_FOUND, "the storage class " + className + " does not exist");
        }
        if (isUsed(claim, cluster)) {
            return UNBOUND;
        }
        return storageClass
                .object()
                .map(found -> found.text("/volumeBindingMode").equals("WaitForFirstConsumer") ? UNUSED : UNBOUND)
                .orElse(new Provisional(UNBOUND, PROVISIONER_NAMED, "", UNUSED));
    }

    private static boolean isUsed(KubeObject claim, ClusterView cluster) {
        return cluster.watchedPods(claim.namespace()).stream()
                .filter(PodPhase::isActive)
                .anyMatch(pod -> new Workload(pod).mounts(claim.id()));
    }
}
