package deploy.readiness.custom;

import deploy.readiness.custom.JsonPath.Match;
import deploy.util.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A test of an object, written as for {@code kubectl wait --for}. */
sealed interface Expression {
    /** One finding for each value that the expression looks at; never none. */
    List<Finding> test(JsonNode object);

    record OnCondition(String type, String status) implements Expression {
        @Override
        public List<Finding> test(JsonNode object) {
            return List.of(Condition.find(object, type)
                    .map(found ->
                            new Finding(found.is(status), Generations.isBehind(found.node(), object), found.describe()))
                    .orElseGet(() -> new Finding(false, false, "no " + type + " condition yet")));
        }
    }

    record OnPath(String label, JsonPath path, Optional<String> value) implements Expression {
        @Override
        public List<Finding> test(JsonNode object) {
            return test(object, text -> value.map(text::equals).orElse(true));
        }

        List<Finding> test(JsonNode object, Predicate<String> accepts) {
            return path.walk(object).stream()
                    .map(match -> {
                        boolean holds = JsonPath.exists(match.value())
                                && accepts.test(Json.text(match.value(), "").strip());
                        return new Finding(
                                holds, Generations.isBehind(match.holder(), object), seen(match, holds, object));
                    })
                    .toList();
        }

        private String seen(Match match, boolean holds, JsonNode object) {
            JsonNode found = match.value();
            if (!JsonPath.exists(found)) {
                return label + " is not set";
            }
            if (Json.text(object, "/kind").equals("Secret")) {
                return label + (holds ? " matches" : " does not match");
            }
            String shown = found.isContainer() ? "a list or map" : found.toString();
            String wanted = value.filter(any -> !holds)
                    .map(text -> ", not \"" + text + "\"")
                    .orElse("");
            return Condition.of(match.holder())
                    .map(Condition::describe)
                    .orElseGet(() -> label + " is " + shown + wanted + Cause.in(match.holder()));
        }
    }

    /** The table's one addition to the language. In the pattern, {@code <generation>} is the object's. */
    record Like(OnPath at, String pattern) implements Expression {
        @Override
        public List<Finding> test(JsonNode object) {
            String generation = Long.toString(Generations.current(object));
            return at.test(
                    object,
                    Pattern.compile(pattern.replace("<generation>", generation)).asPredicate());
        }
    }
}
