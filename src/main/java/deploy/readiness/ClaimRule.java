package deploy.readiness;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.ClusterView.Lookup;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.Status.Ready;
import deploy.util.Json;
import java.time.Duration;

final class ClaimRule implements Rule {
    private static final Status UNUSED = new Ready("binds when a pod first uses it");
    private static final Pending UNBOUND = Pending.because("not bound to a volume yet");

    /** For a class that may not be read: one that binds at once has named its provisioner on the claim by then. */
    private static final Duration PROVISIONER_NAMED = Duration.ofSeconds(5);

    @Override
    public Status judge(Snapshot snapshot) {
        KubeObject claim = snapshot.live();
        return switch (claim.text("/status/phase")) {
            case "Bound" -> Status.READY;
            case "Lost" ->
                Failed.because("has lost its volume", "Restore the volume " + claim.text("/spec/volumeName"));
            default -> unbound(claim, snapshot.around());
        };
    }

    private static Status unbound(KubeObject claim, ClusterView around) {
        String className = claim.text("/spec/storageClassName");
        boolean binding = !claim.text("/spec/volumeName").isEmpty()
                || !claim.annotation("volume.kubernetes.io/selected-node").isEmpty()
                || !claim.annotation("volume.kubernetes.io/storage-provisioner").isEmpty();
        if (className.isEmpty() || binding) {
            return UNBOUND;
        }
        Lookup storageClass = around.find(ApiResource.STORAGE_CLASSES, "", className);
        if (storageClass.isAbsent()) {
            return Pending.because("the storage class " + className + " does not exist");
        }
        if (isUsed(claim, around)) {
            return UNBOUND;
        }
        return storageClass
                .object()
                .map(found -> found.text("/volumeBindingMode").equals("WaitForFirstConsumer") ? UNUSED : UNBOUND)
                .orElse(new Provisional(UNBOUND, PROVISIONER_NAMED, "", UNUSED));
    }

    private static boolean isUsed(KubeObject claim, ClusterView around) {
        return around.all(ApiResource.PODS, claim.namespace()).stream()
                .filter(Pod::isActive)
                .flatMap(pod -> pod.items("/spec/volumes").stream())
                .anyMatch(volume ->
                        Json.text(volume, "/persistentVolumeClaim/claimName").equals(claim.name()));
    }
}
