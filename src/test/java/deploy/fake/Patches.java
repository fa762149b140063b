package deploy.fake;

import deploy.util.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** JSON merge patch (RFC 7386) and JSON patch (RFC 6902). Neither changes its arguments. */
final class Patches {
    private Patches() {}

    static JsonNode merge(JsonNode target, JsonNode patch) {
        if (!patch.isObject()) {
            return patch.deepCopy();
        }
        ObjectNode result = target instanceof ObjectNode object ? object.deepCopy() : Json.object();
        patch.properties().forEach(field -> {
            if (field.getValue().isNull()) {
                result.remove(field.getKey());
            } else {
                result.set(field.getKey(), merge(result.path(field.getKey()), field.getValue()));
            }
        });
        return result;
    }

    static JsonNode apply(JsonNode target, JsonNode operations) {
        JsonNode result = target.deepCopy();
        for (JsonNode operation : operations) {
            String path = Json.text(operation, "/path");
            JsonNode value = operation.path("value");
            switch (Json.text(operation, "/op")) {
                case "add" -> add(result, path, value);
                case "remove" -> remove(result, path);
                case "replace" -> {
                    remove(result, path);
                    add(result, path, value);
                }
                case "test" -> require(result.at(path).equals(value));
                default -> throw new UnsupportedOperationException("JSON patch operation " + operation);
            }
        }
        return result;
    }

    private static void add(JsonNode root, String path, JsonNode value) {
        JsonNode parent = parent(root, path);
        require(parent.isContainer());
        if (parent instanceof ArrayNode array) {
            int index = last(path).equals("-") ? array.size() : Integer.parseInt(last(path));
            require(index <= array.size());
            array.insert(index, value.deepCopy());
        } else {
            ((ObjectNode) parent).set(last(path), value.deepCopy());
        }
    }

    private static void remove(JsonNode root, String path) {
        require(!root.at(path).isMissingNode());
        if (parent(root, path) instanceof ArrayNode array) {
            array.remove(Integer.parseInt(last(path)));
        } else {
            ((ObjectNode) parent(root, path)).remove(last(path));
        }
    }

    private static JsonNode parent(JsonNode root, String path) {
        return root.at(path.substring(0, path.lastIndexOf('/')));
    }

    private static String last(String path) {
        return path.substring(path.lastIndexOf('/') + 1).replace("~1", "/").replace("~0", "~");
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw StatusError.patchFailed();
        }
    }
}
