package deploy.yaml;

import deploy.util.Json;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * A file that opens with a brace is tried as JSON first, as in Kubernetes' decoder. That admits what YAML does not:
 * {@code \/}, very long keys, and one object after another.
 */
final class YamlJson {
    private YamlJson() {}

    /** The JSON values in the text. Empty if the text is to be read as YAML. */
    static List<JsonNode> values(String text, YamlLocation place) {
        if (!text.stripLeading().startsWith("{")) {
            return List.of();
        }
        List<JsonNode> values = new ArrayList<>();
        try (JsonParser parser = parser(text)) {
            try {
                while (parser.nextToken() != null) {
                    values.add(value(parser, 1));
                }
                return values;
            } catch (JacksonException e) {
                if (values.size() > 1) {
                    throw at(parser, place).error("not valid JSON");
                }
                return List.of();
            } catch (InvalidYamlException e) {
                throw at(parser, place).error(String.valueOf(e.getMessage()));
            }
        }
    }

    private static JsonParser parser(String text) {
        StreamReadConstraints constraints = StreamReadConstraints.builder()
                .maxStringLength(YamlLimits.MAX_SIZE)
                .maxNameLength(YamlLimits.MAX_SIZE)
                .build();
        JsonFactory factory =
                JsonFactory.builder().streamReadConstraints(constraints).build();
        return factory.createParser(ObjectReadContext.empty(), text);
    }

    private static YamlLocation at(JsonParser parser, YamlLocation start) {
        return start.plusLines(parser.currentLocation().getLineNr() - 1);
    }

    private static JsonNode value(JsonParser parser, int depth) {
        return switch (parser.currentToken()) {
            case START_OBJECT -> object(parser, depth);
            case START_ARRAY -> array(parser, depth);
            case VALUE_NUMBER_INT -> YamlNumbers.applied(YamlNumbers.integer(parser.getBigIntegerValue()));
            case VALUE_NUMBER_FLOAT -> YamlNumbers.applied(parser.getDoubleValue());
            case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(parser.getBooleanValue());
            case VALUE_NULL -> NullNode.getInstance();
            default -> StringNode.valueOf(parser.getString());
        };
    }

    private static ObjectNode object(JsonParser parser, int depth) {
        YamlLimits.checkDepth(depth);
        ObjectNode object = Json.object();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String key = parser.currentName();
            parser.nextToken();
            object.set(key, value(parser, depth + 1));
        }
        return object;
    }

    private static ArrayNode array(JsonParser parser, int depth) {
        YamlLimits.checkDepth(depth);
        ArrayNode array = Json.array();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            array.add(value(parser, depth + 1));
        }
        return array;
    }
}
