package deploy.apply.fields;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What an apply will give once its handover is done. A dry run cannot chain the two requests, so the merge is worked out
 * here, and the server only defaults and validates the result.
 */
final class LocalMerge {
    /** The fields below one node that we own, and those that others own. */
    private record Owners(JsonNode ours, JsonNode theirs) {
        Owners at(String key) {
            return new Owners(ours.path(key), theirs.path(key));
        }

        List<String> keys(String prefix) {
            return Stream.concat(ours.propertyNames().stream(), theirs.propertyNames().stream())
                    .filter(key -> key.startsWith(prefix))
                    .distinct()
                    .toList();
        }
    }

    private LocalMerge() {}

    /**
     * A JSON patch from the live object to the merged one. It names only what differs, and so leaves the resourceVersion
     * to the server: many kinds refuse a write without one, and the one that was read may be stale.
     */
    static ArrayNode patch(ManagedFieldsUpgrade handover, KubeObject desired) {
        KubeObject live = handover.live();
        Owners owners =
                new Owners(handover.fields(), ManagedFields.union(live, entry -> !ManagedFields.isHelms(entry)));
        JsonNode merged = merge(live.json(), desired.json(), owners);
        ArrayNode operations = Json.array();
        addDifferences(operations, JsonPointer.empty(), live.json(), merged);
        addDifferences(operations, JsonPointer.compile("/metadata"), live.at("/metadata"), merged.path("metadata"));
        return operations;
    }

    private static void addDifferences(ArrayNode operations, JsonPointer parent, JsonNode live, JsonNode merged) {
        Set<String> keys = new LinkedHashSet<>(live.propertyNames());
        keys.addAll(merged.propertyNames());
        keys.removeAll(Set.of("metadata", "status"));
        keys.removeIf(key -> live.path(key).equals(merged.path(key)));
        for (String key : keys) {
            ObjectNode operation = operations
                    .addObject()
                    .put("op", merged.has(key) ? "add" : "remove")
                    .put("path", parent.appendProperty(key).toString());
            merged.optional(key).ifPresent(value -> operation.set("value", value));
        }
    }

    private static JsonNode merge(JsonNode live, JsonNode desired, Owners owners) {
        if (live instanceof ObjectNode object && desired.isObject() && !isAtomic(owners)) {
            ObjectNode merged = Json.object();
            object.forEachEntry((key, value) -> {
                JsonNode rest = desired.has(key) ? value : withoutOurs(value, owners.at("f:" + key));
                if (!rest.isMissingNode()) {
                    merged.set(key, rest);
                }
            });
            desired.forEachEntry((key, value) -> merged.set(key, merge(live.path(key), value, owners.at("f:" + key))));
            return merged;
        }
        boolean byItem = !owners.keys("k:").isEmpty() || !owners.keys("v:").isEmpty();
        return live.isArray() && desired.isArray() && byItem ? mergeItems(live, desired, owners) : desired;
    }

    private static JsonNode mergeItems(JsonNode live, JsonNode desired, Owners owners) {
        ArrayNode merged = Json.array();
        for (JsonNode item : desired) {
            Optional<String> key = keyOf(item, owners);
            JsonNode old = live.valueStream()
                    .filter(other -> key.isPresent() && keyOf(other, owners).equals(key))
                    .findFirst()
                    .orElse(MissingNode.getInstance());
            merged.add(merge(old, item, owners.at(key.orElse(""))));
        }
        for (JsonNode item : live) {
            Optional<String> key = keyOf(item, owners);
            boolean declared = desired.valueStream()
                    .anyMatch(other -> other.equals(item)
                            || (key.isPresent() && keyOf(other, owners).equals(key)));
            JsonNode rest = declared ? MissingNode.getInstance() : withoutOurs(item, owners.at(key.orElse("")));
            if (!rest.isMissingNode()) {
                merged.add(rest);
            }
        }
        return merged;
    }

    /** What stays of a value that the chart no longer sets; a missing node if nothing does. */
    private static JsonNode withoutOurs(JsonNode value, Owners owners) {
        if (owners.ours().isMissingNode()) {
            return value;
        }
        if (owners.theirs().isMissingNode()) {
            // With the defaults inside it, which nobody owns.
            return MissingNode.getInstance();
        }
        if (owners.ours().isEmpty() || !value.isContainer()) {
            return value;
        }
        JsonNode rest = merge(value, value.isArray() ? Json.array() : Json.object(), owners);
        return rest.isEmpty() ? MissingNode.getInstance() : rest;
    }

    /** A map that is owned as a whole, such as a selector, is replaced as a whole. */
    private static boolean isAtomic(Owners owners) {
        return owners.ours().isObject()
                && owners.ours().isEmpty()
                && owners.theirs().isEmpty();
    }

    private static Optional<String> keyOf(JsonNode item, Owners owners) {
        return ManagedFields.keyOf(item, owners.keys("k:"));
    }
}
