package deploy.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.Base64;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts a declared object into the form in which it is compared with the live one, and sent. */
public final class Normaliser {
    private static final List<String> SERVERS_METADATA =
            List.of("uid", "resourceVersion", "managedFields", "creationTimestamp", "generation", "selfLink");

    private Normaliser() {}

    public static KubeObject prepare(KubeObject declared, ApiResource resource, String defaultNamespace) {
        // Of most kinds only the top level and the metadata change, so the rest is not copied.
        ObjectNode json = declared.isAny("Secret", "Ingress")
                ? declared.json().deepCopy()
                : Json.object().setAll(declared.json());
        json.put("apiVersion", resource.apiVersion());
        if (resource.hasStatus()) {
            json.remove("status");
        }
        ObjectNode metadata = json.withObjectProperty("metadata").deepCopy();
        json.set("metadata", metadata);
        metadata.remove(SERVERS_METADATA).remove("namespace");
        nullsToEmptyStrings(metadata.path("labels"));
        nullsToEmptyStrings(metadata.path("annotations"));
        if (resource.namespaced()) {
            metadata.put(
                    "namespace", resource.identify(declared, defaultNamespace).namespace());
        }
        if (declared.is("Secret")) {
            foldStringData(json);
        }
        if (declared.is("Ingress") && !declared.apiVersion().equals(resource.apiVersion())) {
            convertIngress(json);
        }
        return new KubeObject(json, declared.source());
    }

    /** Brings a stored v1beta1 Ingress to v1, so that a rollback to it works. Most other removed APIs kept their shape. */
    private static void convertIngress(ObjectNode ingress) {
        ObjectNode spec = ingress.withObjectProperty("spec");
        if (spec.has("backend")) {
            spec.set("defaultBackend", spec.remove("backend"));
        }
        JsonNode pathType = spec.stringNode("ImplementationSpecific");
        for (JsonNode paths : spec.findValues("paths")) {
            paths.forEach(path -> ((ObjectNode) path).putIfAbsent("pathType", pathType));
        }
        for (JsonNode found : spec.findParents("serviceName")) {
            ObjectNode backend = (ObjectNode) found;
            JsonNode port = backend.path("servicePort");
            ObjectNode service = backend.putObject("service").set("name", backend.remove("serviceName"));
            service.putObject("port").set(port.isNumber() ? "number" : "name", port);
            backend.remove("servicePort");
        }
    }

    /** Go reads a null in a map of strings as an empty string. */
    private static void nullsToEmptyStrings(JsonNode strings) {
        if (strings instanceof ObjectNode map) {
            Lists.filter(map.propertyNames(), key -> map.path(key).isNull()).forEach(key -> map.put(key, ""));
        }
    }

    /** The server stores stringData under data, so only there can a key be compared or removed. */
    private static void foldStringData(ObjectNode secret) {
        nullsToEmptyStrings(secret.path("stringData"));
        if (secret.path("stringData") instanceof ObjectNode plain
                && plain.valueStream().allMatch(JsonNode::isString)
                && (!secret.hasNonNull("data") || secret.path("data").isObject())) {
            ObjectNode data = secret.withObjectProperty("data");
            plain.forEachEntry((key, value) -> data.put(
                    key, Base64.getEncoder().encodeToString(value.asString().getBytes(UTF_8))));
            secret.remove("stringData");
        }
    }
}
