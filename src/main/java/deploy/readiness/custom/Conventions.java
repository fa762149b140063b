package deploy.readiness.custom;

import deploy.expression.ControllerReport;
import deploy.expression.Generations;
import deploy.expression.Reading;
import deploy.expression.Reading.Ready;
import deploy.expression.Reading.Unknown;
import deploy.expression.Reading.Waiting;
import deploy.model.Condition;
import deploy.util.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads a status of unknown kind by the conditions and phases that most controllers use. */
record Conventions(JsonNode object) {
    Reading read() {
        return suspension()
                .or(() -> Generations.awaitStatus(object))
                .or(() -> when(first("True", "Stalled"), this::failure))
                .or(() -> when(first("True", "Paused", "Suspended"), paused -> Ready.held("paused")))
                .or(this::scaledToZero)
                .or(() -> when(first("True", "Reconciling"), this::awaitReconciling))
                .or(() -> when(first("False", "Synced"), Conventions::await))
                .or(() -> when(find(any -> true, "Ready"), this::byReady))
                .or(() -> when(first("True", "Failed"), this::failure))
                .or(() -> byPhase(phase -> phase.meaning() != Phase.Meaning.GOOD))
                .or(() -> when(errorCondition(), Conventions::await))
                .or(() -> when(find(any -> true, "Available", "Healthy", "Succeeded"), Conventions::bySummary))
                .or(() -> when(StatusHeuristics.troubledPart(object), Conventions::await))
                .or(this::byGoodSigns)
                .or(() -> StatusHeuristics.staleness(object))
                .orElseGet(() -> new Unknown(
                        object.path("status").isEmpty()
                                ? "it has no status"
                                : "its status does not say if it is ready"));
    }

    /** Suspension is checked before the generation, since a controller does not update a suspended object's status. */
    private Optional<Reading> suspension() {
        if (Json.flag(object, "/spec/suspend")) {
            return Optional.of(Ready.held("suspended"));
        }
        boolean paused = Json.flag(object, "/spec/paused")
                || Json.text(object, "/metadata/annotations/crossplane.io~1paused")
                        .equals("true");
        return paused ? Optional.of(Ready.held("paused")) : Optional.empty();
    }

    /** Many controllers report an object with no pods as unavailable, even if it has zero replicas. */
    private Optional<Reading> scaledToZero() {
        boolean zero = Json.number(object, "/spec/replicas", -1) == 0
                && first("False", "Ready", "Available").isPresent();
        return zero ? Optional.of(Ready.held("scaled to zero")) : Optional.empty();
    }

    private Reading byReady(Condition ready) {
        if (ready.is("True")) {
            return new Ready(errorCondition().map(ControllerReport::of).orElse(""), false);
        }
        // Next to Ready, Failed=True is how many controllers report an error that they go on retrying.
        return byPhase(phase -> phase.meaning() == Phase.Meaning.FAILED)
                .orElseGet(() -> await(first("True", "Failed").orElse(ready)));
    }

    /** While a controller retries, the cause is in Ready. */
    private Reading awaitReconciling(Condition reconciling) {
        return await(first("False", "Ready").orElse(reconciling));
    }

    /**
     * Controllers set these conditions while pods start or a dependency is down, and recover, so they only mean
     * waiting.
     */
    private Optional<Condition> errorCondition() {
        return first("True", "Degraded", "Error", "Invalid", "NotReady");
    }

    /** A phase such as Running often stays as it is while pods are down, so the flag and the count must agree. */
    private Optional<Reading> byGoodSigns() {
        List<Reading> signs = Stream.of(
                        StatusHeuristics.flag(object),
                        StatusHeuristics.replicas(object),
                        byPhase(any -> true),
                        when(
                                first("True", "Complete", "Completed", "Synced", "Reconciled", "Successful"),
                                Conventions::bySummary))
                .flatMap(Optional::stream)
                .toList();
        return signs.stream()
                .filter(Waiting.class::isInstance)
                .findFirst()
                .or(() -> signs.stream().findFirst())
                .or(() -> Phase.ofOtherFields(object).map(this::reading));
    }

    private Optional<Reading> byPhase(Predicate<Phase> decides) {
        return Phase.of(object).filter(decides).map(this::reading);
    }

    private Reading reading(Phase phase) {
        return switch (phase.meaning()) {
            case FAILED -> Generations.failure(object, phase.description());
            case TROUBLED, UNSETTLED -> new Waiting(phase.description());
            case HELD -> Ready.held(phase.description());
            case GOOD -> Reading.READY;
        };
    }

    private static Reading bySummary(Condition summary) {
        return summary.is("True") ? Reading.READY : await(summary);
    }

    private static Reading await(Condition condition) {
        return new Waiting(ControllerReport.of(condition));
    }

    private Reading failure(Condition condition) {
        return Generations.failure(object, ControllerReport.of(condition));
    }

    private Optional<Reading> when(Optional<Condition> deciding, Function<Condition, Reading> reading) {
        return deciding.map(condition ->
                Generations.isBehind(condition.json(), object) ? Generations.await(object) : reading.apply(condition));
    }

    private Optional<Condition> first(String status, String... types) {
        return find(condition -> condition.is(status), types);
    }

    private Optional<Condition> find(Predicate<Condition> wanted, String... types) {
        return Stream.of(types)
                .flatMap(type -> Condition.find(object, type).stream())
                .filter(wanted)
                .findFirst();
    }
}
