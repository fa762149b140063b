package deploy.readiness.custom;

import deploy.model.Condition;
import deploy.readiness.custom.JsonPath.Selection;
import deploy.util.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A test of an object, written as for {@code kubectl wait --for}. */
sealed interface Expression {
    /** One result for each value that the expression selects, and at least one. */
    List<ExpressionResult> test(JsonNode object);

    record OnCondition(String type, String status) implements Expression {
        @Override
        public List<ExpressionResult> test(JsonNode object) {
            return List.of(Condition.find(object, type)
                    .map(found -> new ExpressionResult(
                            found.is(status), Generations.isBehind(found.json(), object), ControllerReport.of(found)))
                    .orElseGet(() -> new ExpressionResult(false, false, "no " + type + " condition yet")));
        }
    }

    record OnPath(String label, JsonPath path, Optional<String> value) implements Expression {
        @Override
        public List<ExpressionResult> test(JsonNode object) {
            return test(object, text -> value.map(text::equals).orElse(true));
        }

        List<ExpressionResult> test(JsonNode object, Predicate<String> accepts) {
            return path.walk(object).stream()
                    .map(match -> {
                        boolean holds = JsonPath.exists(match.value())
                                && accepts.test(Json.text(match.value(), "").strip());
                        return new ExpressionResult(
                                holds, Generations.isBehind(match.holder(), object), describe(match, holds, object));
                    })
                    .toList();
        }

        private String describe(Selection match, boolean holds, JsonNode object) {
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
            JsonNode holder = match.holder();
            return holder.has("type") && holder.has("status")
                    ? ControllerReport.of(new Condition(holder))
                    : label + " is " + shown + wanted + ControllerReport.explanation(holder);
        }
    }

    /** A regular expression, which only the built-in rules can use. In the pattern, {@code <generation>} is the object's. */
    record Like(OnPath at, String pattern) implements Expression {
        @Override
        public List<ExpressionResult> test(JsonNode object) {
            String generation = Long.toString(Generations.current(object));
            return at.test(
                    object,
                    Pattern.compile(pattern.replace("<generation>", generation)).asPredicate());
        }
    }
}
