package deploy.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Words;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The values of a release's Secrets, in the forms in which they turn up in logs and messages. */
final class SecretValues {
    record Occurrence(int start, String text) {
        int end() {
            return start + text.length();
        }
    }

    /** Masking shorter values, such as 1 or yes, would garble every message and hide nothing. */
    private static final int MIN_LENGTH = 4;

    private static final Set<String> SWITCHES = Set.of("true", "false", "null", "none");

    /** A password inside a configuration file or a URL is also printed on its own. */
    private static final List<Pattern> EMBEDDED = List.of(
            Pattern.compile(settingOf("\"([^\"\\n]+)\"")),
            Pattern.compile(settingOf("'([^'\\n]+)'")),
            Pattern.compile(settingOf("([^\\s\"',;&]+)")),
            Pattern.compile("://[^/\\s:]*:([^@\\s]+)@"));

    private final Set<String> learnt = new HashSet<>();
    private final Set<String> learntEncoded = new HashSet<>();
    private final Map<String, Set<String>> byPrefix = new HashMap<>();

    private static String settingOf(String value) {
        return "(?i)(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|auth)[\"']?\\h*[:=]\\h*" + value;
    }

    void learn(KubeObject secret, Set<String> harmless) {
        valuesBut(harmless, secret.at("/stringData")).forEach(this::learnValue);
        valuesBut(harmless, secret.at("/data")).filter(learntEncoded::add).forEach(this::learnEncoded);
    }

    private static Stream<String> valuesBut(Set<String> keys, JsonNode data) {
        return scalars(data instanceof ObjectNode values ? values.deepCopy().without(keys) : data);
    }

    /** Finds scalars at any depth, because the API server's error quotes a value that is wrongly a map or a list. */
    private static Stream<String> scalars(JsonNode node) {
        return node.isContainer() ? node.valueStream().flatMap(SecretValues::scalars) : Stream.of(Json.text(node, ""));
    }

    private void learnEncoded(String encoded) {
        try {
            String value = new String(Base64.getDecoder().decode(encoded.replaceAll("\\s", "")), UTF_8);
            if (isWorthHiding(value) || value.contains("\uFFFD")) {
                add(encoded);
            }
            learnValue(value);
        } catch (IllegalArgumentException notBase64) {
            learnValue(encoded);
        }
    }

    private void learnValue(String value) {
        if (!isWorthHiding(value) || !learnt.add(value)) {
            return;
        }
        add(base64(value));
        // A value that was encoded with `echo "$PASSWORD" | base64` ends in a line feed.
        add(base64(value + "\n"));
        add(URLEncoder.encode(value.strip(), UTF_8));
        value.lines().map(String::strip).forEach(this::addBareAndQuoted);
        for (Pattern pattern : EMBEDDED) {
            pattern.matcher(value).results().forEach(match -> addBareAndQuoted(match.group(1)));
        }
    }

    private void addBareAndQuoted(String text) {
        String quoted = text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\t", "\\t");
        add(text);
        add(quoted);
        // Go's JSON encoder also escapes these three characters.
        add(quoted.replace("&", "\\u0026").replace("<", "\\u003c").replace(">", "\\u003e"));
    }

    private void add(String form) {
        if (isWorthHiding(form)) {
            byPrefix.computeIfAbsent(form.substring(0, MIN_LENGTH), prefix -> new HashSet<>())
                    .add(form);
        }
    }

    private static boolean isWorthHiding(String value) {
        String bare = value.strip();
        return bare.length() >= MIN_LENGTH && !SWITCHES.contains(bare.toLowerCase(Locale.ROOT));
    }

    private static String base64(String value) {
        return Base64.getEncoder().encodeToString(value.getBytes(UTF_8));
    }

    /** Finds the secret values in the text, which may overlap. The start of a value that was clipped counts too. */
    List<Occurrence> in(String text) {
        List<Occurrence> found = new ArrayList<>();
        for (int start = 0; !byPrefix.isEmpty() && start + MIN_LENGTH <= text.length(); start++) {
            for (String form : byPrefix.getOrDefault(text.substring(start, start + MIN_LENGTH), Set.of())) {
                int length = sharedLength(text, start, form);
                if (length == form.length() || text.startsWith(Words.ELLIPSIS, start + length)) {
                    found.add(new Occurrence(start, form.substring(0, length)));
                }
            }
        }
        return found;
    }

    private static int sharedLength(String text, int start, String form) {
        int most = Math.min(form.length(), text.length() - start);
        int length = 0;
        while (length < most && text.charAt(start + length) == form.charAt(length)) {
            length++;
        }
        return length;
    }
}
