package deploy.yaml;

import deploy.util.Json;
import java.util.List;
import java.util.Random;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Seeded documents and trees that dwell on YAML's corners. */
final class YamlSamples {
    private static final List<String> WORDS =
            List.of(("a b key name web y n Yes yEs NO on Off true False ~ null Null nULL"
                            + " 0 -0 +0 7 -12 +3 007 0644 0o644 0O17 089 0x1F 0XfF -0x10 0x 0o 0b 0b101 0b-1 -0b11 0B1 1_000 _1 1_"
                            + " 0_x1 +_1 1e3 1E-7 1e21 1e400 1.0 1.10 -0.0 .5 ._5 .1_0 .5e1 5. -.5 . 1.2.3 0.1234567891 1234567.5"
                            + " 2147483648 9007199254740993 9223372036854775807 9223372036854775808 -9223372036854775809"
                            + " 18446744073709551616 0xFFFFFFFFFFFFFFFF 1234567890123456789.0 2e23 0x1p3 1f 1d NaN Infinity"
                            + " 12:30 1:61 2024-01-02 2024-1-2T3:4:5Z 2024-13-01 = << a: a:b http://x/y?z a#b -a --flag"
                            + " it's a\\b é 日本 😀 500m 1Gi aGk=")
                    .split(" "));

    /** No two of different types print alike, as 1 and 1.0 do: Helm would keep one of them at random. */
    private static final List<String> KEYS =
            List.of(("a b k key name web y on Off yEs 80 0644 0x1F 1_000 1.10 .5 1e6 .inf"
                            + " 0.1234567891 12:30 2024-01-02 = a:b a#b -a é 😀 'q' \"<<\" \"a\\tb\"")
                    .split(" "));

    private static final List<String> NOISE = List.of(
            " ", "  ", "\t", " \t", "\t ", "\n", "\n\n", "\n ", "\n  ", "\n    ", "\n  \t", "\r\n", "\r", ":", ": ",
            "-", "- ", "? ", "?", ",", "[", "]", "{", "}", "#", " # c", "'", "\"", "\\", "|", ">", "|-", "+", "2",
            "&a ", "*a", "!", "!!str ", "%", "@", "`", "...", "\n...\n", "<<: ", "\205", "\240", "\u2028", "\uFEFF",
            "😀", "\001");
    private static final List<String> ESCAPES = List.of(
            "\\n",
            "\\t",
            "\\\t",
            "\\'",
            "\\\"",
            "\\\\",
            "\\ ",
            "\\0",
            "\\e",
            "\\N",
            "\\_",
            "\\L",
            "\\x41",
            "\\xe9",
            "\\u00e9",
            "\\U0001F600",
            "\\\n  ",
            "\n  ",
            "\n\n\t",
            " ",
            "\t",
            "#");
    private static final List<String> TAGS = List.of(
            "!!str",
            "!!str",
            "!!int",
            "!!float",
            "!!bool",
            "!!null",
            "!!binary",
            "!!timestamp",
            "!!map",
            "!",
            "!local");

    private final Random random;

    YamlSamples(long seed) {
        random = new Random(seed);
    }

    /** A map, valid more often than not. */
    String document() {
        return "base: &a {k: 1, b: [x]}\nword: &b " + pick(WORDS) + "\n" + mapping(0);
    }

    String mutate(String text) {
        StringBuilder mutant = new StringBuilder(text);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int from = boundary(mutant, random.nextInt(mutant.length() + 1));
            int to = boundary(mutant, Math.min(mutant.length(), from + random.nextInt(6)));
            switch (random.nextInt(5)) {
                case 0 -> mutant.delete(from, to);
                case 1 -> mutant.replace(from, to, pick(NOISE));
                case 2 ->
                    mutant.insert(boundary(mutant, random.nextInt(mutant.length() + 1)), mutant.substring(from, to));
                default -> mutant.insert(from, pick(NOISE));
            }
        }
        return mutant.toString();
    }

    ObjectNode tree(int depth) {
        ObjectNode object = Json.object();
        for (int i = random.nextInt(4); i > 0; i--) {
            object.set(random.nextInt(4) == 0 ? text() : pick(WORDS), treeValue(depth + 1));
        }
        return object;
    }

    private JsonNode treeValue(int depth) {
        return switch (random.nextInt(depth > 3 ? 4 : 7)) {
            case 0 ->
                Json.parse(
                        pick(List.of("null", "true", "0", "-5", "4294967296", "0.5", "1.0E-7", "1234567.5", "1.0E30")));
            case 1, 2, 3 -> JsonNodeFactory.instance.stringNode(text());
            case 4 -> {
                ArrayNode array = Json.array();
                for (int i = random.nextInt(3); i > 0; i--) {
                    array.add(treeValue(depth + 1));
                }
                yield array;
            }
            default -> tree(depth);
        };
    }

    private String text() {
        StringBuilder text = new StringBuilder();
        int noise = random.nextInt(12) + 2;
        for (int i = random.nextInt(random.nextInt(4) == 0 ? 60 : 4); i > 0; i--) {
            text.append(random.nextInt(noise) == 0 ? pick(NOISE) : pick(WORDS) + pick(List.of("", " ", " ", "  ")));
        }
        return text.toString();
    }

    private String mapping(int indent) {
        StringBuilder text = new StringBuilder();
        for (int i = random.nextInt(3); i >= 0; i--) {
            text.append(" ".repeat(indent));
            switch (random.nextInt(12)) {
                case 0 ->
                    text.append("<<: ")
                            .append(pick(List.of("*a", "[*a, {k: 2, c: 3}]", "{a: 1}")))
                            .append('\n');
                case 1 ->
                    text.append("? ")
                            .append(pick(KEYS))
                            .append('\n')
                            .append(" ".repeat(indent))
                            .append(':')
                            .append(value(indent));
                default -> text.append(pick(KEYS)).append(':').append(value(indent));
            }
        }
        return text.toString();
    }

    private String value(int indent) {
        String deeper = " ".repeat(indent + 2);
        return switch (random.nextInt(indent > 4 ? 7 : 10)) {
            case 0 -> gap() + flow(0) + lineEnd();
            case 1 ->
                gap()
                        + pick(List.of("|", ">"))
                        + pick(List.of("", "", "-", "+", "2", "1-", "#c"))
                        + lineEnd()
                        + blockText(deeper);
            case 2 ->
                gap() + pick(WORDS) + lineEnd() + deeper + pick(List.of("", "\t")) + pick(List.of("", "more")) + "\n";
            case 7, 8 -> pick(List.of("", "", " &a", " &c")) + lineEnd() + mapping(indent + 1 + random.nextInt(3));
            case 9 -> {
                int inner = indent + random.nextInt(3);
                String dash = " ".repeat(inner) + "- ";
                yield lineEnd()
                        + dash
                        + scalar()
                        + lineEnd()
                        + dash
                        + mapping(inner + 2).stripLeading();
            }
            default -> gap() + scalar() + lineEnd();
        };
    }

    private String blockText(String indent) {
        StringBuilder text = new StringBuilder(indent + "first\n");
        for (int i = random.nextInt(4); i > 0; i--) {
            text.append(pick(List.of("", indent, indent + "\tx", indent + " x ", indent + "# x", indent + "a:, b")))
                    .append('\n');
        }
        return text.toString();
    }

    private String flow(int depth) {
        boolean map = random.nextBoolean();
        StringBuilder text = new StringBuilder(map ? "{" : "[");
        for (int i = random.nextInt(4); i > 0; i--) {
            text.append(map || random.nextInt(8) == 0 ? pick(KEYS) + ":" + gap() : "")
                    .append(depth < 2 && random.nextInt(4) == 0 ? flow(depth + 1) : scalar())
                    .append(i > 1 || random.nextInt(5) == 0 ? pick(List.of(",", ", ", ",\n", " ,\n\t ")) : "");
        }
        return text.append(map ? '}' : ']').toString();
    }

    private String scalar() {
        return switch (random.nextInt(16)) {
            case 0, 1 -> "\"" + pick(WORDS) + pick(ESCAPES) + pick(ESCAPES) + "\"";
            case 2 -> "'" + pick(WORDS).replace("'", "''") + pick(List.of("", "''", "\t", " \n  x")) + "'";
            case 3 -> pick(TAGS) + gap() + pick(WORDS);
            case 4 -> "*b";
            case 5 -> pick(WORDS) + gap() + pick(WORDS);
            default -> pick(WORDS);
        };
    }

    private String gap() {
        return pick(List.of(" ", " ", " ", " ", "  ", "\t", " \t "));
    }

    private String lineEnd() {
        return pick(List.of("\n", "\n", "\n", "\n", "\r\n", " \n", "\t\n", " # note\n", "\t# note\n", "\n\n"));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static int boundary(CharSequence text, int at) {
        return at < text.length() && Character.isLowSurrogate(text.charAt(at)) ? at + 1 : at;
    }
}
