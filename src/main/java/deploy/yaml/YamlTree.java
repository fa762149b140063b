package deploy.yaml;

import deploy.util.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds one document's tree from parser events, expanding aliases and merges as go-yaml does. */
final class YamlTree {
    private final Map<String, Anchor> anchors = new HashMap<>();
    private final YamlStreamReader text;
    private final YamlLocation start;
    private final YamlLimits limits;
    private final Parser parser;
    private int line;
    private int depth;
    private boolean inFlow;

    /** The node is null while the anchored value is still being read. */
    private static final class Anchor {
        @Nullable
        JsonNode node;
    }

    private YamlTree(String text, YamlLocation start, YamlLimits limits) {
        this.text = new YamlStreamReader(text);
        this.start = start;
        this.limits = limits;
        this.parser = new ParserImpl(this.text, new LoaderOptions());
    }

    /** Like Helm, ignores what follows {@code ...} or is indented less than the first line. */
    static JsonNode firstDocument(String text, YamlLocation start, YamlLimits limits) {
        YamlTree tree = new YamlTree(text, start, limits);
        return tree.read(tree::document);
    }

    static JsonNode onlyDocument(String text, YamlLocation start, YamlLimits limits) {
        YamlTree tree = new YamlTree(text, start, limits);
        return tree.read(tree::loneDocument);
    }

    private JsonNode read(Supplier<JsonNode> content) {
        try {
            text.checkPrintable();
        } catch (InvalidYamlException e) {
            throw start.plusLines(text.getLine()).error(String.valueOf(e.getMessage()));
        }
        try {
            parser.getEvent();
            return content.get();
        } catch (InvalidYamlException e) {
            throw start.plusLines(line).error(String.valueOf(e.getMessage()));
        } catch (MarkedYAMLException e) {
            boolean tab = !inFlow && text.isIndentedWithTab(e.getProblemMark());
            throw start.plusLines(InvalidYamlException.line(e))
                    .error(tab ? InvalidYamlException.TAB : InvalidYamlException.explain(e));
        } catch (YAMLException | NumberFormatException e) {
            // The scanner throws NumberFormatException for an escaped code point past 31 bits.
            throw start.plusLines(text.getLine()).error(InvalidYamlException.SYNTAX);
        }
    }

    private JsonNode loneDocument() {
        JsonNode content = document();
        while (!parser.checkEvent(Event.ID.StreamEnd)) {
            int leftover = parser.peekEvent().getStartMark().getLine();
            if (!document().isNull()) {
                throw start.plusLines(leftover).error(InvalidYamlException.LEFTOVER);
            }
        }
        return content;
    }

    private JsonNode document() {
        if (parser.checkEvent(Event.ID.StreamEnd)) {
            return NullNode.getInstance();
        }
        parser.getEvent();
        JsonNode content = value();
        parser.getEvent();
        return content;
    }

    private JsonNode value() {
        return YamlNumbers.applied(node());
    }

    private JsonNode node() {
        NodeEvent event = (NodeEvent) parser.getEvent();
        line = event.getStartMark().getLine();
        checkIndentation(event);
        if (event.is(Event.ID.Alias)) {
            return alias(event.getAnchor());
        }
        Anchor anchor = new Anchor();
        if (event.getAnchor() != null) {
            anchors.put(event.getAnchor(), anchor);
        }
        anchor.node = event instanceof ScalarEvent scalar
                ? YamlScalars.resolve(scalar)
                : collection((CollectionStartEvent) event);
        return anchor.node;
    }

    /** The scanner is shown tabs as spaces, so it cannot refuse them itself. */
    private void checkIndentation(NodeEvent event) {
        boolean block = event instanceof ScalarEvent scalar && (scalar.isLiteral() || scalar.isFolded());
        if (block && text.skippedTabBelow(event.getStartMark())) {
            throw new InvalidYamlException("a tab in the indentation of the text below; expected spaces");
        }
        if (!inFlow && text.isIndentedWithTab(event.getStartMark())) {
            throw new InvalidYamlException(InvalidYamlException.TAB);
        }
    }

    private JsonNode collection(CollectionStartEvent event) {
        boolean wasInFlow = inFlow;
        inFlow = event.isFlow();
        YamlLimits.checkDepth(++depth);
        JsonNode collection = event.is(Event.ID.MappingStart) ? mapping() : sequence();
        parser.getEvent();
        depth--;
        inFlow = wasInFlow;
        return collection;
    }

    private ArrayNode sequence() {
        ArrayNode array = Json.array();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            array.add(value());
        }
        return array;
    }

    private ObjectNode mapping() {
        ObjectNode object = Json.object();
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            boolean merges = parser.peekEvent() instanceof ScalarEvent scalar && YamlScalars.isMergeKey(scalar);
            String key = YamlScalars.key(node());
            if (merges) {
                merge(object);
            } else {
                object.set(key, value());
            }
        }
        return object;
    }

    /** Applies a "<<" merge, which overrides the keys read so far. In a list of maps, the first map wins. */
    private void merge(ObjectNode target) {
        boolean list = parser.checkEvent(Event.ID.SequenceStart);
        JsonNode sources = list ? node() : Json.array().add(node());
        for (int i = sources.size() - 1; i >= 0; i--) {
            if (!(sources.get(i) instanceof ObjectNode source)) {
                throw new InvalidYamlException("expected a map or a list of maps after '<<'");
            }
            target.setAll(source);
        }
    }

    private JsonNode alias(String name) {
        Anchor anchor = anchors.get(name);
        if (anchor == null) {
            throw new InvalidYamlException(
                    "an alias with no anchor above it in its document; put a value that starts with '*' in quotes");
        }
        if (anchor.node == null) {
            throw new InvalidYamlException("an alias inside the value that it names");
        }
        count(anchor.node, depth + 1);
        return anchor.node.deepCopy();
    }

    private void count(JsonNode aliased, int level) {
        limits.countAliased(1, aliased.isString() ? aliased.stringValue().length() : 0);
        if (aliased.isContainer()) {
            YamlLimits.checkDepth(level);
            aliased.propertyNames().forEach(key -> limits.countAliased(0, key.length()));
            aliased.forEach(child -> count(child, level + 1));
        }
    }
}
