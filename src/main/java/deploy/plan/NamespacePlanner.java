package deploy.plan;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.fields.ObjectChange;
import deploy.policy.ObjectPolicy;
import deploy.util.Json;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Plans the Namespace that is to hold the records of a new release. */
public record NamespacePlanner(RunContext context, String name, Metadata metadata) {
    /** What --namespace-label and --namespace-annotation ask for. */
    public record Metadata(Map<String, String> labels, Map<String, String> annotations) {
        private boolean isEmpty() {
            return labels.isEmpty() && annotations.isEmpty();
        }

        private KubeObject addTo(KubeObject namespace) {
            return namespace.edit(json -> {
                labels.forEach(
                        (key, value) -> json.withObject("/metadata/labels").put(key, value));
                annotations.forEach(
                        (key, value) -> json.withObject("/metadata/annotations").put(key, value));
            });
        }
    }
    /**
     * Empty if the Namespace exists. It is the chart's own if the chart has one, so that it bears the release's
     * annotations even if the run gets no further.
     */
    public Optional<Operation.CreateNamespace> ifMissing(Plan plan) {
        ObjectId id = new ObjectId("", "Namespace", "", name);
        KubeObject namespace = metadata.addTo(plan.objects().after().find(id).orElseGet(this::plain));
        Optional<Optional<KubeObject>> live =
                ApiException.unlessForbidden(() -> context.cluster().get(ApiResource.NAMESPACES, id));
        boolean missing = live.map(Optional::isEmpty).orElseGet(() -> couldCreate(namespace));
        if (missing && !metadata.isEmpty()) {
            // The dry run throws if the server would refuse a label.
            couldCreate(namespace);
        }
        if (live.flatMap(found -> found)
                .filter(found -> !metadata.addTo(found).json().equals(found.json()))
                .isPresent()) {
            context.events().warn(id + " exists, so it does not get --namespace-label or --namespace-annotation");
        }
        ObjectPolicy policy = plan.objects().policy().of(namespace);
        ObjectChange change = new ObjectChange(ApiResource.NAMESPACES, namespace, policy);
        return missing ? Optional.of(new Operation.CreateNamespace(change)) : Optional.empty();
    }

    /** If the account may neither read nor create the Namespace, the Namespace is taken to exist. */
    private boolean couldCreate(KubeObject namespace) {
        try {
            context.cluster().dryRun().create(ApiResource.NAMESPACES, namespace);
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
