package deploy.model;

import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Names fields as a plan prints them, such as {@code spec.template.spec.containers[main].image}, or as a JSON pointer. A
 * list's item is picked by its name, its index or {@code *}. A key may hold dots.
 */
public record FieldPath(List<String> steps) {
    private static final Pattern STEP =
            Pattern.compile("\\[\"([^\"]+)\"]|\\['([^']+)']|\\[([\\w.*/-]+)]|\\.([^.\\[\\]\\s{}]+)");

    /** Throws IllegalArgumentException, saying what was expected. */
    public static FieldPath parse(String text) {
        List<String> steps = new ArrayList<>();
        if (text.startsWith("/")) {
            for (JsonPointer rest = JsonPointer.compile(text); !rest.matches(); rest = rest.tail()) {
                steps.add(rest.getMatchingProperty());
            }
        } else {
            String dotted = text.startsWith(".") ? text : "." + text;
            Matcher step = STEP.matcher(dotted);
            for (int at = 0; at < dotted.length(); at = step.end()) {
                if (!step.region(at, dotted.length()).lookingAt()) {
                    throw new IllegalArgumentException(
                            "expected a field, such as spec.template.spec.containers[main].image");
                }
                Stream<String> spellings = IntStream.rangeClosed(1, 4).mapToObj(step::group);
                steps.add(spellings.filter(Objects::nonNull).findFirst().orElseThrow());
            }
        }
        if (steps.contains("")
                || Set.of("*", "apiVersion", "kind").contains(steps.get(0))
                || steps.equals(List.of("metadata"))) {
            throw new IllegalArgumentException("expected a field of the object's content, such as spec.replicas");
        }
        return new FieldPath(List.copyOf(steps));
    }

    /** Makes the named fields of `target` what they are in `source`, wherever both have the map or list around them. */
    public void copy(JsonNode source, JsonNode target) {
        copy(source, target, steps);
    }

    private static void copy(JsonNode source, JsonNode target, List<String> steps) {
        if (target instanceof ObjectNode map && source.isObject()) {
            Set<String> keys = new LinkedHashSet<>(map.propertyNames());
            keys.addAll(source.propertyNames());
            keys.forEach(key -> remainingSteps(key, steps).ifPresent(rest -> copyField(source, map, key, rest)));
        } else if (target instanceof ArrayNode list && source.isArray()) {
            for (int index = 0; index < list.size(); index++) {
                copyItem(source, list, index, steps);
            }
        }
    }

    private static void copyField(JsonNode source, ObjectNode target, String key, List<String> rest) {
        if (!rest.isEmpty()) {
            copy(source.path(key), target.path(key), rest);
        } else if (source.has(key)) {
            target.set(key, source.path(key).deepCopy());
        } else {
            target.remove(key);
        }
    }

    private static void copyItem(JsonNode source, ArrayNode target, int index, List<String> steps) {
        String name = Json.text(target.path(index), "/name");
        Optional<JsonNode> namesake =
                Lists.first(source.values(), item -> Json.text(item, "/name").equals(name));
        JsonNode counterpart = name.isEmpty() ? source.path(index) : namesake.orElse(MissingNode.getInstance());
        remainingSteps(String.valueOf(index), steps)
                .or(() -> remainingSteps(name, steps))
                .ifPresent(rest -> {
                    if (!rest.isEmpty()) {
                        copy(counterpart, target.path(index), rest);
                    } else if (!counterpart.isMissingNode()) {
                        target.set(index, counterpart.deepCopy());
                    }
                });
    }

    /** The steps that are left after this key, which takes several if it holds dots. Empty if it does not match. */
    private static Optional<List<String>> remainingSteps(String key, List<String> steps) {
        for (int count = 1; count <= steps.size(); count++) {
            if (steps.get(0).equals("*") || key.equals(String.join(".", steps.subList(0, count)))) {
                return Optional.of(steps.subList(count, steps.size()));
            }
        }
        return Optional.empty();
    }
}
