package deploy.apply.fields;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * List items that share a key, which an apply refuses, and that are both in use: one port under two names, or one address
 * with two sets of host names. Keeping the last would cut off a Service that targets the first by name.
 */
final class DuplicateListKeys {
    private DuplicateListKeys() {}

    static boolean areIn(KubeObject object) {
        JsonNode pod = object.podSpec();
        boolean ports = Stream.of("/containers", "/initContainers")
                .flatMap(list -> Json.items(pod, list).stream())
                .anyMatch(container ->
                        differUnderOneKey(Json.items(container, "/ports"), DuplicateListKeys::portKey, "name"));
        boolean aliases =
                differUnderOneKey(Json.items(pod, "/hostAliases"), alias -> Json.text(alias, "/ip"), "hostnames");
        return !object.id().isCustom() && (ports || aliases);
    }

    private static String portKey(JsonNode port) {
        String protocol = Json.text(port, "/protocol");
        return Json.text(port, "/containerPort") + (protocol.isEmpty() ? "TCP" : protocol);
    }

    private static boolean differUnderOneKey(List<JsonNode> items, Function<JsonNode, String> key, String field) {
        long keys = items.stream().map(key).distinct().count();
        long meanings = items.stream()
                .map(item -> List.of(key.apply(item), item.path(field)))
                .distinct()
                .count();
        return meanings > keys;
    }
}
