package deploy.plan.canary;

import deploy.graph.Canaries;
import deploy.graph.Reference;
import deploy.graph.Workload;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.fields.ObjectChange;
import deploy.policy.Tolerance;
import deploy.util.Json;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes a canary's pod, and its copies of the ConfigMaps and Secrets that the run changes.
 *
 * @param changedConfig those ConfigMaps and Secrets as they are to be, which running pods must not see yet
 */
record CanaryObjects(String release, int revision, Map<ObjectId, KubeObject> changedConfig) {
    /** The fields of a pod's spec that name a Secret or a ConfigMap, with its kind. */
    private static final Map<String, String> SOURCES = Map.of(
            "secretRef",
            "Secret",
            "secretKeyRef",
            "Secret",
            "secret",
            "Secret",
            "nodePublishSecretRef",
            "Secret",
            "azureFile",
            "Secret",
            "imagePullSecrets",
            "Secret",
            "configMapRef",
            "ConfigMap",
            "configMapKeyRef",
            "ConfigMap",
            "configMap",
            "ConfigMap");

    /** A pod's name is its host name too. */
    private static final int LONGEST_NAME = 63;

    private static final Duration LONGEST_START = Duration.ofHours(1);

    KubeObject pod(ObjectChange change, Workload next, Map<String, String> labels) {
        ObjectNode pod = Json.object().put("apiVersion", "v1").put("kind", "Pod");
        ObjectNode metadata = metadata(next.id(), change, true, pod);
        labels.forEach(metadata.withObjectProperty("labels")::put);
        metadata.withObjectProperty("labels").put(Canaries.LABEL, release);
        Json.strings(next.template(), "/metadata/annotations").forEach(metadata.putObject("annotations")::put);
        ObjectNode spec = ((ObjectNode) next.object().podSpec()).deepCopy();
        spec.withArrayProperty("readinessGates").addObject().put("conditionType", Canaries.GATE);
        Tolerance tolerance = change.policy().tolerance();
        Duration start = Collections.min(List.of(tolerance.timeout(), LONGEST_START));
        spec.put(
                "activeDeadlineSeconds",
                start.plus(tolerance.canary()).plusMinutes(2).toSeconds());
        SOURCES.forEach((field, kind) -> spec.findValues(field).stream()
                .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
                .forEach(source -> useCopy(source, kind, next.id().namespace())));
        return KubeObject.of(pod.set("spec", spec));
    }

    private void useCopy(JsonNode source, String kind, String namespace) {
        String field = source.has("secretName") ? "secretName" : "name";
        ObjectId id = new ObjectId("", kind, namespace, Json.text(source, "/" + field));
        if (changedConfig.containsKey(id) && source instanceof ObjectNode reference) {
            reference.put(field, name(id));
        }
    }

    List<KubeObject> copies(ObjectChange change, Workload next) {
        return Reference.ofPods(next.object()).stream()
                .map(Reference::target)
                .distinct()
                .flatMap(id -> Optional.ofNullable(changedConfig.get(id)).stream())
                .map(config -> copy(config, change))
                .toList();
    }

    private KubeObject copy(KubeObject config, ObjectChange user) {
        ObjectNode copy =
                config.json().deepCopy().retain("apiVersion", "kind", "type", "data", "binaryData", "stringData");
        metadata(config.id(), user, false, copy).putObject("labels").put(Canaries.LABEL, release);
        return KubeObject.of(copy);
    }

    /**
     * With the Deployment as its controller, no other adopts the pod, a PodDisruptionBudget still finds the count of
     * replicas, and whatever a killed run leaves goes with the Deployment at the latest.
     */
    private ObjectNode metadata(ObjectId original, ObjectChange owner, boolean controller, ObjectNode into) {
        ObjectNode metadata =
                into.putObject("metadata").put("name", name(original)).put("namespace", original.namespace());
        owner.live()
                .ifPresent(live -> metadata.putArray("ownerReferences")
                        .addObject()
                        .put("apiVersion", live.apiVersion())
                        .put("kind", live.kind())
                        .put("name", live.name())
                        .put("uid", live.uid())
                        .put("controller", controller));
        return metadata;
    }

    /** A name that must be cut gets a hash, since the names of one chart often differ only at their ends. */
    private String name(ObjectId original) {
        String suffix = "-canary-" + revision;
        String name = original.name();
        if (name.length() + suffix.length() <= LONGEST_NAME) {
            return name + suffix;
        }
        String hash = "-%08x".formatted(name.hashCode());
        return name.substring(0, LONGEST_NAME - suffix.length() - hash.length()).replaceFirst("\\W+$", "")
                + hash
                + suffix;
    }
}
