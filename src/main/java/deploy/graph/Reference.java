package deploy.graph;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * One object's mention of another.
 *
 * @param key the one key that is read of a Secret or ConfigMap; empty for all of them
 * @param optional whether pods start without it
 */
public record Reference(ObjectId target, String key, boolean optional) {
    /** The fields of a custom resource that Kubernetes' own naming conventions make a reference. */
    private static final Pattern CONVENTIONAL_FIELD =
            Pattern.compile("(^secret|Secret|^configMap|ConfigMap)(Key)?Ref$|^(secret|claim)Name$");

    private static final Pattern NAMES_A_KIND = Pattern.compile("(?i)secret|configmap|claim");

    /** What the object's pods name, and the Secrets, ConfigMaps and PVCs that the object itself needs. */
    public static List<Reference> in(KubeObject object) {
        Collector found = new Collector(object.namespace(), new ArrayList<>(ofPods(object)));
        if (object.is("Ingress")) {
            object.items("/spec/tls").forEach(tls -> found.addSource("Secret", tls));
        } else if (object.is("ServiceAccount")) {
            object.items("/imagePullSecrets").forEach(source -> found.addSource("Secret", source));
        } else if (object.id().group().equals(Route.GATEWAY_API)) {
            object.at("/spec")
                    .findValues("certificateRefs")
                    .forEach(refs -> refs.forEach(ref -> found.addSource("Secret", ref)));
        } else if (object.id().isCustom()) {
            CustomKinds.secretMadeBy(object)
                    .ifPresent(made -> found.references().add(new Reference(made.secret(), "", false)));
            found.addCustom(object, CONVENTIONAL_FIELD);
        }
        return found.references();
    }

    /** What a custom resource may refer to, going by field names such as passwordSecret. This is only a guess. */
    public static List<Reference> guessedIn(KubeObject custom) {
        Collector found = new Collector(custom.namespace(), new ArrayList<>());
        found.addCustom(custom, NAMES_A_KIND);
        return found.references();
    }

    /** What the object's pods name. A volume that lists its items reads only those keys. */
    public static List<Reference> ofPods(KubeObject object) {
        Collector found = new Collector(object.namespace(), new ArrayList<>());
        if (object.podSpec().isObject()) {
            found.addPodSpec(object);
            object.podSpec().path("imagePullSecrets").forEach(source -> found.addSource("Secret", source));
        }
        return found.references();
    }

    /** The same without image pull secrets, whose content stays with the kubelet. */
    public static List<Reference> readByPods(KubeObject object) {
        Collector found = new Collector(object.namespace(), new ArrayList<>());
        if (object.podSpec().isObject()) {
            found.addPodSpec(object);
        }
        return found.references();
    }

    /** The keys and values of a ConfigMap or Secret. */
    public static Map<String, String> data(JsonNode object) {
        Map<String, String> data = Json.strings(object, "/data");
        data.putAll(Json.strings(object, "/binaryData"));
        return data;
    }

    private record Collector(String namespace, List<Reference> references) {
        void addPodSpec(KubeObject workload) {
            JsonNode pod = withoutReplacedVolumes(workload);
            for (String field : List.of("secretRef", "secretKeyRef", "secret", "nodePublishSecretRef")) {
                pod.findValues(field).forEach(source -> addSource("Secret", source));
            }
            for (String field : List.of("configMapRef", "configMapKeyRef", "configMap")) {
                pod.findValues(field).forEach(source -> addSource("ConfigMap", source));
            }
            pod.findValues("azureFile").forEach(source -> addSource("Secret", source));
            pod.findValues("claimName").forEach(name -> add("v1", "PersistentVolumeClaim", namespace, name));
            add("v1", "ServiceAccount", namespace, pod.path("serviceAccountName"));
            add("scheduling.k8s.io/v1", "PriorityClass", "", pod.path("priorityClassName"));
        }

        /** A StatefulSet's PVC takes the place of a volume that has the name of its volumeClaimTemplate. */
        private static JsonNode withoutReplacedVolumes(KubeObject workload) {
            List<JsonNode> templates = workload.items("/spec/volumeClaimTemplates");
            JsonNode pod = templates.isEmpty()
                    ? workload.podSpec()
                    : workload.podSpec().deepCopy();
            if (pod.path("volumes") instanceof ArrayNode volumes) {
                templates.forEach(template ->
                        volumes.removeIf(volume -> volume.path("name").equals(template.at("/metadata/name"))));
            }
            return pod;
        }

        /** A pod template is left out, since {@link #addPodSpec} reads it. */
        void addCustom(KubeObject custom, Pattern fields) {
            custom.at("/spec").forEachEntry((field, value) -> {
                if (!field.equals("template") || !custom.podSpec().isObject()) {
                    addCustom(value, field, fields);
                }
            });
        }

        private void addCustom(JsonNode value, String field, Pattern fields) {
            Matcher kind = NAMES_A_KIND.matcher(field);
            if (kind.find() && fields.matcher(field).find()) {
                String named = switch (kind.group().toLowerCase(Locale.ROOT)) {
                    case "secret" -> "Secret";
                    case "configmap" -> "ConfigMap";
                    default -> "PersistentVolumeClaim";
                };
                addSource(named, value.isObject() ? value : Json.object().set("name", value));
            }
            if (value.isArray()) {
                value.forEach(item -> addCustom(item, field, fields));
            } else {
                value.forEachEntry((key, child) -> addCustom(child, key, fields));
            }
        }

        void addSource(String kind, JsonNode source) {
            String name = Json.text(source, source.has("secretName") ? "/secretName" : "/name");
            List<JsonNode> items = Json.items(source, "/items");
            for (JsonNode keyed : items.isEmpty() ? List.of(source) : items) {
                if (!name.isEmpty()) {
                    references.add(new Reference(
                            new ObjectId("", kind, namespace, name),
                            Json.text(keyed, "/key"),
                            Json.flag(source, "/optional")));
                }
            }
        }

        private void add(String apiVersion, String kind, String inNamespace, JsonNode name) {
            if (name.isString() && !name.asString().isEmpty()) {
                references.add(new Reference(ObjectId.of(apiVersion, kind, inNamespace, name.asString()), "", false));
            }
        }
    }
}
