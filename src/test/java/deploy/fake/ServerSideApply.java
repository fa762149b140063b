package deploy.fake;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Forced server-side apply, for maps and keyed lists. */
final class ServerSideApply {
    private ServerSideApply() {}

    static KubeObject apply(ObjectRegistry registry, ServedKind kind, KubeObject sent, String name, boolean dryRun) {
        KubeObject config = Admission.decode(sent);
        Optional<KubeObject> live = registry.find(kind, config.namespace(), config.name());
        KubeObject before = live.orElseGet(() -> KubeObject.of(Json.object()));
        boolean custom = config.id().isCustom();

        FieldManagers managers = new FieldManagers(before);
        Set<List<String>> own = managers.fieldsOf(new FieldManagers.Manager(name, "Apply", ""));
        Set<List<String>> dropped = new HashSet<>(own);
        Set<List<String>> declared = FieldPaths.of(config).keySet();
        Set<List<String>> parents =
                declared.stream().map(path -> path.subList(0, path.size() - 1)).collect(Collectors.toSet());
        dropped.removeAll(declared);
        own.clear();
        dropped.removeIf(managers::isOwned);

        KubeObject after = KubeObject.of(
                merge(without(before.json(), List.of(), dropped, custom), config.json(), List.of(), custom));
        managers.releaseChanged(before, after);
        // An apply owns values and list items, not the maps that hold them.
        declared.stream()
                .filter(path ->
                        !parents.contains(path) || path.get(path.size() - 1).startsWith("k:"))
                .forEach(own::add);
        KubeObject managed = managers.writeTo(after);
        return live.isPresent()
                ? registry.update(kind, managed, "", UnaryOperator.identity(), dryRun)
                : registry.create(kind, managed, UnaryOperator.identity(), dryRun);
    }

    private static JsonNode without(JsonNode node, List<String> path, Set<List<String>> dropped, boolean custom) {
        Map<String, JsonNode> members = FieldPaths.members(node, path, custom);
        if (members.isEmpty()) {
            return node;
        }
        Map<String, JsonNode> rest = new LinkedHashMap<>();
        members.forEach((name, member) -> {
            List<String> child = FieldPaths.child(path, name);
            JsonNode left = without(member, child, dropped, custom);
            boolean emptied = left.isEmpty() && !member.isEmpty();
            if (!emptied
                    && !(dropped.contains(child)
                            && (node.isArray()
                                    || FieldPaths.members(left, child, custom).isEmpty()))) {
                rest.put(name, left);
            }
        });
        return assemble(node, rest);
    }

    private static JsonNode merge(JsonNode live, JsonNode config, List<String> path, boolean custom) {
        Map<String, JsonNode> declared = FieldPaths.members(config, path, custom);
        Map<String, JsonNode> members = FieldPaths.members(live, path, custom);
        if (members.isEmpty() || (declared.isEmpty() && !(config.isContainer() && config.isEmpty()))) {
            return config;
        }
        declared.forEach((name, member) ->
                members.merge(name, member, (old, next) -> merge(old, next, FieldPaths.child(path, name), custom)));
        return assemble(live, members);
    }

    private static JsonNode assemble(JsonNode like, Map<String, JsonNode> members) {
        if (like.isArray()) {
            return Json.array().addAll(members.values());
        }
        ObjectNode object = Json.object();
        members.forEach((name, member) -> object.set(name.substring("f:".length()), member));
        return object;
    }
}
