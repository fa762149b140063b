package deploy.yaml;

import java.util.Locale;
import java.util.regex.Pattern;

/** How go-yaml writes a string. */
enum YamlStyle {
    PLAIN,
    SINGLE_QUOTED,
    DOUBLE_QUOTED,
    LITERAL;

    /** Other parsers take 12:30 for a number. */
    private static final Pattern BASE_60 = Pattern.compile("[-+]?\\d[\\d_]*+(?::[0-5]?\\d)++(?:\\.[\\d_]*+)?");

    private static final Pattern INDICATOR =
            Pattern.compile("^(?:[ #,\\[\\]{}&*!|>'\"%@`]|[-?](?: |\\z)|---|\\.\\.\\.)|: | #|[ :]\\z");

    private static final String ESCAPED = "\0\007\b\t\n\013\f\r\033\"\\\205\240\u2028\u2029";
    private static final String ESCAPE_LETTERS = "0abtnvfre\"\\N_LP";

    static YamlStyle of(String text) {
        if (!text.chars().allMatch(c -> c == '\n' || isPrintable(c))) {
            return DOUBLE_QUOTED;
        }
        if (text.contains("\n")) {
            return text.endsWith(" ") || text.contains(" \n") ? DOUBLE_QUOTED : LITERAL;
        }
        if (!YamlScalars.plain(text).isString()
                || YamlScalars.isTimestamp(text)
                || BASE_60.matcher(text).matches()) {
            return DOUBLE_QUOTED;
        }
        return INDICATOR.matcher(text).find() ? SINGLE_QUOTED : PLAIN;
    }

    /** The text as it stands between double quotes. */
    static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        text.codePoints().forEach(c -> {
            if (isPrintable(c) && c != '"' && c != '\\') {
                escaped.appendCodePoint(c);
            } else if (ESCAPED.indexOf(c) >= 0) {
                escaped.append('\\').append(ESCAPE_LETTERS.charAt(ESCAPED.indexOf(c)));
            } else if (Character.getType(c) == Character.SURROGATE) {
                // Go has no way to hold half a pair.
                escaped.append('\uFFFD');
            } else {
                escaped.append(
                        String.format(Locale.ROOT, c <= 0xFF ? "\\x%02X" : c <= 0xFFFF ? "\\u%04X" : "\\U%08X", c));
            }
        });
        return escaped.toString();
    }

    /** To go-yaml, neither a tab nor an emoji is. */
    private static boolean isPrintable(int c) {
        return (c >= ' ' && c <= '~')
                || (c >= 0xA0 && c <= 0xD7FF && c != 0x2028 && c != 0x2029)
                || (c >= 0xE000 && c <= 0xFFFD && c != 0xFEFF);
    }
}
