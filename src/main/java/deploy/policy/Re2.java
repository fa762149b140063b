package deploy.policy;

import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A pattern in Go's syntax, run by Java's engine. */
public final class Re2 {
    private static final String ESCAPE = "\\\\Q.*?(?:\\\\E|$)|\\\\[pPx]\\{[^}]*}|\\\\.";
    private static final String POSIX_CLASS = "\\[:\\^?[a-z]+:]";
    private static final String CLASS = "\\[\\^?]?(?:" + POSIX_CLASS + "|\\\\.|[^]])*+]";

    /** What the two spell differently, and what must be passed over whole to find that. */
    private static final Pattern TOKEN =
            Pattern.compile(ESCAPE + "|" + CLASS + "|\\(\\?P?<\\w+>|\\{\\d+(?:,\\d*)?}|\\{");

    private static final Pattern TOKEN_IN_CLASS = Pattern.compile(ESCAPE + "|" + POSIX_CLASS + "|[\\[&]");

    /** Go takes linear time. Java backtracks, and must not hold up a verdict for the sake of a log line. */
    private static final int MOST_STEPS = 5_000_000;

    private final Pattern pattern;

    private Re2(Pattern pattern) {
        this.pattern = pattern;
    }

    /** Throws IllegalArgumentException, saying what was expected. */
    static Re2 compile(String text) {
        try {
            return new Re2(Pattern.compile(TOKEN.matcher(text).replaceAll(Re2::outsideClass)));
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("expected an RE2 pattern: " + e.getDescription(), e);
        }
    }

    /** False too where Java's engine cannot tell in reasonable time or space. */
    boolean isIn(String line) {
        try {
            return pattern.matcher(new Metered(line)).find();
        } catch (IllegalStateException | StackOverflowError tooHard) {
            return false;
        }
    }

    private static String outsideClass(MatchResult match) {
        String token = match.group();
        String java = switch (token.charAt(0)) {
            case '[' -> "[" + TOKEN_IN_CLASS.matcher(token.substring(1)).replaceAll(Re2::insideClass);
            case '(' -> "(";
            case '{' -> token.length() == 1 ? "\\{" : token;
            default -> escape(token);
        };
        return Matcher.quoteReplacement(java);
    }

    private static String insideClass(MatchResult match) {
        String token = match.group();
        if (token.length() == 1) {
            return Matcher.quoteReplacement("\\" + token);
        }
        return Matcher.quoteReplacement(token.startsWith("[:") ? posixClass(token) : escape(token));
    }

    /** A script, as in \p{Greek}, takes Is in Java. */
    private static String escape(String token) {
        return token.replaceFirst("^(\\\\[pP]\\{)(\\w{3,}})", "$1Is$2");
    }

    private static String posixClass(String token) {
        boolean negated = token.contains("^");
        String name = token.replaceAll("[^a-z]", "");
        String java = switch (name) {
            case "word" -> "\\w";
            case "ascii" -> "\\p{ASCII}";
            case "xdigit" -> "\\p{XDigit}";
            default -> "\\p{" + name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1) + "}";
        };
        return negated ? "[^" + java + "]" : java;
    }

    private static final class Metered implements CharSequence {
        private final String text;
        private int steps;

        Metered(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            if (++steps > MOST_STEPS) {
                throw new IllegalStateException("too many steps");
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
