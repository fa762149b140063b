package deploy.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Lays a tree out as go-yaml does, so that output can be compared with Helm's line by line. */
final class YamlWriter {
    private static final int WIDTH = 80;
    private static final int INDENT = 2;
    private static final int LONGEST_SIMPLE_KEY = 128;

    private final StringBuilder out = new StringBuilder();
    private int lineStart;

    private YamlWriter() {}

    static String write(JsonNode node) {
        YamlWriter writer = new YamlWriter();
        writer.node(node, isBlock(node) ? 0 : INDENT);
        writer.startLine(0);
        return writer.out.toString();
    }

    private static boolean isBlock(JsonNode node) {
        return node.isContainer() && !node.isEmpty();
    }

    /** Starts on the current line; further lines get the indent. */
    private void node(JsonNode node, int indent) {
        if (!isBlock(node)) {
            scalar(node, indent);
            return;
        }
        int start = out.length();
        if (node.isArray()) {
            for (JsonNode item : node) {
                separate(start, indent);
                out.append("- ");
                node(item, indent + INDENT);
            }
        }
        for (String key : sorted(node.propertyNames())) {
            separate(start, indent);
            entry(key, node.get(key), indent);
        }
    }

    private void separate(int start, int indent) {
        if (out.length() > start) {
            startLine(indent);
        }
    }

    private void entry(String key, JsonNode value, int indent) {
        if (key.contains("\n") || key.contains("\r") || key.getBytes(UTF_8).length > LONGEST_SIMPLE_KEY) {
            out.append("? ");
            string(key, YamlStyle.of(key), indent + INDENT, WIDTH);
            startLine(indent);
            out.append(": ");
            node(value, indent + INDENT);
            return;
        }
        // Helm leaves << bare, and so reads it back as a merge.
        string(key, key.equals("<<") ? YamlStyle.DOUBLE_QUOTED : YamlStyle.of(key), indent, Integer.MAX_VALUE);
        out.append(':');
        int inner = isBlock(value) && value.isArray() ? indent : indent + INDENT;
        if (isBlock(value)) {
            startLine(inner);
        } else {
            out.append(' ');
        }
        node(value, inner);
    }

    private void scalar(JsonNode node, int indent) {
        switch (node.getNodeType()) {
            case OBJECT -> out.append("{}");
            case ARRAY -> out.append("[]");
            case NULL, MISSING -> out.append("null");
            case BOOLEAN -> out.append(node.booleanValue());
            case NUMBER -> out.append(YamlNumbers.write(node));
            default -> string(node.asString(), YamlStyle.of(node.asString()), indent, WIDTH);
        }
    }

    private void string(String text, YamlStyle style, int indent, int width) {
        switch (style) {
            case PLAIN -> folded("", text, indent, width);
            case SINGLE_QUOTED -> folded("'", text.replace("'", "''"), indent, width);
            case DOUBLE_QUOTED -> folded("\"", YamlStyle.escape(text), indent, width);
            case LITERAL -> literal(text, indent);
        }
    }

    /** Past the width, a space becomes a line break. */
    private void folded(String quote, String text, int indent, int width) {
        out.append(quote);
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean breaks = c == ' '
                    && out.length() - lineStart > width
                    && i > 0
                    && i < text.length() - 1
                    && text.charAt(i - 1) != ' ';
            if (breaks && text.charAt(i + 1) != ' ') {
                startLine(indent);
            } else if (breaks && quote.equals("\"")) {
                startLine(indent);
                out.append('\\');
            } else {
                out.append(c);
            }
        }
        out.append(quote);
    }

    private void literal(String text, int indent) {
        out.append('|');
        if (text.startsWith(" ") || text.startsWith("\n")) {
            out.append(INDENT);
        }
        if (!text.endsWith("\n")) {
            out.append('-');
        } else if (text.equals("\n") || text.endsWith("\n\n")) {
            out.append('+');
        }
        for (String line : text.split("\n", -1)) {
            newLine();
            if (!line.isEmpty()) {
                out.append(" ".repeat(indent)).append(line);
            }
        }
    }

    private void startLine(int indent) {
        if (out.length() > lineStart) {
            newLine();
        }
        out.append(" ".repeat(indent));
    }

    private void newLine() {
        lineStart = out.append('\n').length();
    }

    private static Collection<String> sorted(Collection<String> keys) {
        TreeMap<String, String> byRank = new TreeMap<>();
        keys.forEach(key -> byRank.put(rank(key), key));
        return byRank.values();
    }

    /** Sorts punctuation before numbers before letters, and numbers by value: a2 before a10. */
    private static String rank(String key) {
        StringBuilder rank = new StringBuilder();
        for (int at = 0; at < key.length(); ) {
            int significant = skip(key, at, "0");
            int end = skip(key, significant, "0123456789");
            if (end == at) {
                char c = key.charAt(at++);
                rank.append(Character.isLetter(c) ? '2' : '0').append(c);
            } else {
                rank.append('1')
                        .append((char) (end - significant))
                        .append(key, significant, end)
                        .append((char) (end - at));
                at = end;
            }
        }
        // The key itself keeps ranks distinct however long its numbers are.
        return rank.append('\0').append(key).toString();
    }

    private static int skip(String text, int from, String characters) {
        int at = from;
        while (at < text.length() && characters.indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        return at;
    }
}
