package deploy.plan;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.fields.ObjectChange;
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
        KubeObject namespace = plan.objects()
                .after()
                .find(new ObjectId("", "Namespace", "", name))
                .orElseGet(this::plain);
        return ApiException.unlessForbidden(() ->
                                cluster.get(ApiResource.NAMESPACES, "", name).isEmpty())
                        .orElseGet(() -> couldCreate(namespace))
                ? Optional.of(new Operation.CreateNamespace(new ObjectChange(
                        ApiResource.NAMESPACES,
                        namespace,
                        plan.objects().policy().of(namespace))))
                : Optional.empty();
    }

    /** An account that may neither read nor create the Namespace has its rights there because it exists. */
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
