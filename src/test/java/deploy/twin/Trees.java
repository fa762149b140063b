package deploy.twin;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.Json;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The form in which objects are built, edited and compared: keyed lists are maps by name, so that a JSON pointer names
 * any field, and a Secret's data is plain text in stringData.
 */
final class Trees {
    static final Set<String> KEYED_LISTS = Set.of("containers", "env", "ports");

    /** What the server and the built-in controllers assign, and so differs between two namespaces. */
    private static final List<String> ASSIGNED = List.of(
            "/status",
            "/metadata/namespace",
            "/metadata/uid",
            "/metadata/resourceVersion",
            "/metadata/generation",
            "/metadata/creationTimestamp",
            "/metadata/managedFields",
            "/metadata/annotations/deployment.kubernetes.io~1revision",
            "/metadata/annotations/deprecated.daemonset.template.generation",
            "/spec/clusterIP",
            "/spec/clusterIPs");

    private static final List<String> ASSIGNED_TO_JOBS =
            List.of("/spec/selector", "/spec/template/metadata", "/metadata/labels");

    private Trees() {}

    /** Such as {@code configmap/settings}. */
    static String id(JsonNode object) {
        return Json.text(object, "/kind").toLowerCase(Locale.ROOT) + "/" + Json.text(object, "/metadata/name");
    }

    static ObjectNode fromApi(JsonNode object) {
        ObjectNode tree = (ObjectNode) keyed(object);
        if (id(tree).startsWith("secret/")) {
            Json.strings(tree, "/data")
                    .forEach((key, value) -> tree.withObject("/stringData")
                            .put(key, new String(Base64.getDecoder().decode(value), UTF_8)));
            tree.remove("data");
        }
        return tree;
    }

    static ObjectNode withoutAssignedFields(ObjectNode object) {
        ASSIGNED.forEach(pointer -> remove(object, pointer));
        if (id(object).startsWith("job/")) {
            ASSIGNED_TO_JOBS.forEach(pointer -> remove(object, pointer));
        }
        return object;
    }

    static JsonNode toApi(JsonNode tree) {
        if (!tree.isObject()) {
            return tree;
        }
        ObjectNode object = Json.object();
        tree.forEachEntry((key, child) -> {
            if (KEYED_LISTS.contains(key)) {
                ArrayNode items = object.putArray(key);
                child.forEachEntry((name, item) -> items.add(((ObjectNode) toApi(item)).put("name", name)));
            } else {
                object.set(key, toApi(child));
            }
        });
        return object;
    }

    static void set(ObjectNode tree, String pointer, JsonNode value) {
        JsonPointer path = JsonPointer.compile(pointer);
        tree.withObject(path.head()).set(path.last().getMatchingProperty(), value);
    }

    static void remove(ObjectNode tree, String pointer) {
        JsonPointer path = JsonPointer.compile(pointer);
        if (tree.at(path.head()) instanceof ObjectNode parent) {
            parent.remove(path.last().getMatchingProperty());
        }
    }

    private static JsonNode keyed(JsonNode node) {
        if (!node.isObject()) {
            return node;
        }
        ObjectNode tree = Json.object();
        node.forEachEntry((key, child) -> {
            if (KEYED_LISTS.contains(key)) {
                ObjectNode items = tree.putObject(key);
                child.forEach(item -> items.set(Json.text(item, "/name"), keyed(item)));
            } else {
                tree.set(key, keyed(child));
            }
        });
        return tree;
    }
}
