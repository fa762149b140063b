package deploy.plan.fields;

import deploy.model.KubeObject;
import deploy.plan.fields.FieldOwners.Role;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Decides each field of an object from what the release last applied, what it declares now, and the live object. The
 * table of cases is in docs/reference/fields.md.
 *
 * @param leavesEdits whether a field that the chart has not changed stays as the cluster has it, unless kubectl wrote it
 */
record ThreeWayMerge(String kind, boolean custom, boolean aggregated, boolean leavesEdits) {
    /** Maps whose keys have nothing to do with each other, so that others' keys stay when the chart drops the map. */
    static final Set<String> OPEN_MAPS =
            Set.of("metadata", "labels", "annotations", "data", "binaryData", "nodeSelector");

    private static final JsonNode ABSENT = MissingNode.getInstance();

    /** One place in the object. The items of a list bear the list's name. */
    private record Field(
            String parent, String name, List<JsonNode> applied, JsonNode desired, JsonNode live, FieldOwners owners) {
        Field child(String key) {
            List<JsonNode> earlier = Lists.map(applied, value -> value.path(key));
            return new Field(name, key, earlier, desired.path(key), live.path(key), owners.field(key));
        }

        boolean chartChanged() {
            return applied.stream().anyMatch(value -> !Json.same(value, desired));
        }
    }

    /**
     * The live object as it should be after the write.
     *
     * @param restoresAll whether a custom resource gets every declared field back, as a built-in kind does
     */
    static KubeObject of(List<JsonNode> applied, KubeObject desired, KubeObject live, boolean restoresAll) {
        Field root = new Field("", "", applied, desired.json(), live.json(), FieldOwners.of(live));
        // Helm has no schema for an APIService either, and treats it as a custom resource.
        boolean custom = desired.id().isCustom() || desired.is("APIService");
        boolean aggregated = desired.is("ClusterRole") && desired.json().hasNonNull("aggregationRule");
        return new KubeObject(
                new ThreeWayMerge(desired.kind(), custom, aggregated, custom && !restoresAll).mergeMap(root),
                desired.source());
    }

    private JsonNode merge(Field field) {
        if (field.desired().isMissingNode() || field.desired().isNull()) {
            return undeclared(field);
        }
        if (field.desired().isObject() && field.live().isObject()) {
            return mergeMap(field);
        }
        return mergeItems(field).orElseGet(() -> choose(field));
    }

    /** Decides a scalar, a list that is replaced as a whole, or anything that the live object lacks. */
    private JsonNode choose(Field field) {
        if (Json.same(field.desired(), field.live())) {
            return field.live();
        }
        if (field.chartChanged() || field.owners().include(Role.PERSON)) {
            return field.desired();
        }
        boolean absent = field.live().isMissingNode();
        boolean byController = field.owners().include(Role.CONTROLLER);
        // An empty value that no field manager has replaced was filled in by the server.
        boolean filledIn = !absent
                && ServerSpelling.isEmpty(field.desired(), field.name())
                && (isFilledByController(field) || !byController);
        boolean respelled = (absent || !byController)
                && ServerSpelling.isStoredFormOf(field.desired(), field.live(), field.parent(), field.name());
        return leavesEdits || filledIn || respelled ? field.live() : field.desired();
    }

    private boolean isFilledByController(Field field) {
        return field.name().equals("caBundle") || (aggregated && field.name().equals("rules"));
    }

    /** A declared null asks for the field to be absent. */
    private JsonNode undeclared(Field field) {
        boolean withdrawn = field.chartChanged()
                || (field.desired().isNull() && field.owners().include(Role.PERSON));
        if (!withdrawn || field.live().isMissingNode() || field.live().isNull()) {
            return field.live();
        }
        JsonNode rest = field.live().isObject() && OPEN_MAPS.contains(field.name())
                ? mergeMap(field)
                : mergeItems(field).orElse(ABSENT);
        return rest.isEmpty() && !rest.equals(field.live()) ? ABSENT : rest;
    }

    private ObjectNode mergeMap(Field field) {
        Set<String> keys = new LinkedHashSet<>(field.desired().propertyNames());
        field.applied().forEach(value -> keys.addAll(value.propertyNames()));
        ObjectNode merged = Json.object().setAll((ObjectNode) field.live());
        for (String key : keys) {
            JsonNode value = merge(field.child(key));
            if (value.isMissingNode()) {
                merged.remove(key);
            } else {
                merged.set(key, value);
            }
        }
        if (!custom && !OPEN_MAPS.contains(field.name())) {
            BuiltInSchema.dropConflicting(kind, field.name(), field.desired(), field.live(), merged);
        }
        return merged;
    }

    /** Empty unless this is a list that is merged item by item. */
    private Optional<JsonNode> mergeItems(Field field) {
        if (!field.live().isArray()
                || field.desired().isObject()
                || (field.desired().isValueNode() && !field.desired().isNull())) {
            return Optional.empty();
        }
        if (field.parent().equals("metadata") && field.name().equals("finalizers")) {
            return Optional.of(mergeList(field, ListKeys.BY_VALUE));
        }
        ListKeys keys = new ListKeys(custom ? field.owners().listKeys() : BuiltInSchema.mergeKeys(kind, field.name()));
        boolean keyed = !keys.fields().isEmpty() && keys.identifyAll(field.desired()) && keys.identifyAll(field.live());
        return keyed ? Optional.of(mergeList(field, keys)) : Optional.empty();
    }

    private ArrayNode mergeList(Field list, ListKeys keys) {
        List<Map<String, JsonNode>> applied = Lists.map(list.applied(), keys::index);
        Map<String, JsonNode> live = keys.index(list.live());
        Map<String, JsonNode> desired = keys.index(list.desired());
        Map<String, JsonNode> declared = new LinkedHashMap<>();
        desired.forEach((key, item) -> {
            JsonNode liveItem = live.getOrDefault(key, ABSENT);
            List<JsonNode> appliedItems = Lists.map(applied, items -> items.getOrDefault(key, ABSENT));
            FieldOwners owners = list.owners().item(liveItem);
            JsonNode merged = merge(new Field(list.parent(), list.name(), appliedItems, item, liveItem, owners));
            if (!merged.isMissingNode()) {
                declared.put(key, merged);
            }
        });
        Map<String, JsonNode> foreign = new LinkedHashMap<>(live);
        foreign.keySet().removeAll(desired.keySet());
        applied.forEach(items -> foreign.keySet().removeAll(items.keySet()));
        foreign.values()
                .removeIf(item -> item.isObject() && list.owners().item(item).areOnly(Role.HELM_APPLY));
        return ListKeys.interleave(declared, foreign, List.copyOf(live.keySet()));
    }

    /** The fields that tell a list's items apart. */
    private record ListKeys(List<String> fields) {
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
        static ArrayNode interleave(
                Map<String, JsonNode> declared, Map<String, JsonNode> foreign, List<String> liveOrder) {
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
}
