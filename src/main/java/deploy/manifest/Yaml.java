package deploy.manifest;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** YAML as Helm reads it on the way to the cluster. */
public final class Yaml {
    private static final Pattern SEPARATOR = Pattern.compile("(?md)^---.*\n?");
    private static final Pattern SOURCE = Pattern.compile("(?m)^# Source: (.*)");

    private Yaml() {}

    public record Document(String source, JsonNode content) {}

    public static List<Document> documents(String manifest) {
        List<Document> documents = new ArrayList<>();
        String source = "";
        for (String text : SEPARATOR.split(manifest)) {
            Matcher comment = SOURCE.matcher(text);
            source = comment.find() ? comment.group(1) : source;
            JsonNode content = YamlTree.read(text, source);
            if (!content.isNull()) {
                documents.add(new Document(source, content));
            }
        }
        return documents;
    }

    public static JsonNode read(byte[] bytes, String source) {
        boolean wide = bytes.length >= 2 && (bytes[0] == (byte) 0xFF || bytes[0] == (byte) 0xFE);
        return YamlTree.read(new String(bytes, wide ? UTF_16 : UTF_8), source);
    }

    public static String write(JsonNode node) {
        return node.toPrettyString() + "\n";
    }
}
