package deploy.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.common.Json;
import deploy.manifest.KubeObject;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The values of a release's Secrets, in the forms in which they turn up in logs and messages. */
final class Secrets {
    /** Masking shorter values, such as 1 or yes, would garble every message and hide nothing. */
    private static final int SHORTEST = 4;

    /** A password inside a configuration file or a URL is also printed on its own. */
    private static final Pattern EMBEDDED = Pattern.compile(
            "(?i)(?:password|passwd|secret|token|key)[\"']?\\s*[:=]\\s*[\"']?([^\\s\"',;&]+)|://[^/\\s:]*:([^@\\s]+)@");

    private final Map<String, Set<String>> byPrefix = new HashMap<>();

    void learn(KubeObject object) {
        if (!object.is("Secret")) {
            return;
        }
        Json.strings(object.json(), "/stringData").values().forEach(this::learnValue);
        for (String encoded : Json.strings(object.json(), "/data").values()) {
            try {
                learnValue(new String(Base64.getDecoder().decode(encoded.replaceAll("\\s", "")), UTF_8));
            } catch (IllegalArgumentException notBase64) {
                learnValue(encoded);
            }
        }
    }

    private void learnValue(String value) {
        if (value.strip().length() < SHORTEST) {
            return;
        }
        add(Base64.getEncoder().encodeToString(value.getBytes(UTF_8)));
        add(URLEncoder.encode(value.strip(), UTF_8));
        value.lines().map(String::strip).forEach(line -> {
            add(line);
            add(line.replace("\\", "\\\\").replace("\"", "\\\""));
        });
        EMBEDDED.matcher(value).results().forEach(match -> add(match.group(match.group(1) == null ? 2 : 1)));
    }

    private void add(String form) {
        if (form.length() >= SHORTEST) {
            byPrefix.computeIfAbsent(form.substring(0, SHORTEST), prefix -> new HashSet<>())
                    .add(form);
        }
    }

    String mask(String text) {
        BitSet hidden = new BitSet();
        for (int i = 0; !byPrefix.isEmpty() && i + SHORTEST <= text.length(); i++) {
            for (String form : byPrefix.getOrDefault(text.substring(i, i + SHORTEST), Set.of())) {
                if (text.startsWith(form, i)) {
                    hidden.set(i, i + form.length());
                }
            }
        }
        StringBuilder masked = new StringBuilder();
        int shown = 0;
        for (int start = hidden.nextSetBit(0); start >= 0; start = hidden.nextSetBit(shown)) {
            masked.append(text, shown, start).append("***");
            shown = hidden.nextClearBit(start);
        }
        return masked.append(text, shown, text.length()).toString();
    }
}
