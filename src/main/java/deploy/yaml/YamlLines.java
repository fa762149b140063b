package deploy.yaml;

import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.resolver.Resolver;
import tools.jackson.core.JsonPointer;

/** Finds a value's line for an error message. It parses the text again, so that normal reading keeps no positions. */
final class YamlLines {
    private YamlLines() {}

    /** The line, from 0, of a value in valid YAML. A value that is absent gets its parent's line. */
    static int of(String text, JsonPointer place) {
        LoaderOptions options = new LoaderOptions();
        options.setMaxAliasesForCollections(Integer.MAX_VALUE);
        options.setNestingDepthLimit(YamlLimits.MAX_DEPTH + 1);
        options.setTagInspector(tag -> true);
        Composer composer = new Composer(new ParserImpl(new YamlStreamReader(text), options), new Resolver(), options);
        Node root = composer.checkNode() ? composer.getNode() : null;
        return root == null ? 0 : find(root, place, line(root));
    }

    private static int find(Node node, JsonPointer place, int nearest) {
        int index = place.getMatchingIndex();
        if (node instanceof SequenceNode list
                && index >= 0
                && index < list.getValue().size()) {
            Node item = list.getValue().get(index);
            return find(item, place.tail(), line(item));
        }
        int found = nearest;
        if (node instanceof MappingNode map) {
            // If a key is written twice, the last one counts.
            for (NodeTuple entry : map.getValue()) {
                if (entry.getKeyNode() instanceof ScalarNode key && place.matchesProperty(key.getValue())) {
                    found = find(entry.getValueNode(), place.tail(), line(key));
                }
            }
        }
        return found;
    }

    private static int line(Node node) {
        return node.getStartMark().getLine();
    }
}
