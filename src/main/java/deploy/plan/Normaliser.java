package deploy.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Rewrites a declared object so that applying it server-side gives what Helm 3's create or patch would. */
public final class Normaliser {
    /** In a map of strings, Go reads null as an empty string. */
    private static final Set<String> STRING_MAPS =
            Set.of("labels", "annotations", "data", "stringData", "binaryData", "matchLabels", "nodeSelector");

    /** The same holds in a list of strings. These are the ones in which an empty string may stand alone. */
    private static final Set<String> STRING_LISTS = Set.of("apiGroups", "args", "command");

    /** A definition's schema holds free-form values, in which null means null. */
    private static final Set<String> FREE_FORM = Set.of("default", "enum", "example");

    private static final List<String> SERVERS_METADATA =
            List.of("uid", "resourceVersion", "managedFields", "creationTimestamp", "generation", "selfLink");

    private Normaliser() {}

    public static KubeObject prepare(KubeObject declared, ApiResource resource, String defaultNamespace) {
        return declared.edit(json -> {
            json.put("apiVersion", resource.apiVersion());
            json.removeNulls();
            if (declared.is("CustomResourceDefinition")) {
                dropNullsOfSchema(json.path("spec"), "spec");
            } else if (!declared.id().isCustom()) {
                readNullsAsGoDoes(json, "");
            }
            if (resource.hasStatus()) {
                json.remove("status");
            }
            ObjectNode metadata = json.withObjectProperty("metadata");
            readNullsAsGoDoes(metadata, "metadata");
            metadata.remove(SERVERS_METADATA).remove("namespace");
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

    private static void readNullsAsGoDoes(JsonNode node, String field) {
        if (node instanceof ArrayNode list) {
            if (STRING_LISTS.contains(field) || list.valueStream().anyMatch(JsonNode::isString)) {
                IntStream.range(0, list.size())
                        .filter(i -> list.path(i).isNull())
                        .forEach(i -> list.set(i, ""));
            }
            list.removeNulls().forEach(item -> readNullsAsGoDoes(item, ""));
        } else if (node instanceof ObjectNode map) {
            if (STRING_MAPS.contains(field)) {
                List.copyOf(map.propertyNames()).stream()
                        .filter(key -> map.path(key).isNull())
                        .forEach(key -> map.put(key, ""));
            }
            map.removeNulls().forEachEntry((key, value) -> readNullsAsGoDoes(value, key));
        }
    }

    private static void dropNullsOfSchema(JsonNode node, String field) {
        if (node instanceof ArrayNode list) {
            list.removeNulls().forEach(item -> dropNullsOfSchema(item, ""));
        } else if (node instanceof ObjectNode map) {
            map.removeNulls().forEachEntry((key, value) -> {
                if (field.equals("properties") || !FREE_FORM.contains(key)) {
                    dropNullsOfSchema(value, key);
                }
            });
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
