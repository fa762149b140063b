package deploy.readiness.custom;

import deploy.expression.ControllerReport;
import deploy.expression.Generations;
import deploy.expression.Reading;
import deploy.expression.Reading.Waiting;
import deploy.model.Condition;
import deploy.util.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Weaker signs in a status. They count only where no condition sums up the object, and never fail it. */
final class StatusHeuristics {
    private static final List<String> GOOD_ENDINGS = StatusWords.of("""
            ready healthy synced synchronized valid reconciled accepted admitted programmed applied deployed
            succeeded successful success""");
    private static final Set<String> BAD_WORDS =
            Set.of("failed", "failure", "error", "errors", "invalid", "degraded", "unhealthy");
    private static final Pattern TURNED_OFF =
            Pattern.compile("(?i)disabled|skipped|not_?(enabled|configured|required|requested|needed|applicable)");

    private StatusHeuristics() {}

    /** Finds a condition that reports a failing part, such as DatabaseReady=False or ReconcileError=True. */
    static Optional<Condition> troubledPart(JsonNode object) {
        return conditions(object)
                .filter(condition -> !Generations.isBehind(condition.json(), object))
                .filter(StatusHeuristics::isTrouble)
                .findFirst();
    }

    /** Waits if every condition is about an earlier generation. A single such condition may just be a leftover. */
    static Optional<Reading> staleness(JsonNode object) {
        List<Condition> all = conditions(object).toList();
        boolean stale = !all.isEmpty()
                && !object.path("status").has("observedGeneration")
                && all.stream().allMatch(condition -> Generations.isBehind(condition.json(), object));
        return stale ? Optional.of(Generations.await(object)) : Optional.empty();
    }

    /** Reads a boolean status field such as {@code ready: false}. */
    static Optional<Reading> flag(JsonNode object) {
        JsonNode status = object.path("status");
        return Stream.of("ready", "healthy")
                .filter(field -> status.path(field).isBoolean())
                .findFirst()
                .map(field -> status.path(field).booleanValue()
                        ? Reading.READY
                        : new Waiting(field + " is false" + ControllerReport.explanation(status)));
    }

    /** Compares readyReplicas with status.replicas before spec.replicas, which an autoscaler may overrule. */
    static Optional<Reading> replicas(JsonNode object) {
        long ready = Json.number(object, "/status/readyReplicas", -1);
        long existing = Json.number(object, "/status/replicas", 0);
        long wanted = existing > 0 ? existing : Json.number(object, "/spec/replicas", 0);
        if (ready < 0 || wanted == 0) {
            return Optional.empty();
        }
        return Optional.of(
                ready < wanted ? new Waiting(ready + " of " + wanted + " replicas are ready") : Reading.READY);
    }

    private static Stream<Condition> conditions(JsonNode object) {
        return Stream.concat(ownConditions(object), ancestorsConditions(object));
    }

    /** The object's latest condition of each type. */
    private static Stream<Condition> ownConditions(JsonNode object) {
        return Condition.all(object).stream()
                .map(Condition::type)
                .distinct()
                .flatMap(type -> Condition.find(object, type).stream());
    }

    /** A policy of the Gateway API has its conditions under each object that it is attached to. */
    private static Stream<Condition> ancestorsConditions(JsonNode object) {
        return Json.items(object, "/status/ancestors").stream()
                .flatMap(ancestor -> Json.items(ancestor, "/conditions").stream())
                .map(Condition::new);
    }

    private static boolean isTrouble(Condition condition) {
        List<String> words = StatusWords.of(condition.type());
        boolean bad = words.stream().anyMatch(BAD_WORDS::contains);
        if ((!bad && !StatusWords.endsIn(words, GOOD_ENDINGS))
                || words.contains("last")
                || TURNED_OFF.matcher(condition.reason()).find()) {
            return false;
        }
        return bad == StatusWords.isNegated(words) ? condition.isFalse() : condition.isTrue();
    }
}
