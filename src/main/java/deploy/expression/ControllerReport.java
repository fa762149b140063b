package deploy.expression;

import deploy.model.Condition;
import deploy.util.Json;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Quotes what a controller reports in a status or a condition. */
public final class ControllerReport {
    private static final List<String> CAUSE_FIELDS = List.of(
            "reason", "phaseReason", "message", "lastMessage", "description", "errorMessage", "error", "error/message");

    private ControllerReport() {}

    public static String of(Condition condition) {
        return condition.type() + "=" + condition.status() + explanation(condition.json());
    }

    /** The reason and message fields in parentheses, after a space; empty if there are none. */
    public static String explanation(JsonNode report) {
        String cause = CAUSE_FIELDS.stream()
                .map(field -> Json.text(report, "/" + field).strip())
                .filter(text -> !text.isEmpty())
                .distinct()
                .collect(Collectors.joining(": "));
        return cause.isEmpty() ? "" : " (" + cause + ")";
    }
}
