package deploy.yaml;

import deploy.yaml.Yaml.Document;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * Splits a manifest as Kubernetes' decoder does: by lines that start with {@code ---}, before any parsing.
 * https://github.com/kubernetes/apimachinery/blob/c11ae0772d4e/pkg/util/yaml/decoder.go
 */
final class YamlManifest {
    private static final String SEPARATOR = "---";
    private static final String SOURCE = "# Source: ";

    private final List<Document> documents = new ArrayList<>();
    private final YamlLimits limits = new YamlLimits();
    private final String text;
    private int position;

    /** The source and line of {@link #position}. Lines count from the latest source comment. */
    private YamlLocation place = new YamlLocation("", 1);

    private YamlManifest(String text) {
        this.text = text;
    }

    static List<Document> read(String manifest) {
        // The decoder ends each line with a line feed, even the last, which Helm 3 trims from a hook.
        String text = manifest.replace("\r\n", "\n");
        return new YamlManifest(text.endsWith("\n") ? text : text + "\n").read();
    }

    private List<Document> read() {
        while (position < text.length()) {
            if (text.startsWith(SEPARATOR, position)) {
                skipSeparator();
            } else {
                readDocument();
            }
        }
        return List.copyOf(documents);
    }

    private void skipSeparator() {
        String rest = line().substring(SEPARATOR.length()).strip();
        if (!rest.isEmpty() && !rest.startsWith("#")) {
            throw place.error("expected nothing but a comment after '---'");
        }
        skipLine();
    }

    private void readDocument() {
        boolean opensFile = position == 0;
        if (text.startsWith(SOURCE, position)) {
            place = new YamlLocation(line().substring(SOURCE.length()).strip(), 0);
            // Helm reads each file of crds/ by itself, though `helm template` prints them as one.
            opensFile = place.source().contains("/crds/");
            skipLine();
        }
        YamlLocation start = place;
        String document = takeToSeparator();
        List<JsonNode> json = opensFile ? YamlJson.values(document, start) : List.of();
        for (JsonNode content : json.isEmpty() ? List.of(YamlTree.firstDocument(document, start, limits)) : json) {
            if (!content.isNull()) {
                documents.add(new Document(start.source(), content));
            }
        }
    }

    private String takeToSeparator() {
        int start = position;
        while (position < text.length() && !text.startsWith(SEPARATOR, position)) {
            skipLine();
        }
        return text.substring(start, position);
    }

    private String line() {
        return text.substring(position, text.indexOf('\n', position));
    }

    private void skipLine() {
        position = text.indexOf('\n', position) + 1;
        place = place.plusLines(1);
    }
}
