package deploy.readiness;

import deploy.graph.Workload;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.Status.Ready;
import deploy.util.Lists;
import java.time.Duration;
import java.util.List;

/** A PVC is ready once it is bound, or while it waits for its first consumer and no pod mounts it. */
public final class PvcRule implements ReadinessRule {
    private static final Status UNUSED = new Ready("binds when a pod first uses it");
    private static final Pending UNBOUND = Pending.because("not bound to a volume yet");

    /** A PVC with immediate binding names its provisioner within this time. Used if the StorageClass is unreadable. */
    private static final Duration PROVISIONER_NAMED = Duration.ofSeconds(5);

    @Override
    public Status evaluate(Snapshot snapshot) {
        KubeObject pvc = snapshot.live();
        return switch (pvc.text("/status/phase")) {
            case "Bound" -> Status.READY;
            case "Lost" -> Failed.curable("has lost its volume", "Restore the volume " + pvc.text("/spec/volumeName"));
            default -> unbound(pvc, snapshot.cluster());
        };
    }

    private static Status unbound(KubeObject pvc, ClusterView cluster) {
        String className = pvc.text("/spec/storageClassName");
        boolean binding = pvc.hasText("/spec/volumeName")
                || !pvc.annotation("volume.kubernetes.io/selected-node").isEmpty()
                || !pvc.annotation("volume.kubernetes.io/storage-provisioner").isEmpty();
        if (className.isEmpty() || binding) {
            return UNBOUND;
        }
        Lookup storageClass = cluster.find(ApiResource.STORAGE_CLASSES, "", className);
        if (storageClass.isAbsent()) {
            return Pending.because("the storage class " + className + " does not exist");
        }
        if (isUsed(pvc, cluster)) {
            return UNBOUND;
        }
        return storageClass
                .object()
                .map(found -> found.text("/volumeBindingMode").equals("WaitForFirstConsumer") ? UNUSED : UNBOUND)
                .orElse(new Provisional(UNBOUND, PROVISIONER_NAMED, "", UNUSED));
    }

    private static boolean isUsed(KubeObject pvc, ClusterView cluster) {
        List<KubeObject> pods = cluster.watchedPods(pvc.namespace());
        return Lists.any(pods, pod -> PodPhase.isActive(pod) && new Workload(pod).mounts(pvc.id()));
    }
}
