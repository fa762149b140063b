package deploy.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JsonPointer;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** JSON trees, read by pointer. As in Kubernetes, a missing field is its zero value. */
public final class Json {
    private static final Pattern NOT_BARE_IN_YAML = Pattern.compile("[\\x7F-\\x9F\\u2028\\u2029\\uFEFF\\uFFFE\\uFFFF]");

    /** Compiling a pointer costs more than following it. Nearly all are constants, and the bound is for the rest. */
    private static final Map<String, JsonPointer> POINTERS = new ConcurrentHashMap<>();

    private static final int MOST_POINTERS = 2000;

    private Json() {}

    /** Holds the mapper in a class of its own, so that code that only builds trees does not wait for it to load. */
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

    /** Closes the stream. */
    public static void write(JsonNode node, OutputStream out) {
        Codec.MAPPER.writeValue(out, node);
    }

    /** JSON that is also YAML with the same meaning: YAML refuses or folds some characters that JSON leaves bare. */
    public static byte[] bytesForYamlReader(JsonNode node) {
        Matcher bare = NOT_BARE_IN_YAML.matcher(Codec.MAPPER.writeValueAsString(node));
        String escaped = bare.replaceAll(
                match -> "\\\\u%04x".formatted((int) match.group().charAt(0)));
        return escaped.getBytes(UTF_8);
    }

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    public static JsonNode at(JsonNode node, String pointer) {
        JsonPointer compiled = POINTERS.get(pointer);
        if (compiled == null) {
            compiled = JsonPointer.compile(pointer);
            if (POINTERS.size() < MOST_POINTERS) {
                POINTERS.put(pointer, compiled);
            }
        }
        return node.at(compiled);
    }

    /** Saves memory: each part of a fresh tree that the other has too is replaced by the other's. Neither may be changed afterwards. */
    public static void shareEqualParts(JsonNode fresh, JsonNode other) {
        if (fresh instanceof ObjectNode map) {
            map.properties().forEach(field -> field.setValue(shared(field.getValue(), other.path(field.getKey()))));
        } else if (fresh instanceof ArrayNode list) {
            for (int i = 0; i < list.size(); i++) {
                list.set(i, shared(list.path(i), other.path(i)));
            }
        }
    }

    private static JsonNode shared(JsonNode fresh, JsonNode other) {
        if (fresh.equals(other)) {
            return other;
        }
        shareEqualParts(fresh, other);
        return fresh;
    }

    /** The scalar at the pointer as text; empty for anything else. */
    public static String text(JsonNode node, String pointer) {
        JsonNode found = at(node, pointer);
        return found.isValueNode() && !found.isNull() ? found.asString() : "";
    }

    /** The whole number at the pointer, which may be written as a string. */
    public static long number(JsonNode node, String pointer, long absent) {
        JsonNode found = at(node, pointer);
        return found.isNumber() || found.isString() ? found.asLong(absent) : absent;
    }

    public static boolean flag(JsonNode node, String pointer) {
        return at(node, pointer).booleanValue(false);
    }

    /** The RFC 3339 time at the pointer; empty for anything else. */
    public static Optional<Instant> time(JsonNode node, String pointer) {
        String text = text(node, pointer);
        try {
            return text.isEmpty() ? Optional.empty() : Optional.of(Instant.parse(text));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** Whether the trees are equal, counting 1 and 1.0 as the same number. */
    public static boolean same(JsonNode one, JsonNode other) {
        return one.equals((a, b) -> sameScalar(a, b) ? 0 : 1, other);
    }

    private static boolean sameScalar(JsonNode a, JsonNode b) {
        return (a.isNumber() && b.isNumber()) ? a.decimalValue().compareTo(b.decimalValue()) == 0 : a.equals(b);
    }

    /** Whether every field and list item of `part` is in `whole`. An empty value in `part` matches anything. */
    public static boolean contains(JsonNode whole, JsonNode part) {
        if (part.isObject()) {
            return part.properties().stream().allMatch(field -> contains(whole.path(field.getKey()), field.getValue()));
        }
        if (part.isArray()) {
            return part.valueStream().allMatch(item -> whole.valueStream().anyMatch(other -> contains(other, item)));
        }
        String value = text(part, "");
        return value.equals(text(whole, ""))
                || value.isEmpty()
                || (whole.isMissingNode() && (value.equals("false") || value.equals("0")));
    }

    public static List<JsonNode> items(JsonNode node, String pointer) {
        return at(node, pointer) instanceof ArrayNode array ? List.copyOf(array.values()) : List.of();
    }

    /** The text of one field in each item of a list. */
    public static List<String> texts(JsonNode node, String list, String field) {
        return Lists.map(items(node, list), item -> text(item, field));
    }

    /** The first item of the list that has this text at the pointer; a missing node if there is none. */
    public static JsonNode itemWith(JsonNode list, String pointer, String text) {
        return Lists.first(items(list, ""), item -> text(item, pointer).equals(text))
                .orElse(MissingNode.getInstance());
    }

    public static Map<String, String> strings(JsonNode node, String pointer) {
        Map<String, String> strings = new LinkedHashMap<>();
        at(node, pointer).properties().forEach(entry -> strings.put(entry.getKey(), text(entry.getValue(), "")));
        return strings;
    }
}
