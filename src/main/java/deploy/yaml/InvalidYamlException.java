package deploy.yaml;

import deploy.util.Lists;
import java.util.Map;
import java.util.Optional;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** An error in a document, before its location is added. The message holds none of the document's text. */
final class InvalidYamlException extends RuntimeException {
    static final String SYNTAX = "not valid YAML";
    static final String TAB = "a tab in the indentation; expected spaces";
    static final String ESCAPE = "an unknown escape in double quotes; write \\\\ for a backslash";
    static final String LEFTOVER = "text after the end of the document; expected one document, evenly indented";

    /** Our explanations, keyed by the start of SnakeYAML's message. The rest of that message may quote the document. */
    private static final Map<String, String> EXPLANATIONS = Map.ofEntries(
            Map.entry("found character", "a value starts with a reserved character; put it in quotes"),
            Map.entry("found unknown escape", ESCAPE),
            Map.entry("expected escape sequence", ESCAPE),
            Map.entry("found unexpected", "a quote is never closed"),
            Map.entry("could not find expected ':'", "expected a key of at most 1024 characters and a ':'"),
            Map.entry("mapping values are not", "unexpected ':'; check the indentation, or put the value in quotes"),
            Map.entry("sequence entries are not", "unexpected '-'; a list starts on a line of its own"),
            Map.entry("expected <block end>", "expected a key or a '-' in line with those above"),
            Map.entry("expected ',' or ']'", "expected ',' or ']'"),
            Map.entry("expected ',' or '}'", "expected ',' or '}'"),
            Map.entry("expected the node content", "expected a value"),
            Map.entry("expected chomping", "expected a line break after '|' or '>'"),
            Map.entry("expected a comment or a line break", "expected a comment or a line break"),
            Map.entry("expected '<document start>'", LEFTOVER));

    InvalidYamlException(String message) {
        super(message);
    }

    static String explain(MarkedYAMLException e) {
        Optional<String> start =
                Lists.first(EXPLANATIONS.keySet(), key -> e.getProblem().startsWith(key));
        return start.map(EXPLANATIONS::get).orElse(SYNTAX);
    }

    /** An open quote or a missing colon is noticed only further down, so these point at where they began. */
    static int line(MarkedYAMLException e) {
        boolean noticedLate =
                e.getProblem().startsWith("found unexpected") || e.getProblem().startsWith("could not find");
        return (noticedLate ? e.getContextMark() : e.getProblemMark()).getLine();
    }
}
