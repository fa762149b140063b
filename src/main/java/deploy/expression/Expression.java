package deploy.expression;

import deploy.expression.JsonPath.Selection;
import deploy.model.Condition;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** A test of an object, written as for {@code kubectl wait --for}. */
public sealed interface Expression {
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
            return Lists.map(path.walk(object), match -> {
                boolean holds = JsonPath.exists(match.value())
                        && accepts.test(Json.text(match.value(), "").strip());
                return new ExpressionResult(
                        holds, Generations.isBehind(match.holder(), object), describe(match, holds, object));
            });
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
            String wanted = holds || value.isEmpty() ? "" : ", not \"" + value.get() + "\"";
            JsonNode holder = match.holder();
            return holder.has("type") && holder.has("status")
                    ? ControllerReport.of(new Condition(holder))
                    : label + " is " + shown + wanted + ControllerReport.explanation(holder);
        }
    }

    /** In rule files only: matches a regular expression, where {@code <generation>} is the object's generation. */
    record Like(OnPath at, String pattern) implements Expression {
        @Override
        public List<ExpressionResult> test(JsonNode object) {
            String generation = Long.toString(Generations.current(object));
            Pattern wanted = Pattern.compile(pattern.replace("<generation>", generation));
            return at.test(object, wanted.asPredicate());
        }
    }

    /** Negates another expression for each value that it selects, and holds for an absent value too. */
    record Not(Expression other) implements Expression {
        @Override
        public List<ExpressionResult> test(JsonNode object) {
            return Lists.map(other.test(object), it -> new ExpressionResult(!it.holds(), it.stale(), it.description()));
        }
    }

    /** Compares two counts, or two lists of them item by item. Go leaves out a count of zero, so an absent one is 0. */
    record Below(OnPath at, OnPath limit) implements Expression {
        @Override
        public List<ExpressionResult> test(JsonNode object) {
            List<Long> counts = counts(at, object);
            List<Long> limits = counts(limit, object);
            return IntStream.range(0, counts.size())
                    .mapToObj(i -> compare(counts.get(i), limits.get(Math.min(i, limits.size() - 1))))
                    .toList();
        }

        private ExpressionResult compare(long count, long wanted) {
            return new ExpressionResult(
                    count < wanted, false, at.label() + " is " + count + ", and " + limit.label() + " is " + wanted);
        }

        private static List<Long> counts(OnPath of, JsonNode object) {
            return Lists.map(of.path().walk(object), match -> Json.number(match.value(), "", 0));
        }
    }
}
