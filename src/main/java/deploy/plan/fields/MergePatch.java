package deploy.plan.fields;

import deploy.util.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** JSON merge patches (RFC 7386). */
public final class MergePatch {
    private MergePatch() {}

    /** Empty if the two are the same. */
    public static ObjectNode between(JsonNode from, JsonNode to) {
        ObjectNode patch = Json.object();
        from.propertyNames().stream().filter(key -> !to.has(key)).forEach(patch::putNull);
        to.forEachEntry((key, value) -> {
            JsonNode old = from.path(key);
            if (!old.equals(value)) {
                patch.set(key, old.isObject() && value.isObject() ? between(old, value) : value);
            }
        });
        return patch;
    }
}
