package deploy.plan;

import deploy.apply.fields.Change;
import deploy.apply.fields.ManagedFieldsUpgrade;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.release.Ownership;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Leaves a running workload's replica count to the autoscaler that targets it, unless the chart says zero. */
final class Autoscalers {
    private final KubeClient cluster;
    private final Ownership ownership;
    private final Map<String, List<KubeObject>> outsiders = new HashMap<>();

    Autoscalers(KubeClient cluster, Ownership ownership) {
        this.cluster = cluster;
        this.ownership = ownership;
    }

    List<Change> yieldReplicas(List<Change> changes) {
        List<KubeObject> declared = changes.stream()
                .map(Change::desired)
                .filter(object ->
                        object.is("HorizontalPodAutoscaler") || object.kind().equals("ScaledObject"))
                .toList();
        return changes.stream()
                .map(change -> isAutoscaled(change, declared) ? withoutReplicas(change) : change)
                .toList();
    }

    private boolean isAutoscaled(Change change, List<KubeObject> declared) {
        long running =
                change.live().map(live -> live.number("/spec/replicas", -1)).orElse(-1L);
        long wanted = change.desired().number("/spec/replicas", -1);
        // An unchanged count is not worth the question. One that the chart drops would fall back to 1.
        if (running < 0
                || wanted == 0
                || wanted == running
                || (wanted < 0
                        && !ManagedFieldsUpgrade.ownsReplicas(change.live().orElseThrow()))) {
            return false;
        }
        Stream<KubeObject> scalers = Stream.concat(
                declared.stream(),
                Stream.of(change.id().namespace()).flatMap(namespace -> outsiders(namespace).stream()));
        // An HPA does nothing at zero, so only the chart can bring such a workload back. KEDA wakes it by itself.
        return scalers.filter(scaler -> running > 0 || scaler.kind().equals("ScaledObject"))
                .anyMatch(scaler -> targets(scaler, change));
    }

    /** Not this release's own, nor KEDA's for it: those that it still has are declared. */
    private List<KubeObject> outsiders(String namespace) {
        return outsiders.computeIfAbsent(namespace, key -> {
            try {
                return namespace.isEmpty()
                        ? List.of()
                        : cluster.list(ApiResource.AUTOSCALERS, namespace, Selector.ALL).stream()
                                .filter(scaler -> !ownership.owns(scaler))
                                .toList();
            } catch (ApiException e) {
                if (e.isForbidden()) {
                    return List.of();
                }
                throw e;
            }
        });
    }

    private static boolean targets(KubeObject scaler, Change change) {
        String kind = scaler.text("/spec/scaleTargetRef/kind");
        return scaler.namespace().equals(change.id().namespace())
                && scaler.text("/spec/scaleTargetRef/name").equals(change.id().name())
                && (kind.isEmpty() ? "Deployment" : kind).equals(change.id().kind());
    }

    private static Change withoutReplicas(Change change) {
        KubeObject desired =
                change.desired().edit(json -> json.withObjectProperty("spec").remove("replicas"));
        return new Change(
                change.id(), change.resource(), desired, change.live(), change.policy(), true, change.asBefore());
    }
}
