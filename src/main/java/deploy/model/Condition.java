package deploy.model;

import deploy.util.Json;
import deploy.util.Lists;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** One entry of {@code status.conditions}. As in kubectl, type and status are compared without regard to case. */
public record Condition(JsonNode json) {
    public static List<Condition> all(JsonNode object) {
        return Lists.map(Json.items(object, "/status/conditions"), Condition::new);
    }

    /** Some controllers append conditions, so among several of one type, the one with the latest transition is used. */
    public static Optional<Condition> find(JsonNode object, String type) {
        return all(object).stream()
                .filter(condition -> condition.type().equalsIgnoreCase(type))
                .reduce((kept, next) ->
                        next.lastTransitionTime().compareTo(kept.lastTransitionTime()) >= 0 ? next : kept);
    }

    public String type() {
        return Json.text(json, "/type");
    }

    public String status() {
        return Json.text(json, "/status");
    }

    public String reason() {
        return Json.text(json, "/reason");
    }

    public String message() {
        return Json.text(json, "/message");
    }

    public boolean is(String status) {
        return status().equalsIgnoreCase(status);
    }

    public boolean isTrue() {
        return is("True");
    }

    public boolean isFalse() {
        return is("False");
    }

    /** The reason and the message, as far as they are set. */
    public String why() {
        return reason().isEmpty() || message().isEmpty() ? reason() + message() : reason() + ": " + message();
    }

    /** When the status last changed, if the controller says. */
    public Optional<Instant> since() {
        return Json.time(json, "/lastTransitionTime");
    }

    private String lastTransitionTime() {
        return Json.text(json, "/lastTransitionTime");
    }
}
