package deploy.common;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** JSON trees, read by pointer. As in Kubernetes, a missing field is its zero value. */
public final class Json {
    private Json() {}

    /** Apart, so that building trees does not pay for the mapper's start-up. */
    private static final class Codec {
        static final JsonMapper MAPPER = new JsonMapper(JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(Integer.MAX_VALUE)
                        .build())
                .build());
    }

    public static JsonNode parse(byte[] json) {
        return Codec.MAPPER.readTree(json);
    }

    public static JsonNode parse(String json) {
        return Codec.MAPPER.readTree(json);
    }

    public static byte[] bytes(JsonNode node) {
        return Codec.MAPPER.writeValueAsBytes(node);
    }

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    /** The scalar at the pointer as text; empty for anything else. */
    public static String text(JsonNode node, String pointer) {
        JsonNode found = node.at(pointer);
        return found.isValueNode() && !found.isNull() ? found.asString() : "";
    }

    /** The whole number at the pointer, which may be written as a string. */
    public static long number(JsonNode node, String pointer, long absent) {
        JsonNode found = node.at(pointer);
        return found.isNumber() || found.isString() ? found.asLong(absent) : absent;
    }

    public static boolean flag(JsonNode node, String pointer) {
        return node.at(pointer).booleanValue(false);
    }

    public static List<JsonNode> items(JsonNode node, String pointer) {
        return node.at(pointer) instanceof ArrayNode array ? List.copyOf(array.values()) : List.of();
    }

    public static Map<String, String> strings(JsonNode node, String pointer) {
        Map<String, String> strings = new LinkedHashMap<>();
        node.at(pointer).properties().forEach(entry -> strings.put(entry.getKey(), text(entry.getValue(), "")));
        return strings;
    }
}
