package deploy.redact;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.Json;
import deploy.util.Lists;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The texts to mask for one value of a Secret. */
final class SecretData {
    /** A line of a file that only gives it its structure, and that a ConfigMap is likely to have too. */
    private static final Pattern STRUCTURE = Pattern.compile(
            "(- )?\"?[\\w.-]++\"?(:|: ?[{\\[|>-]++}?]?|\\h*+[:=]\\h*+(true|false|null|\"\")),?|\\[[\\w. -]++]|</?[\\w:-]++>|-----.*|[\\p{Punct}\\h]{0,5}");

    private static final Pattern SPACE = Pattern.compile("\\s");

    private SecretData() {}

    /** Finds scalars at any depth, because the API server's error quotes a value that is wrongly a map or a list. */
    static void learn(JsonNode value, boolean encoded, SecretValues secrets) {
        if (value.isContainer()) {
            value.forEach(child -> learn(child, encoded, secrets));
            return;
        }
        String text = Json.text(value, "");
        Optional<String> decoded = encoded ? fromBase64(text) : Optional.empty();
        if (decoded.isEmpty()) {
            learnText(text, secrets);
        } else if (isText(decoded.get())) {
            learnText(decoded.get(), secrets);
        } else {
            // A binary value can be printed only in an encoding.
            secrets.add(text);
        }
    }

    /** The value as a pod reads it. */
    static Optional<String> plain(JsonNode value, boolean encoded) {
        return encoded ? fromBase64(Json.text(value, "")) : Optional.of(Json.text(value, ""));
    }

    private static void learnText(String value, SecretValues secrets) {
        List<String> lines = value.strip().lines().map(String::strip).toList();
        Lists.filter(
                        lines,
                        line -> lines.size() == 1 || !STRUCTURE.matcher(line).matches())
                .forEach(secrets::add);
        for (Span part : Passwords.inSecret(value)) {
            part.of(value).lines().forEach(secrets::addEmbedded);
            // Docker's config.json has user:password in base64.
            fromBase64(part.of(value))
                    .filter(text -> isText(text) && text.contains(":"))
                    .ifPresent(login -> secrets.add(login.substring(login.indexOf(':') + 1)));
        }
    }

    private static boolean isText(String decoded) {
        return decoded.indexOf('\uFFFD') < 0;
    }

    private static Optional<String> fromBase64(String text) {
        try {
            return Optional.of(
                    new String(Base64.getDecoder().decode(SPACE.matcher(text).replaceAll("")), UTF_8));
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }
}
