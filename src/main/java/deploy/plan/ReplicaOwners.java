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
import deploy.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Finds the workloads whose replica count is an autoscaler's or a Rollout's, and so not the chart's. */
record ReplicaOwners(RunContext context, Ownership ownership, Map<List<String>, List<KubeObject>> listed) {
    private static final String REPLICAS = "/spec/replicas";

    ReplicaOwners(RunContext context, Ownership ownership) {
        this(context, ownership, new HashMap<>());
    }

    List<ObjectChange> leaveReplicas(List<ObjectChange> changes) {
        List<ObjectChange> scalers = Lists.filter(
                changes, change -> ObjectGraph.scaleTarget(change.desired()).isPresent() || Rollouts.is(change.id()));
        Predicate<ObjectChange> left = change -> wouldScale(change) && isScaledByOthers(change, scalers);
        return Lists.map(changes, change -> left.test(change) ? change.leavingReplicas() : change);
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

    /** If the live count equals the declared one, autoscalers are listed only if one has scaled the object before. */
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
        return Lists.any(declared, other -> scales.test(other.desired()))
                || Lists.any(declared, other -> other.live().isPresent() && tookOver.test(other.desired()))
                || Lists.any(outsiders(ApiResource.AUTOSCALERS, live.namespace()), scales)
                || (live.is("Deployment") && Lists.any(outsideRollouts(live.namespace()), tookOver));
    }

    private List<KubeObject> outsideRollouts(String namespace) {
        return ApiException.unlessForbidden(() -> context.discovery().find(Rollouts.API_VERSION, Rollouts.KIND))
                .flatMap(served -> served)
                .map(kind -> outsiders(kind, namespace))
                .orElse(List.of());
    }

    /** The scalers that others keep. Those of the release are left out, since the ones that stay are in its manifest. */
    private List<KubeObject> outsiders(ApiResource kind, String namespace) {
        if (namespace.isEmpty()) {
            return List.of();
        }
        return listed.computeIfAbsent(List.of(kind.kind(), namespace), key -> {
            try {
                return Lists.filter(
                        context.cluster().list(kind, namespace, Selector.ALL), each -> !ownership.owns(each));
            } catch (ApiException e) {
                if (e.isForbidden() || e.isNotFound()) {
                    return List.of();
                }
                throw e;
            }
        });
    }
}
