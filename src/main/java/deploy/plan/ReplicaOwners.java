package deploy.plan;

import deploy.argo.Rollouts;
import deploy.graph.ObjectGraph;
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
                .filter(change -> ObjectGraph.scaleTarget(change.desired()).isPresent() || Rollouts.is(change.id()))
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
        Predicate<KubeObject> scales = scaler -> ObjectGraph.scales(scaler, live.id())
                && (live.number(REPLICAS, 0) > 0 || scaler.kind().equals("ScaledObject"));
        Predicate<KubeObject> tookOver = rollout -> Rollouts.takesOver(rollout, live.id());
        return declared.stream()
                        .anyMatch(other -> scales.test(other.desired())
                                || (other.live().isPresent() && tookOver.test(other.desired())))
                || outsiders("autoscaling/v1", "HorizontalPodAutoscaler", live.namespace()).stream()
                        .anyMatch(scales)
                || (live.is("Deployment")
                        && outsiders(Rollouts.API_VERSION, Rollouts.KIND, live.namespace()).stream()
                                .anyMatch(tookOver));
    }

    /** The scalers that others keep. Those of the release are left out, since the ones that stay are in its manifest. */
    private List<KubeObject> outsiders(String apiVersion, String kind, String namespace) {
        return outsiders.computeIfAbsent(List.of(kind, namespace), key -> {
            try {
                Optional<ApiResource> resource = kind.equals(Rollouts.KIND)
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
}
