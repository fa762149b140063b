package deploy.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.Resource;
import deploy.manifest.KubeObject;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Rewrites a declared object so that applying it server-side gives what Helm 3's create or patch would. */
final class Normaliser {
    /** In a map of strings, Go reads null as an empty string. */
    private static final Set<String> STRING_MAPS =
            Set.of("labels", "annotations", "data", "stringData", "binaryData", "matchLabels", "nodeSelector");

    /** A definition's schema holds free-form values, in which null means null. */
    private static final Set<String> FREE_FORM = Set.of("default", "enum", "example");

    private Normaliser() {}

    static KubeObject prepare(KubeObject declared, Resource resource, String defaultNamespace) {
        return declared.edit(json -> {
            json.put("apiVersion", resource.apiVersion());
            boolean custom = declared.id().isCustom();
            dropNulls(custom ? json.path("metadata") : json, "", declared.is("CustomResourceDefinition"));
            if (custom) {
                json.removeNulls();
            }
            if (resource.hasStatus()) {
                json.remove("status");
            }
            ObjectNode metadata = json.withObjectProperty("metadata");
            metadata.remove(List.of(
                    "namespace",
                    "uid",
                    "resourceVersion",
                    "managedFields",
                    "creationTimestamp",
                    "generation",
                    "selfLink"));
            if (resource.namespaced()) {
                metadata.put(
                        "namespace",
                        resource.identify(declared, defaultNamespace).namespace());
            }
            if (declared.is("Secret")) {
                foldStringData(json);
            }
            if (declared.is("Service")
                    && json.path("spec") instanceof ObjectNode spec
                    && declared.text("/spec/clusterIP").isEmpty()) {
                spec.remove("clusterIP");
            }
            if (declared.is("Ingress") && !declared.apiVersion().equals(resource.apiVersion())) {
                LegacyIngress.convert(json);
            }
        });
    }

    private static void dropNulls(JsonNode node, String field, boolean definition) {
        if (node instanceof ArrayNode array) {
            array.removeNulls().forEach(item -> dropNulls(item, "", definition));
        } else if (node instanceof ObjectNode object) {
            for (String key : List.copyOf(object.propertyNames())) {
                if (!object.path(key).isNull()) {
                    if (!(definition && FREE_FORM.contains(key) && !field.equals("properties"))) {
                        dropNulls(object.path(key), key, definition);
                    }
                } else if (STRING_MAPS.contains(field)
                        && !key.equals("matchExpressions")
                        && !(definition && field.equals("data"))) {
                    object.put(key, "");
                } else {
                    object.remove(key);
                }
            }
        }
    }

    /** The server moves stringData into data without recording an owner, so a dropped key would stay for ever. */
    private static void foldStringData(ObjectNode secret) {
        if (secret.path("stringData") instanceof ObjectNode plain
                && plain.valueStream().allMatch(JsonNode::isString)
                && (!secret.has("data") || secret.path("data").isObject())) {
            ObjectNode data = secret.withObjectProperty("data");
            plain.forEachEntry((key, value) -> data.set(
                    key,
                    StringNode.valueOf(
                            Base64.getEncoder().encodeToString(value.asString().getBytes(UTF_8)))));
            secret.remove("stringData");
        }
    }
}
