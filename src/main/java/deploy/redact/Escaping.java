package deploy.redact;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A way of escaping characters. Each language escapes a different set of them, so the output is decoded and searched,
 * rather than each secret encoded in every variant.
 */
enum Escaping {
    PERCENT('%', utf8("%") + "|%[0-7]\\p{XDigit}"),
    /** As in JSON, and in the string literals of most languages. */
    BACKSLASH('\\', utf8("\\\\x") + "|\\\\(?:x\\p{XDigit}{2}|u\\p{XDigit}{4}|.)"),
    /** As in HTML and XML. */
    ENTITY('&', "&(?:amp|lt|gt|quot|apos|#\\d{1,4}|#x\\p{XDigit}{1,4});");

    /** @param offsets gives where each character, and the end, lies in the escaped text */
    record Decoded(String text, IntUnaryOperator offsets) {
        Span inEscapedText(Span span) {
            return new Span(offsets.applyAsInt(span.start()), offsets.applyAsInt(span.end()));
        }
    }

    private final char mark;
    private final Pattern escape;

    Escaping(char mark, String escape) {
        this.mark = mark;
        this.escape = Pattern.compile(escape);
    }

    /** The escaped bytes of one character beyond ASCII. */
    private static String utf8(String prefix) {
        return prefix + "[C-Fc-f]\\p{XDigit}(?:" + prefix + "[89ABab]\\p{XDigit}){1,3}";
    }

    /** Empty if the text has no escape of this kind. */
    Optional<Decoded> decode(String text) {
        if (text.indexOf(mark) < 0) {
            return Optional.empty();
        }
        StringBuilder decoded = new StringBuilder();
        int[] offsets = new int[text.length() + 1];
        Matcher match = escape.matcher(text);
        for (int at = 0; at < text.length(); ) {
            boolean escaped =
                    text.charAt(at) == mark && match.region(at, text.length()).lookingAt();
            int before = decoded.length();
            if (escaped) {
                decoded.append(unescape(match.group()));
            } else {
                decoded.append(text.charAt(at));
            }
            Arrays.fill(offsets, before, decoded.length(), at);
            at = escaped ? match.end() : at + 1;
        }
        offsets[decoded.length()] = text.length();
        return Optional.of(new Decoded(decoded.toString(), at -> offsets[at]))
                .filter(unused -> decoded.length() < text.length());
    }

    private static String unescape(String escape) {
        if (escape.startsWith("%") || (escape.startsWith("\\x") && escape.length() > 4)) {
            return new String(HexFormat.of().parseHex(escape.replace("%", "").replace("\\x", "")), UTF_8);
        }
        if (escape.startsWith("&#")) {
            boolean hex = escape.charAt(2) == 'x';
            return Character.toString(Integer.parseInt(escape, hex ? 3 : 2, escape.length() - 1, hex ? 16 : 10));
        }
        if (escape.length() > 2 && (escape.startsWith("\\x") || escape.startsWith("\\u"))) {
            return Character.toString(Integer.parseInt(escape.substring(2), 16));
        }
        return switch (escape) {
            case "\\n" -> "\n";
            case "\\t" -> "\t";
            case "\\r" -> "\r";
            case "&amp;" -> "&";
            case "&lt;" -> "<";
            case "&gt;" -> ">";
            case "&quot;" -> "\"";
            case "&apos;" -> "'";
            default -> escape.substring(1);
        };
    }
}
