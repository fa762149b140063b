package deploy.action;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.plan.Normaliser;
import deploy.release.Release;
import deploy.util.Json;
import deploy.util.Parallel;
import deploy.yaml.Yaml;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Keeps the passwords that a chart made up on an earlier try of its install, which may open data by now. A value counts
 * as made up if two renders disagree on it, so one that the user has corrected is not kept.
 */
record GeneratedValues(KubeClient client) {
    /** A shorter value may occur in other text by chance. */
    private static final int SHORTEST_INSIDE_TEXT = 8;

    private record Key(String namespace, String secret, String name) {}

    /**
     * The release with the live value wherever it has a newly made-up one.
     *
     * @param secrets picks the objects of a release among which to look
     */
    Release keep(Release rendered, Supplier<Release> renderAgain, Function<Release, List<KubeObject>> secrets) {
        Map<Key, String> fresh = values(secrets.apply(rendered), rendered.namespace());
        Map<Key, String> live = values(read(fresh), rendered.namespace());
        live.entrySet()
                .removeIf(entry -> entry.getValue().equals(fresh.getOrDefault(entry.getKey(), entry.getValue())));
        if (live.isEmpty()) {
            return rendered;
        }
        Map<Key, String> again = values(secrets.apply(renderAgain.get()), rendered.namespace());
        Map<String, String> replacements = new HashMap<>();
        fresh.forEach((key, value) -> {
            if (live.containsKey(key) && !value.equals(again.get(key))) {
                replacements.put(decode(value), decode(live.get(key)));
            }
        });
        return replacements.isEmpty() ? rendered : rendered.withManifests(text -> rewrite(text, replacements));
    }

    private List<KubeObject> read(Map<Key, String> declared) {
        List<Key> secrets = declared.keySet().stream()
                .map(key -> new Key(key.namespace(), key.secret(), ""))
                .distinct()
                .toList();
        return Parallel.map(secrets, key -> client.get(ApiResource.SECRETS, key.namespace(), key.secret())).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    /** In base64. */
    private static Map<Key, String> values(List<KubeObject> objects, String namespace) {
        Map<Key, String> values = new HashMap<>();
        objects.stream()
                .filter(object -> object.is("Secret") && !object.name().isEmpty())
                .map(secret -> Normaliser.prepare(secret, ApiResource.SECRETS, namespace))
                .forEach(secret -> Json.strings(secret.json(), "/data")
                        .forEach((key, value) -> values.put(new Key(secret.namespace(), secret.name(), key), value)));
        return values;
    }

    /** A password may also stand in a URL or a settings file. A text without any stays as Helm wrote it. */
    private static String rewrite(String manifest, Map<String, String> replacements) {
        List<KubeObject> before = Manifest.objects(manifest);
        List<KubeObject> after = before.stream()
                .map(object -> object.edit(json -> {
                    JsonNode data = object.is("Secret") ? json.remove("data") : null;
                    mapStrings(json, text -> toText(replace(toBytes(text), replacements)));
                    if (data != null) {
                        json.set(
                                "data", mapStrings(data, value -> encode(replace(decode(value), replacements), value)));
                    }
                }))
                .toList();
        return after.equals(before)
                ? manifest
                : after.stream()
                        .map(object ->
                                "---\n" + (object.source().isEmpty() ? "" : "# Source: " + object.source() + "\n")
                                        + Yaml.write(object.json()))
                        .collect(Collectors.joining());
    }

    private static String replace(String text, Map<String, String> replacements) {
        return Optional.ofNullable(replacements.get(text)).orElseGet(() -> {
            String replaced = text;
            for (Map.Entry<String, String> each : replacements.entrySet()) {
                if (each.getKey().length() >= SHORTEST_INSIDE_TEXT) {
                    replaced = replaced.replace(each.getKey(), each.getValue());
                }
            }
            return replaced;
        });
    }

    private static JsonNode mapStrings(JsonNode node, UnaryOperator<String> change) {
        if (node instanceof ObjectNode map) {
            map.properties().forEach(entry -> entry.setValue(mapStrings(entry.getValue(), change)));
        } else if (node instanceof ArrayNode list) {
            for (int i = 0; i < list.size(); i++) {
                list.set(i, mapStrings(list.get(i), change));
            }
        }
        return node.isString() ? StringNode.valueOf(change.apply(node.asString())) : node;
    }

    /** Values are held with one character for each byte, since a Secret's need not be text. */
    private static String decode(String base64) {
        try {
            return new String(Base64.getMimeDecoder().decode(base64), ISO_8859_1);
        } catch (IllegalArgumentException e) {
            return base64;
        }
    }

    /** A value that has not changed keeps its spelling, so that the server still refuses a malformed one. */
    private static String encode(String bytes, String original) {
        return bytes.equals(decode(original))
                ? original
                : Base64.getEncoder().encodeToString(bytes.getBytes(ISO_8859_1));
    }

    private static String toBytes(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    private static String toText(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }
}
