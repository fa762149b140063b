package deploy.policy;

import deploy.expression.WaitRule;
import deploy.model.FieldPath;
import deploy.model.KubeObject;
import deploy.policy.ObjectPolicy.PolicyBuilder;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.yaml.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One item of a policy file's {@code resources}: the objects that it matches, and its settings for them. */
record PolicyEntry(
        String place, Match match, List<Consumer<PolicyBuilder>> settings, List<Dependency> after, ObjectNode json) {

    private static final List<String> ORDER_KEYS = List.of("weight", "after");
    private static final List<String> STORED_KEYS = List.of("weight", "after", "ignoreFields");

    /** The name or pattern of the releases that it is for; empty for all. */
    String release() {
        return release(json, place);
    }

    static String release(ObjectNode json, String place) {
        return json.has("release") ? scalar(json, "release", place) : "";
    }

    /**
     * Applies the settings. An object never depends on itself, so "everything after the database" leaves the database
     * out; an entry whose match and target are the same is still reported as a cycle.
     */
    void applyTo(PolicyBuilder builder, KubeObject object) {
        settings.forEach(setting -> setting.accept(builder));
        builder.after.addAll(Lists.filter(
                after, each -> !each.target().test(object) || each.target().equals(match)));
    }

    List<String> unmask() {
        return texts(json.path("unmask"), place + ": unmask");
    }

    PolicyEntry withoutOrder() {
        return parse(json.deepCopy().without(ORDER_KEYS), place);
    }

    /** The entry's match with its order and ignored fields; empty if it sets neither. */
    Optional<ObjectNode> storedPart() {
        return STORED_KEYS.stream().anyMatch(json::has)
                ? Optional.of(json.deepCopy().retain(Lists.concat(PolicySchema.MATCH.keys(), STORED_KEYS)))
                : Optional.empty();
    }

    static PolicyEntry parse(JsonNode node, String place) {
        ObjectNode json = map(node, place, PolicySchema.ENTRY);
        Match match = match(json, place);
        List<Dependency> after = dependencies(json.path("after"), place + ": after");
        PolicyEntry entry = new PolicyEntry(place, match, new ArrayList<>(), after, json);
        for (Setting<?> setting : Setting.ALL) {
            if (json.has(setting.key())) {
                entry.settings().add(setting.read(scalar(json, setting.key(), place), place));
            }
        }
        List<FieldPath> ignored = fieldPaths(json.path("ignoreFields"), place + ": ignoreFields");
        entry.settings().add(builder -> builder.ignoreFields.addAll(ignored));
        List<String> unmasked = entry.unmask();
        entry.settings().add(builder -> builder.unmask.addAll(unmasked));
        if (json.has("ready") || json.has("failed")) {
            WaitRule rule = WaitRule.parse(json.path("ready"), json.path("failed"), place);
            entry.settings().add(builder -> builder.rule = Optional.of(rule));
        }
        return entry;
    }

    /** Reads {@code after}, which is one target or a list of them. */
    private static List<Dependency> dependencies(JsonNode after, String place) {
        if (!after.isArray()) {
            return after.isMissingNode() ? List.of() : List.of(dependency(after, place));
        }
        return IntStream.range(0, after.size())
                .mapToObj(i -> dependency(after.path(i), place + "[" + i + "]"))
                .toList();
    }

    /** Paths under stringData are rewritten to data, where the API server stores a Secret's values. */
    private static List<FieldPath> fieldPaths(JsonNode fields, String place) {
        List<FieldPath> paths = new ArrayList<>();
        for (String text : texts(fields, place)) {
            try {
                paths.add(FieldPath.parse(text.replaceFirst("^([./]?)stringData\\b", "$1data")));
            } catch (IllegalArgumentException e) {
                throw new DeployException("%s has \"%s\": %s".formatted(place, text, e.getMessage()));
            }
        }
        return paths;
    }

    /** Reads one value, or a list of them. */
    static List<String> texts(JsonNode node, String place) {
        List<String> texts = (node.isArray() || node.isMissingNode() ? Json.items(node, "") : List.of(node))
                .stream().map(item -> Json.text(item, "").strip()).toList();
        if (texts.contains("")) {
            throw new DeployException(place + ": expected one value, or a list of them");
        }
        return texts;
    }

    private static Dependency dependency(JsonNode node, String place) {
        ObjectNode json = map(node, place, PolicySchema.DEPENDENCY);
        try {
            return Dependency.of(match(json, place), json.has("state") ? scalar(json, "state", place) : "ready");
        } catch (IllegalArgumentException e) {
            throw new DeployException(place + ": " + e.getMessage());
        }
    }

    private static Match match(ObjectNode json, String place) {
        return Match.of(key -> json.has(key) ? scalar(json, key, place) : "");
    }

    private static String scalar(ObjectNode json, String key, String place) {
        String text = Json.text(json.path(key), "").strip();
        if (text.isEmpty()) {
            throw new DeployException(place + ": " + key + ": expected one value");
        }
        return text;
    }

    static ObjectNode map(JsonNode node, String place, Schema schema) {
        List<String> keys = schema.keys();
        String expected = String.join(", ", keys);
        if (!(node instanceof ObjectNode json)) {
            throw new DeployException(place + ": expected a map with the keys: " + expected);
        }
        for (String key : json.propertyNames()) {
            if (!keys.contains(key)) {
                throw new DeployException("%s: unknown key \"%s\"; expected: %s".formatted(place, key, expected));
            }
        }
        return json;
    }
}
