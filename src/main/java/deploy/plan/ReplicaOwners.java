package deploy.plan;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.plan.fields.ObjectChange;
import deploy.release.Ownership;
import deploy.util.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Finds the workloads whose replica count is an autoscaler's or a Rollout's, and so not the chart's. */
final class ReplicaOwners {
    private static final String REPLICAS = "/spec/replicas";

    private final RunContext context;
    private final Ownership ownership;
    private final Map<List<String>, List<KubeObject>> outsiders = new HashMap<>();

    ReplicaOwners(RunContext context, Ownership ownership) {
        this.context = context;
        this.ownership = ownership;
    }

    List<ObjectChange> leaveReplicas(List<ObjectChange> changes) {
        List<ObjectChange> scalers = changes.stream()
                .filter(change -> change.id().kind().matches("HorizontalPodAutoscaler|ScaledObject|Rollout"))
                .toList();
        return changes.stream()
                .map(change ->
                        wouldScale(change) && isScaledByOthers(change, scalers) ? change.leavingReplicas() : change)
                .toList();
    }

    /** A chart that goes to zero means to stop the workload, whoever scales it. */
    private static boolean wouldScale(ObjectChange change) {
        long running = change.live().map(live -> live.number(REPLICAS, -1)).orElse(-1L);
        long wanted = change.desired().number(REPLICAS, -1);
        boolean stops = wanted == 0 && !change.lastApplied().isUnchanged(REPLICAS, change.desired());
        return running >= 0
                && !stops
                && (wanted >= 0 || change.lastApplied().declares(REPLICAS))
                && (wanted != running || mayBeScaledMeanwhile(change));
    }

    /** The count is right for now, and worth a question only if an autoscaler has written to the object before. */
    private static boolean mayBeScaledMeanwhile(ObjectChange change) {
        return change.live().orElseThrow().items("/metadata/managedFields").stream()
                .anyMatch(entry -> Json.text(entry, "/subresource").equals("scale"));
    }

    private boolean isScaledByOthers(ObjectChange change, List<ObjectChange> declared) {
        KubeObject live = change.live().orElseThrow();
        // An HPA does nothing at zero, so only the chart can bring such a workload back. KEDA wakes it by itself.
        Predicate<KubeObject> scales = scaler -> names(scaler, "/spec/scaleTargetRef", live)
                && (live.number(REPLICAS, 0) > 0 || scaler.kind().equals("ScaledObject"));
        Predicate<KubeObject> tookOver = rollout -> names(rollout, "/spec/workloadRef", live)
                && rollout.text("/spec/workloadRef/scaleDown").matches("onsuccess|progressively");
        return declared.stream()
                        .anyMatch(other -> scales.test(other.desired())
                                || (other.live().isPresent() && tookOver.test(other.desired())))
                || outsiders("autoscaling/v1", "HorizontalPodAutoscaler", live.namespace()).stream()
                        .anyMatch(scales)
                || (live.is("Deployment")
                        && outsiders("argoproj.io/v1alpha1", "Rollout", live.namespace()).stream()
                                .anyMatch(tookOver));
    }

    /** Not this release's own, nor KEDA's for it: those that it still has are declared. */
    private List<KubeObject> outsiders(String apiVersion, String kind, String namespace) {
        return outsiders.computeIfAbsent(List.of(kind, namespace), key -> {
            try {
                Optional<ApiResource> resource = kind.equals("Rollout")
                        ? context.discovery().find(apiVersion, kind)
                        : Optional.of(ApiResource.AUTOSCALERS);
                return resource.filter(found -> !namespace.isEmpty()).stream()
                        .flatMap(found -> context.cluster().list(found, namespace, Selector.ALL).stream())
                        .filter(scaler -> !ownership.owns(scaler))
                        .toList();
            } catch (ApiException e) {
                if (e.isForbidden() || e.isNotFound()) {
                    return List.of();
                }
                throw e;
            }
        });
    }

    private static boolean names(KubeObject scaler, String reference, KubeObject workload) {
        String kind = scaler.text(reference + "/kind");
        return scaler.namespace().equals(workload.namespace())
                && scaler.text(reference + "/name").equals(workload.name())
                && (kind.isEmpty() ? "Deployment" : kind).equals(workload.kind());
    }
}
