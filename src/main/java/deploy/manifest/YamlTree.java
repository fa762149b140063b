package deploy.manifest;

import deploy.common.DeployException;
import deploy.common.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Builds one document's tree from parser events. */
final class YamlTree {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private final Map<String, JsonNode> anchors = new HashMap<>();
    private final Parser parser;

    private YamlTree(String text) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        parser = new ParserImpl(new StreamReader(text), options);
    }

    static JsonNode read(String text, String source) {
        try {
            YamlTree tree = new YamlTree(text);
            tree.parser.getEvent();
            return tree.parser.getEvent().is(Event.ID.StreamEnd) ? NODES.nullNode() : tree.node();
        } catch (YAMLException e) {
            throw new DeployException(source + ": not valid YAML");
        }
    }

    private JsonNode node() {
        NodeEvent event = (NodeEvent) parser.getEvent();
        if (event instanceof AliasEvent) {
            JsonNode target = anchors.get(event.getAnchor());
            if (target == null) {
                throw new YAMLException("unknown anchor");
            }
            return target.deepCopy();
        }
        JsonNode node = event instanceof ScalarEvent scalar
                ? scalar(scalar)
                : event.is(Event.ID.MappingStart) ? mapping() : sequence();
        if (event.getAnchor() != null) {
            anchors.put(event.getAnchor(), node);
        }
        return node;
    }

    private JsonNode sequence() {
        ArrayNode array = Json.array();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            array.add(node());
        }
        parser.getEvent();
        return array;
    }

    private JsonNode mapping() {
        ObjectNode object = Json.object();
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            String key = Json.text(node(), "");
            JsonNode value = node();
            if (key.equals("<<") && value instanceof ObjectNode merged) {
                object.setAll(merged);
            } else {
                object.set(key, value);
            }
        }
        parser.getEvent();
        return object;
    }

    private static JsonNode scalar(ScalarEvent event) {
        String text = event.getValue();
        if (!event.isPlain() || event.getTag() != null) {
            return NODES.stringNode(text);
        }
        if (List.of("", "~", "null", "Null", "NULL").contains(text)) {
            return NODES.nullNode();
        }
        if (text.matches("[yY]|[yY]es|YES|[oO]n|ON|[tT]rue|TRUE")) {
            return NODES.booleanNode(true);
        }
        if (text.matches("[nN]o?|NO|[oO]ff|OFF|[fF]alse|FALSE")) {
            return NODES.booleanNode(false);
        }
        if (text.matches("-?0[0-7]{1,9}")) {
            return NODES.numberNode(Integer.parseInt(text, 8));
        }
        return text.matches("-?(0|[1-9][0-9]{0,17})(\\.[0-9]+)?") ? Json.parse(text) : NODES.stringNode(text);
    }
}
