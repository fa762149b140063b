package deploy.fake;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** An object's managedFields. The manager that changes a field takes it from all others. */
final class FieldManagers {
    record Manager(String name, String operation, String subresource) {}

    private final Map<Manager, Set<List<String>>> owned = new LinkedHashMap<>();
    private final Map<Manager, String> times = new HashMap<>();

    FieldManagers(KubeObject object) {
        for (JsonNode entry : object.items("/metadata/managedFields")) {
            Manager manager = new Manager(
                    Json.text(entry, "/manager"), Json.text(entry, "/operation"), Json.text(entry, "/subresource"));
            fieldsOf(manager).addAll(FieldPaths.fromFieldsV1(entry.path("fieldsV1"), List.of()));
            times.put(manager, Json.text(entry, "/time"));
        }
    }

    /** For a create, replace or patch. A request that brings managedFields of its own replaces the stored ones. */
    static KubeObject afterUpdate(KubeObject before, KubeObject after, String name, String subresource) {
        FieldManagers managers =
                new FieldManagers(after.items("/metadata/managedFields").isEmpty() ? before : after);
        Manager manager = new Manager(name, "Update", subresource);
        Set<List<String>> changed = managers.releaseChanged(before, after);
        if (!changed.isEmpty()) {
            managers.fieldsOf(manager).addAll(changed);
            managers.times.put(manager, ObjectStore.now());
        }
        return managers.writeTo(after);
    }

    /** The manager's own set, which the caller may change. */
    Set<List<String>> fieldsOf(Manager manager) {
        times.putIfAbsent(manager, ObjectStore.now());
        return owned.computeIfAbsent(manager, key -> new LinkedHashSet<>());
    }

    boolean isOwned(List<String> path) {
        return owned.values().stream().anyMatch(paths -> paths.contains(path));
    }

    /** Takes changed and removed fields from their managers. Returns the changed ones. */
    Set<List<String>> releaseChanged(KubeObject before, KubeObject after) {
        Map<List<String>, JsonNode> old = FieldPaths.of(before);
        Map<List<String>, JsonNode> next = FieldPaths.of(after);
        Set<List<String>> changed = new LinkedHashSet<>(next.keySet());
        changed.removeIf(path -> next.get(path).equals(old.get(path)));
        owned.values().forEach(paths -> paths.removeIf(path -> changed.contains(path) || !next.containsKey(path)));
        return changed;
    }

    KubeObject writeTo(KubeObject object) {
        ArrayNode entries = Json.array();
        owned.values().removeIf(Set::isEmpty);
        owned.forEach((manager, paths) -> {
            ObjectNode entry = entries.addObject()
                    .put("manager", manager.name())
                    .put("operation", manager.operation())
                    .put("apiVersion", object.apiVersion())
                    .put("time", times.get(manager))
                    .put("fieldsType", "FieldsV1")
                    .set("fieldsV1", FieldPaths.toFieldsV1(paths));
            if (!manager.subresource().isEmpty()) {
                entry.put("subresource", manager.subresource());
            }
        });
        return object.edit(json -> json.withObjectProperty("metadata").set("managedFields", entries));
    }
}
