package deploy.kube;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Keeps one copy of each distinct fieldsV1. It is half of an object's memory, and seldom differs between two of its versions. */
final class FieldSets {
    private static final Map<JsonNode, WeakReference<JsonNode>> KNOWN =
            Collections.synchronizedMap(new WeakHashMap<>());

    private FieldSets() {}

    /** @param fresh has just been parsed, and nobody else has it yet */
    static KubeObject sharedIn(JsonNode fresh) {
        for (JsonNode entry : Json.items(fresh, "/metadata/managedFields")) {
            JsonNode fields = entry.path("fieldsV1");
            JsonNode known = fields.isObject()
                    ? KNOWN.computeIfAbsent(fields, WeakReference::new).get()
                    : null;
            if (known != null) {
                ((ObjectNode) entry).set("fieldsV1", known);
            }
        }
        return KubeObject.of(fresh);
    }
}
