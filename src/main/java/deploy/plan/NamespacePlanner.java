package deploy.plan;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.fields.ObjectChange;
import deploy.policy.ObjectPolicy;
import deploy.util.Json;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Plans the Namespace that is to hold the records of a new release. */
public record NamespacePlanner(KubeClient cluster, String name) {
    /**
     * Empty if the Namespace exists. It is the chart's own if the chart has one, so that it bears the release's
     * annotations even if the run gets no further.
     */
    public Optional<Operation.CreateNamespace> ifMissing(Plan plan) {
        ObjectId id = new ObjectId("", "Namespace", "", name);
        KubeObject namespace = plan.objects().after().find(id).orElseGet(this::plain);
        boolean missing = ApiException.unlessForbidden(() -> cluster.get(ApiResource.NAMESPACES, id))
                .map(Optional::isEmpty)
                .orElseGet(() -> couldCreate(namespace));
        ObjectPolicy policy = plan.objects().policy().of(namespace);
        ObjectChange change = new ObjectChange(ApiResource.NAMESPACES, namespace, policy);
        return missing ? Optional.of(new Operation.CreateNamespace(change)) : Optional.empty();
    }

    /** If the account may neither read nor create the Namespace, the Namespace is taken to exist. */
    private boolean couldCreate(KubeObject namespace) {
        try {
            cluster.dryRun().create(ApiResource.NAMESPACES, namespace);
            return true;
        } catch (ApiException e) {
            if (!e.isConflict() && !e.isForbidden()) {
                throw e;
            }
            return false;
        }
    }

    private KubeObject plain() {
        ObjectNode json = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
        json.putObject("metadata").put("name", name).putObject("labels").put("name", name);
        return KubeObject.of(json);
    }
}
