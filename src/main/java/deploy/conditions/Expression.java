package deploy.conditions;

import deploy.common.Json;
import deploy.conditions.JsonPath.Match;
import java.util.List;
import java.util.Optional;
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
            return path.walk(object).stream()
                    .map(match -> new Finding(
                            holds(match.value()), Generations.isBehind(match.holder(), object), seen(match)))
                    .toList();
        }

        private boolean holds(JsonNode found) {
            return JsonPath.exists(found)
                    && value.map(Json.text(found, "").strip()::equals).orElse(true);
        }

        private String seen(Match match) {
            JsonNode found = match.value();
            if (!JsonPath.exists(found)) {
                return label + " is not set";
            }
            String shown = found.isContainer() ? "set" : found.toString();
            String wanted = holds(found) ? "" : ", not \"" + value.orElse("") + "\"";
            return Condition.of(match.holder()).map(Condition::describe).orElse(label + " is " + shown + wanted);
        }
    }
}
