package deploy.readiness.custom;

import deploy.util.Json;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The controller's own words for a state, which stand next to it in a status or a condition. */
final class Cause {
    private Cause() {}

    /** In brackets after a space, or empty. */
    static String in(JsonNode report) {
        String cause = Stream.of("/reason", "/phaseReason", "/message", "/errorMessage", "/error")
                .map(field -> Json.text(report, field).strip())
                .filter(text -> !text.isEmpty())
                .distinct()
                .collect(Collectors.joining(": "));
        return cause.isEmpty() ? "" : " (" + cause + ")";
    }
}
