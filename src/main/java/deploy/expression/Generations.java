package deploy.expression;

import deploy.expression.Reading.Failed;
import deploy.expression.Reading.Waiting;
import deploy.model.Condition;
import deploy.util.Json;
import java.util.Comparator;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Tells a report on the current spec from one on an earlier spec. */
public final class Generations {
    private Generations() {}

    /** Waits if {@code status.observedGeneration} is behind. */
    public static Optional<Reading> awaitStatus(JsonNode object) {
        return isBehind(object.path("status"), object) ? Optional.of(await(object)) : Optional.empty();
    }

    /** Whether a status or a condition names an earlier generation. One that names none counts as current. */
    public static boolean isBehind(JsonNode report, JsonNode object) {
        return Json.number(report, "/observedGeneration", Long.MAX_VALUE) < current(object);
    }

    /** Whether the status, or any condition in it, names the current generation. */
    public static boolean isReportedOn(JsonNode object) {
        return object.path("status").findValues("observedGeneration").stream()
                .anyMatch(generation -> Json.number(generation, "", -1) >= current(object));
    }

    /** The object without a stale observedGeneration, so that its status counts as current. */
    public static JsonNode asIfObserved(JsonNode object) {
        if (!isBehind(object.path("status"), object)) {
            return object;
        }
        JsonNode copy = object.deepCopy();
        copy.withObject("/status").remove("observedGeneration");
        return copy;
    }

    /** Some controllers record a generation only once it works, so their last error may be the cause. */
    public static Waiting await(JsonNode object) {
        String lastReport = Condition.find(object, "Ready")
                .filter(ready -> !ready.is("True"))
                .map(ready -> "; last report: " + ControllerReport.of(ready))
                .orElseGet(() -> ControllerReport.explanation(object.path("status")));
        return new Waiting("its controller has not caught up with generation " + current(object) + lastReport);
    }

    /**
     * Returns a failure, unless it may be the one that this change fixes: the controller reports no generation, and has
     * not written the status since the spec was changed.
     */
    public static Reading failure(JsonNode object, String why) {
        boolean leftOver = current(object) > 1
                && object.path("status").findValue("observedGeneration") == null
                && lastWrite(object, "status")
                        .flatMap(status -> lastWrite(object, "spec").filter(spec -> spec.compareTo(status) > 0))
                        .isPresent();
        return leftOver ? new Waiting("no report since its last change; before that, " + why) : new Failed(why);
    }

    static long current(JsonNode object) {
        return Json.number(object, "/metadata/generation", 0);
    }

    /** The server writes these times in UTC to the second, so they sort as text. */
    private static Optional<String> lastWrite(JsonNode object, String field) {
        return Json.items(object, "/metadata/managedFields").stream()
                .filter(entry -> entry.path("fieldsV1").has("f:" + field))
                .map(entry -> Json.text(entry, "/time"))
                .max(Comparator.naturalOrder());
    }
}
