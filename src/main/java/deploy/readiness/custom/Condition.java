package deploy.readiness.custom;

import deploy.util.Json;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** One entry of a list of conditions. As in kubectl, type and status are compared without regard to case. */
record Condition(JsonNode node) {
    static List<Condition> all(JsonNode object) {
        return Json.items(object, "/status/conditions").stream()
                .map(Condition::new)
                .toList();
    }

    /** Some controllers append to the list, so the entry that changed last is the one that holds. */
    static Optional<Condition> find(JsonNode object, String type) {
        return all(object).stream()
                .filter(condition -> condition.type().equalsIgnoreCase(type))
                .reduce((kept, next) -> next.changedAt().compareTo(kept.changedAt()) >= 0 ? next : kept);
    }

    static Optional<Condition> of(JsonNode node) {
        return node.has("type") && node.has("status") ? Optional.of(new Condition(node)) : Optional.empty();
    }

    String type() {
        return Json.text(node, "/type");
    }

    boolean is(String status) {
        return Json.text(node, "/status").equalsIgnoreCase(status);
    }

    String describe() {
        return type() + "=" + Json.text(node, "/status") + Cause.in(node);
    }

    private String changedAt() {
        return Json.text(node, "/lastTransitionTime");
    }
}
