package deploy.yaml;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.DeployException;
import deploy.util.LimitedInput;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.List;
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
import tools.jackson.databind.JsonNode;

/**
 * YAML as Helm reads it on the way to the cluster: YAML 1.1 by way of JSON, so {@code on} is true, {@code 0644} is 420,
 * {@code 1.0} is 1 and every key is a string. Errors name the place and never quote the text, which may be a secret.
 */
public final class Yaml {
    private Yaml() {}

    /** @param source the path in the nearest {@code # Source:} comment that opens this or an earlier document, or "" */
    public record Document(String source, JsonNode content) {}

    /** The documents of a rendered manifest, a hook or a {@code crds/} file, less the empty ones. */
    public static List<Document> documents(String manifest) {
        YamlLimits.checkSize(manifest.length(), YamlLocation.UNNAMED);
        return YamlManifest.read(manifest);
    }

    /** The one document of a file in UTF-8, or in UTF-16 with a byte order mark. An empty file gives a null node. */
    public static JsonNode read(byte[] bytes, String source) {
        YamlLimits.checkSize(bytes.length, source);
        return YamlTree.onlyDocument(decode(bytes, source), new YamlLocation(source, 1), new YamlLimits());
    }

    /** As {@link #read(byte[], String)}. Stops reading at the size limit, and leaves the stream open. */
    public static JsonNode read(InputStream in, String source) {
        return read(bytes(in, source), source);
    }

    /** A parsed file, with its text, so that an error about a value can give the line. */
    public record Source(String name, String text, JsonNode content) {
        public DeployException error(JsonPointer place, String problem) {
            return new YamlLocation(name, 1 + lineOf(text, place)).error(problem);
        }
    }

    /** Reads a file that is to be parsed later, and refuses one that is too large for that. */
    public static byte[] bytes(InputStream in, String name) {
        return LimitedInput.readAll(in, YamlLimits.MAX_SIZE, name);
    }

    /** Reads as {@link #read(InputStream, String)} does, and keeps the text. */
    public static Source source(InputStream in, String name) {
        byte[] bytes = bytes(in, name);
        return new Source(name, decode(bytes, name), read(bytes, name));
    }

    /** YAML with sorted keys, which Helm reads back as the same tree. */
    public static String write(JsonNode node) {
        return YamlWriter.write(node);
    }

    private static String decode(byte[] bytes, String source) {
        // Either byte order mark of UTF-16 starts with a byte that UTF-8 never uses.
        boolean wide = bytes.length > 0 && Byte.toUnsignedInt(bytes[0]) >= 0xFE;
        CharsetDecoder decoder = (wide ? UTF_16 : UTF_8).newDecoder();
        try {
            return decoder.decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw new DeployException(source + ": expected text in UTF-8, or in UTF-16 with a byte order mark", e);
        }
    }

    /**
     * The line, from 0, of a value in valid YAML, or its parent's if it is absent. This parses the text again, so that
     * normal reading keeps no positions.
     */
    private static int lineOf(String text, JsonPointer place) {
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
        List<Node> items = node instanceof SequenceNode list ? list.getValue() : List.of();
        if (index >= 0 && index < items.size()) {
            Node item = items.get(index);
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
