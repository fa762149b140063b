package deploy.plan.fields;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.fields.FieldOwners.Role;
import deploy.util.Json;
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
 * table of cases is in docs/fields.md.
 */
final class ThreeWayMerge {
    /** Maps whose keys have nothing to do with each other, so that others' keys stay when the chart drops the map. */
    static final Set<String> OPEN_MAPS =
            Set.of("metadata", "labels", "annotations", "data", "binaryData", "nodeSelector");

    private static final JsonNode ABSENT = MissingNode.getInstance();

    /** One place in the object. The items of a list bear the list's name. */
    private record Field(
            String parent, String name, List<JsonNode> applied, JsonNode desired, JsonNode live, FieldOwners owners) {
        Field child(String key) {
            return new Field(
                    name,
                    key,
                    applied.stream().map(value -> value.path(key)).toList(),
                    desired.path(key),
                    live.path(key),
                    owners.field(key));
        }

        boolean chartChanged() {
            return applied.stream().anyMatch(value -> !Json.same(value, desired));
        }
    }

    private final String kind;
    private final boolean custom;

    private final boolean aggregated;

    private ThreeWayMerge(KubeObject desired) {
        ObjectId id = desired.id();
        this.aggregated = id.is("ClusterRole") && desired.json().hasNonNull("aggregationRule");
        this.kind = id.kind();
        // Helm has no schema for an APIService either, and treats it as a custom resource.
        this.custom = id.isCustom() || id.is("APIService");
    }

    /** The live object as it should be after the write. */
    static KubeObject of(List<JsonNode> applied, KubeObject desired, KubeObject live) {
        Field root = new Field("", "", applied, desired.json(), live.json(), FieldOwners.of(live));
        return new KubeObject(new ThreeWayMerge(desired).mergeMap(root), desired.source());
    }

    private JsonNode merge(Field field) {
        if (field.desired().isMissingNode() || field.desired().isNull()) {
            return undeclared(field);
        }
        if (field.desired().isObject() && field.live().isObject()) {
            return mergeMap(field);
        }
        return keysOfItems(field).<JsonNode>map(keys -> mergeList(field, keys)).orElseGet(() -> choose(field));
    }

    /** For a scalar, a list that is replaced as a whole, or anything that the live object lacks. */
    private JsonNode choose(Field field) {
        if (Json.same(field.desired(), field.live())) {
            return field.live();
        }
        if (field.chartChanged() || field.owners().include(Role.PERSON)) {
            return field.desired();
        }
        // An empty value that no field manager has replaced was filled in by the server.
        boolean leftToOthers = custom
                || (ServerSpelling.isEmpty(field.desired(), field.name())
                        && !field.live().isMissingNode()
                        && (isFilledByController(field) || !field.owners().include(Role.CONTROLLER)));
        boolean respelled =
                !field.owners().include(Role.CONTROLLER) || field.live().isMissingNode();
        return leftToOthers
                        || (respelled
                                && ServerSpelling.isStoredFormOf(
                                        field.desired(), field.live(), field.parent(), field.name()))
                ? field.live()
                : field.desired();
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
                : keysOfItems(field)
                        .<JsonNode>map(keys -> mergeList(field, keys))
                        .orElse(ABSENT);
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
    private Optional<ListKeys> keysOfItems(Field field) {
        if (!field.live().isArray()
                || field.desired().isObject()
                || (field.desired().isValueNode() && !field.desired().isNull())) {
            return Optional.empty();
        }
        if (field.parent().equals("metadata") && field.name().equals("finalizers")) {
            return Optional.of(ListKeys.BY_VALUE);
        }
        List<String> keys = custom ? field.owners().listKeys() : BuiltInSchema.mergeKeys(kind, field.name());
        return Optional.of(new ListKeys(keys))
                .filter(found ->
                        !keys.isEmpty() && found.identifyAll(field.desired()) && found.identifyAll(field.live()));
    }

    private ArrayNode mergeList(Field list, ListKeys keys) {
        List<Map<String, JsonNode>> applied =
                list.applied().stream().map(keys::index).toList();
        Map<String, JsonNode> live = keys.index(list.live());
        Map<String, JsonNode> desired = keys.index(list.desired());
        Map<String, JsonNode> declared = new LinkedHashMap<>();
        desired.forEach((key, item) -> {
            JsonNode liveItem = live.getOrDefault(key, ABSENT);
            List<JsonNode> appliedItems = applied.stream()
                    .map(items -> items.getOrDefault(key, ABSENT))
                    .toList();
            JsonNode merged = merge(new Field(
                    list.parent(),
                    list.name(),
                    appliedItems,
                    item,
                    liveItem,
                    list.owners().item(liveItem)));
            if (!merged.isMissingNode()) {
                declared.put(key, merged);
            }
        });
        Map<String, JsonNode> foreign = new LinkedHashMap<>(live);
        foreign.keySet()
                .removeIf(
                        key -> desired.containsKey(key) || applied.stream().anyMatch(items -> items.containsKey(key)));
        foreign.values()
                .removeIf(item -> item.isObject() && list.owners().item(item).areOnly(Role.HELM_APPLY));
        return ListKeys.interleave(declared, foreign, List.copyOf(live.keySet()));
    }
}
