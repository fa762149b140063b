package deploy.redact;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.Lists;
import deploy.util.Words;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** Known secrets, which it finds in a text as they are, escaped, or in base64. */
final class SecretValues {
    /** A URL inside JSON is encoded twice, and so is the password in a Secret's .dockerconfigjson. */
    private static final int MOST_ENCODINGS = 2;

    /** The shortest secret takes this many digits. */
    private static final int SHORTEST_BASE64 = 6;

    private static final Pattern PLAIN_WORD = Pattern.compile("[a-z/_-]*+|[0-9-]*+");
    /** The base64 command breaks its output into lines, and so may break a secret. */
    private static final int SHORTEST_FULL_LINE = 60;

    private final TextIndex index = new TextIndex();

    void add(String value) {
        String bare = value.strip();
        if (!PasswordNames.isSwitch(bare)) {
            index.add(bare);
            // A form writes a space as a plus, and YAML and SQL double a quote.
            index.add(bare.replace(' ', '+'));
            index.add(bare.replace("'", "''"));
        }
    }

    /** Adds a password that a file or a URL holds, perhaps escaped. An app prints it as it is after unescaping. */
    void addEmbedded(String password) {
        add(password);
        add(password.replace("''", "'"));
        for (Escaping escaping : Escaping.values()) {
            escaping.decode(password).ifPresent(decoded -> add(decoded.text()));
        }
    }

    List<Span> in(String text) {
        return index.isEmpty() ? List.of() : in(text, MOST_ENCODINGS);
    }

    private List<Span> in(String text, int encodings) {
        List<Span> found = index.find(text);
        if (encodings > 0) {
            for (Escaping escaping : Escaping.values()) {
                escaping.decode(text)
                        .ifPresent(decoded ->
                                found.addAll(Lists.map(in(decoded.text(), encodings - 1), decoded::inEscapedText)));
            }
            for (int start = 0, end; start < text.length(); start = end + 1) {
                end = endOfBase64(text, start);
                if (end - start >= SHORTEST_BASE64 && holdsSecret(text.substring(start, end), encodings - 1)) {
                    int padded = text.startsWith("==", end) ? end + 2 : text.startsWith("=", end) ? end + 1 : end;
                    found.add(new Span(start, padded));
                }
            }
        }
        return found;
    }

    private static int endOfBase64(String text, int start) {
        int end = start;
        while (end < text.length() && isBase64(text.charAt(end))) {
            end++;
        }
        return end;
    }

    private static boolean isBase64(char c) {
        return c < 128 && (Character.isLetterOrDigit(c) || c == '+' || c == '/' || c == '-' || c == '_');
    }

    /** A word may stand right before the base64, so each of the four alignments is tried. */
    private boolean holdsSecret(String run, int encodings) {
        if (PLAIN_WORD.matcher(run).matches()) {
            return false;
        }
        String digits = run.replace('-', '+').replace('_', '/');
        String end = run.length() >= SHORTEST_FULL_LINE ? Words.ELLIPSIS : "";
        for (int start = 0; start < 4; start++) {
            int length = digits.length() - start;
            String aligned = digits.substring(start, digits.length() - (length % 4 == 1 ? 1 : 0));
            if (!in(new String(Base64.getDecoder().decode(aligned), UTF_8) + end, encodings)
                    .isEmpty()) {
                return true;
            }
        }
        return false;
    }
}
