package deploy.plan;

import deploy.graph.Workload;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.plan.PodHandover.Relabel;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Hands a Deployment's ReplicaSets to its successor where another Deployment's selector matches them too. That one would
 * adopt any orphan and scale it to zero. So the ReplicaSets lose their labels together with their owner, and get both back
 * in one write. Their pods keep their labels, and go on serving.
 *
 * @param oldUid the UID of the Deployment that is replaced
 */
public record DetachedReplicaSets(KubeClient cluster, String oldUid) {
    private static final String DETACHED_FROM = "deploy/detached-from";

    /** Turns the labelling of each ReplicaSet into its detachment. That of the pods stays as it is. */
    public List<Relabel> detach(KubeObject old, KubeObject next) {
        return Lists.map(
                new PodHandover(cluster, old, next).all(),
                each -> each.object().is("ReplicaSet") ? detach(each.object()) : each);
    }

    private Relabel detach(KubeObject replicaSet) {
        ObjectNode labels = Json.object();
        replicaSet.labels().keySet().forEach(labels::putNull);
        return new Relabel(
                ApiResource.REPLICA_SETS, replicaSet, labels.put(DETACHED_FROM, oldUid), Optional.of(Json.array()));
    }

    /** Gives what is detached to this live Deployment. None is detached if the account may not list ReplicaSets. */
    public List<Relabel> attachTo(KubeObject deployment) {
        Selector detached = Selector.byLabels(DETACHED_FROM + "=" + oldUid);
        List<KubeObject> replicaSets = ApiException.unlessForbidden(
                        () -> cluster.list(ApiResource.REPLICA_SETS, deployment.namespace(), detached))
                .orElse(List.of());
        return Lists.map(replicaSets, replicaSet -> attach(replicaSet, deployment));
    }

    /** The controller gives a ReplicaSet the labels of its template, so those are the ones that it lost. */
    private static Relabel attach(KubeObject replicaSet, KubeObject deployment) {
        ObjectNode labels = Json.object().putNull(DETACHED_FROM);
        new Workload(replicaSet).podLabels().forEach(labels::put);
        labels.setAll(PodHandover.selectorLabels(deployment));
        ArrayNode owners = Json.array();
        owners.addObject()
                .put("apiVersion", deployment.apiVersion())
                .put("kind", deployment.kind())
                .put("name", deployment.name())
                .put("uid", deployment.uid())
                .put("controller", true);
        return new Relabel(ApiResource.REPLICA_SETS, replicaSet, labels, Optional.of(owners));
    }
}
