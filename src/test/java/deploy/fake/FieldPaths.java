package deploy.fake;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An object's fields as managedFields names them: f:name for a key, k:{...} for an item of a keyed list. */
final class FieldPaths {
    private static final Set<String> KEYED_BY_NAME =
            Set.of("f:containers", "f:initContainers", "f:env", "f:volumes", "f:imagePullSecrets", "f:webhooks");
    private static final Set<String> ATOMIC_MAPS = Set.of("f:selector", "f:nodeSelector", "f:roleRef");
    private static final Set<String> MANAGED_METADATA =
            Set.of("labels", "annotations", "finalizers", "ownerReferences");

    private FieldPaths() {}

    /** Every field that can have a manager. A map or keyed list stands as an empty map, beside its members. */
    static Map<List<String>, JsonNode> of(KubeObject object) {
        ObjectNode json = object.json().deepCopy();
        json.remove(List.of("apiVersion", "kind"));
        json.withObjectProperty("metadata").retain(MANAGED_METADATA);
        Map<List<String>, JsonNode> fields = new LinkedHashMap<>();
        collect(json, List.of(), object.id().isCustom(), fields);
        fields.remove(List.of());
        fields.remove(List.of("f:metadata"));
        return fields;
    }

    private static void collect(JsonNode node, List<String> path, boolean custom, Map<List<String>, JsonNode> fields) {
        Map<String, JsonNode> members = members(node, path, custom);
        fields.put(path, members.isEmpty() ? node : Json.object());
        members.forEach((name, member) -> collect(member, child(path, name), custom, fields));
    }

    /** Empty for a value that is owned as a whole. A custom resource's lists are, as under a schema without list types. */
    static Map<String, JsonNode> members(JsonNode node, List<String> path, boolean custom) {
        String field = path.isEmpty() ? "" : path.get(path.size() - 1);
        Map<String, JsonNode> members = new LinkedHashMap<>();
        if (node.isObject() && (custom || !ATOMIC_MAPS.contains(field))) {
            node.properties().forEach(entry -> members.put("f:" + entry.getKey(), entry.getValue()));
        } else if (node.isArray() && (!custom || path.get(0).equals("f:metadata"))) {
            node.forEach(item -> key(field, item).ifPresent(key -> members.put(key, item)));
        }
        return members;
    }

    private static Optional<String> key(String list, JsonNode item) {
        if (list.equals("f:finalizers")) {
            return Optional.of("v:" + item);
        }
        String field = switch (list) {
            case "f:ports" -> item.has("containerPort") ? "containerPort" : "port";
            case "f:volumeMounts" -> "mountPath";
            case "f:ownerReferences" -> "uid";
            case "f:conditions" -> "type";
            default -> KEYED_BY_NAME.contains(list) ? "name" : "";
        };
        if (!item.has(field)) {
            return Optional.empty();
        }
        ObjectNode key = Json.object().set(field, item.get(field));
        return Optional.of("k:"
                + (list.equals("f:ports")
                        ? key.put("protocol", item.path("protocol").asString("TCP"))
                        : key));
    }

    static List<String> child(List<String> path, String name) {
        return Stream.concat(path.stream(), Stream.of(name)).toList();
    }

    static ObjectNode toFieldsV1(Set<List<String>> paths) {
        ObjectNode root = Json.object();
        Map<List<String>, ObjectNode> nodes = new HashMap<>();
        for (List<String> path : paths) {
            ObjectNode node = root;
            for (String name : path) {
                node = node.withObjectProperty(name);
            }
            nodes.put(path, node);
        }
        nodes.values().stream().filter(node -> !node.isEmpty()).forEach(node -> node.putObject("."));
        return root;
    }

    static Set<List<String>> fromFieldsV1(JsonNode node, List<String> path) {
        Set<List<String>> paths = new LinkedHashSet<>();
        if (node.isEmpty() && !path.isEmpty()) {
            paths.add(path);
        }
        node.properties()
                .forEach(entry -> paths.addAll(fromFieldsV1(
                        entry.getValue(), entry.getKey().equals(".") ? path : child(path, entry.getKey()))));
        return paths;
    }
}
