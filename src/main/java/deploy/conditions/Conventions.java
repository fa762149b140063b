package deploy.conditions;

import deploy.common.Json;
import deploy.conditions.Reading.Failed;
import deploy.conditions.Reading.Ready;
import deploy.conditions.Reading.Silent;
import deploy.conditions.Reading.Waiting;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Reads a status of unknown kind by the conditions and phases that most controllers use. */
final class Conventions {
    private static final List<String> SUMMARIES = List.of("Ready", "Available", "Healthy", "Succeeded");
    private static final List<String> PHASE_FIELDS = List.of("phase", "state", "status", "health");
    private static final Set<String> GOOD =
            Set.of("ready", "running", "active", "available", "healthy", "bound", "succeeded", "completed");
    private static final Set<String> UNSETTLED =
            Set.of("pending", "creating", "provisioning", "initializing", "progressing", "updating", "error");

    private Conventions() {}

    static Reading read(JsonNode object) {
        return Generations.awaitStatus(object)
                .or(() -> when(object, "Stalled", "True", Failed::new))
                .or(() -> when(object, "Reconciling", "True", Waiting::new))
                .or(() -> when(object, "Synced", "False", Waiting::new))
                .or(() -> summary(object))
                .or(() -> phase(object))
                .orElseGet(() -> new Silent(
                        object.path("status").isEmpty()
                                ? "it has no status"
                                : "its status does not say if it is ready"));
    }

    private static Optional<Reading> when(
            JsonNode object, String type, String status, Function<String, Reading> reading) {
        return Condition.find(object, type)
                .filter(condition -> condition.is(status))
                .map(condition -> Generations.isBehind(condition.node(), object)
                        ? Generations.await(object)
                        : reading.apply(condition.describe()));
    }

    private static Optional<Reading> summary(JsonNode object) {
        return SUMMARIES.stream()
                .flatMap(type -> Condition.find(object, type).stream())
                .findFirst()
                .map(condition -> when(object, condition.type(), "True", seen -> new Ready(""))
                        .orElseGet(() -> new Waiting(condition.describe())));
    }

    private static Optional<Reading> phase(JsonNode object) {
        for (String field : PHASE_FIELDS) {
            String word = Json.text(object, "/status/" + field).toLowerCase(Locale.ROOT);
            String seen = field + " is " + Json.text(object, "/status/" + field);
            if (word.equals("failed")) {
                return Optional.of(new Failed(seen));
            }
            if (GOOD.contains(word) || UNSETTLED.contains(word)) {
                return Optional.of(GOOD.contains(word) ? new Ready("") : new Waiting(seen));
            }
        }
        return Optional.empty();
    }
}
