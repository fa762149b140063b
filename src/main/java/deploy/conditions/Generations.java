package deploy.conditions;

import deploy.common.Json;
import deploy.conditions.Reading.Waiting;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Tells a report on the current spec from one on an earlier spec. */
final class Generations {
    private Generations() {}

    /** A wait, if the status as a whole is about an earlier generation. */
    static Optional<Reading> awaitStatus(JsonNode object) {
        return isBehind(object.path("status"), object) ? Optional.of(await(object)) : Optional.empty();
    }

    /** Whether a status or a condition names an earlier generation. One that names none is taken at its word. */
    static boolean isBehind(JsonNode report, JsonNode object) {
        return Json.number(report, "/observedGeneration", Long.MAX_VALUE) < current(object);
    }

    static Waiting await(JsonNode object) {
        return new Waiting("its controller has not reported on generation " + current(object) + " yet");
    }

    private static long current(JsonNode object) {
        return Json.number(object, "/metadata/generation", Long.MIN_VALUE);
    }
}
