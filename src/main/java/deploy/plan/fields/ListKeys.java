package deploy.plan.fields;

import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** The fields that tell a list's items apart. */
record ListKeys(List<String> fields) {
    static final ListKeys BY_VALUE = new ListKeys(List.of());

    boolean identifyAll(JsonNode list) {
        return list.valueStream().noneMatch(item -> parts(item).contains(""));
    }

    /** The items by key, in order. Charts repeat keys, as in a variable that is set twice, so each repetition is an item of its own. */
    Map<String, JsonNode> index(JsonNode list) {
        Map<String, Integer> repetitions = new HashMap<>();
        Map<String, JsonNode> items = new LinkedHashMap<>();
        for (JsonNode item : Json.items(list, "")) {
            String key = (fields.isEmpty() ? item : parts(item)).toString();
            items.put(key + repetitions.merge(key, 1, Integer::sum), item);
        }
        return items;
    }

    private List<String> parts(JsonNode item) {
        return Lists.map(fields, field -> {
            String value = Json.text(item.path(field), "");
            return value.isEmpty() && field.equals("protocol") ? "TCP" : value;
        });
    }

    /** Orders items as a strategic merge patch does: a foreign item stays ahead of a declared one that it was ahead of. */
    static ArrayNode interleave(Map<String, JsonNode> declared, Map<String, JsonNode> foreign, List<String> liveOrder) {
        ArrayNode merged = Json.array();
        Deque<Map.Entry<String, JsonNode>> waiting = new ArrayDeque<>(foreign.entrySet());
        declared.forEach((key, item) -> {
            while (!waiting.isEmpty() && liveOrder.indexOf(waiting.element().getKey()) < liveOrder.indexOf(key)) {
                merged.add(waiting.remove().getValue());
            }
            merged.add(item);
        });
        waiting.forEach(entry -> merged.add(entry.getValue()));
        return merged;
    }
}
