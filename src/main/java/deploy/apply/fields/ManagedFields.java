package deploy.apply.fields;

import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The fieldsV1 trees of managedFields: "f:" is a field, "k:" a list item by its keys, "v:" a member of a set. */
public final class ManagedFields {
    private ManagedFields() {}

    public static List<JsonNode> entries(KubeObject live) {
        return live.items("/metadata/managedFields");
    }

    public static boolean isHelms(JsonNode entry) {
        return Json.text(entry, "/manager").equals(KubeClient.MANAGER)
                && Json.text(entry, "/subresource").isEmpty();
    }

    public static ObjectNode union(KubeObject live, Predicate<JsonNode> which) {
        ObjectNode union = Json.object();
        entries(live).stream().filter(which).forEach(entry -> add(union, entry.path("fieldsV1")));
        return union;
    }

    static void add(ObjectNode into, JsonNode fields) {
        fields.forEachEntry((key, child) -> add(into.withObjectProperty(key), child));
    }

    /** The set that owns all of a value, counting a list as one field. */
    static ObjectNode covering(JsonNode value) {
        ObjectNode fields = Json.object();
        if (value.isObject()) {
            fields.putObject(".");
            value.forEachEntry((key, child) -> fields.set("f:" + key, covering(child)));
        }
        return fields;
    }

    /** Which of these keys stands for a list's item. */
    static Optional<String> keyOf(JsonNode item, Collection<String> keys) {
        if (!item.isObject()) {
            return Optional.of("v:" + item);
        }
        return keys.stream()
                .filter(key -> key.startsWith("k:"))
                .filter(key -> Json.parse(key.substring(2)).properties().stream()
                        .allMatch(part -> Json.text(part.getValue(), "").equals(keyValue(item, part.getKey()))))
                .findFirst();
    }

    private static String keyValue(JsonNode item, String field) {
        return field.equals("protocol") && !item.has(field) ? "TCP" : Json.text(item.path(field), "");
    }

    /** The parts of `fields` that own something inside a map that `value` declares as {}. */
    static List<ObjectNode> emptiedBy(JsonNode value, JsonNode fields) {
        List<ObjectNode> emptied = new ArrayList<>();
        if (!(fields instanceof ObjectNode owned) || owned.isEmpty()) {
            return emptied;
        }
        if (value.isArray()) {
            value.forEach(item -> keyOf(item, owned.propertyNames())
                    .ifPresent(key -> emptied.addAll(emptiedBy(item, owned.path(key)))));
        } else if (!value.isEmpty()) {
            value.forEachEntry((name, child) -> emptied.addAll(emptiedBy(child, owned.path("f:" + name))));
        } else if (value.isObject() && owned.propertyNames().stream().anyMatch(key -> key.startsWith("f:"))) {
            emptied.add(owned);
        }
        return emptied;
    }

    /** The leaves of `fields` that `others` lacks, as readable paths. */
    public static List<String> missingFrom(JsonNode others, JsonNode fields, String path) {
        List<String> paths = new ArrayList<>();
        fields.forEachEntry((key, child) -> {
            if (!child.isEmpty()) {
                paths.addAll(missingFrom(others.path(key), child, path + step(key)));
            } else if (!key.equals(".") && !others.has(key)) {
                paths.add((path + step(key)).substring(1));
            }
        });
        return paths;
    }

    private static String step(String key) {
        if (!key.startsWith("k:")) {
            return key.startsWith("f:") ? "." + key.substring(2) : "[" + key.substring(Math.min(2, key.length())) + "]";
        }
        return Json.parse(key.substring(2))
                .valueStream()
                .map(value -> Json.text(value, ""))
                .collect(Collectors.joining(",", "[", "]"));
    }
}
