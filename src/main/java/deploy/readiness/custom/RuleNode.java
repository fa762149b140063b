package deploy.readiness.custom;

import deploy.yaml.Schema;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/** A value in a file of rules, which knows its place for error messages. */
record RuleNode(JsonNode json, JsonPointer place) {
    static final class Mistake extends RuntimeException {
        private static final long serialVersionUID = 1;

        final JsonPointer place;

        private Mistake(JsonPointer place, String problem) {
            super(problem);
            this.place = place;
        }
    }

    boolean has(String key) {
        return json.has(key);
    }

    RuleNode get(String key) {
        return new RuleNode(json.path(key), place.appendProperty(key));
    }

    RuleNode require(String key) {
        if (!has(key)) {
            throw mistake("\"" + key + "\" is missing");
        }
        return get(key);
    }

    /** A list's items, a single value as a list of one, or nothing for an absent key. */
    List<RuleNode> items() {
        if (!json.isArray()) {
            return json.isMissingNode() ? List.of() : List.of(this);
        }
        return IntStream.range(0, json.size())
                .mapToObj(i -> new RuleNode(json.get(i), place.appendIndex(i)))
                .toList();
    }

    String text(String expected) {
        if (!json.isString() || json.asString().isBlank()) {
            throw mistake("expected " + expected);
        }
        return json.asString();
    }

    String textLike(String pattern, String expected) {
        String text = text(expected).strip();
        if (!text.matches(pattern)) {
            throw mistake("expected " + expected + ", but found \"" + text + "\"");
        }
        return text;
    }

    void checkKeys(Schema... forms) {
        List<String> keys = Stream.of(forms)
                .flatMap(form -> form.keys().stream())
                .distinct()
                .toList();
        String expected = String.join(", ", keys);
        if (!json.isObject()) {
            throw mistake("expected a map with the keys: " + expected);
        }
        for (String key : json.propertyNames()) {
            if (!keys.contains(key)) {
                throw get(key).mistake("unknown key \"%s\"; expected: %s".formatted(key, expected));
            }
        }
    }

    Mistake mistake(String problem) {
        return new Mistake(place, problem);
    }
}
