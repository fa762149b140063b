package deploy.readiness.custom;

import deploy.expression.ControllerReport;
import deploy.expression.Generations;
import deploy.expression.Reading;
import deploy.expression.Reading.Ready;
import deploy.expression.Reading.Unknown;
import deploy.expression.Reading.Waiting;
import deploy.model.Condition;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads a status of unknown kind by the conditions and phases that most controllers use. */
record Conventions(JsonNode object) {
    private static final List<String> GOOD_ENDINGS = StatusWords.of("""
            ready healthy synced synchronized valid reconciled accepted admitted programmed applied deployed
            succeeded successful success""");
    private static final Set<String> BAD_WORDS =
            Set.of("failed", "failure", "error", "errors", "invalid", "degraded", "unhealthy");
    private static final Pattern TURNED_OFF =
            Pattern.compile("(?i)disabled|skipped|not_?(enabled|configured|required|requested|needed|applicable)");

    Reading read() {
        boolean hasStatus = !object.path("status").isEmpty();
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
                .or(() -> when(troubledPart(), Conventions::await))
                .or(this::byGoodSigns)
                .or(this::staleness)
                .orElse(new Unknown(hasStatus ? "its status does not say if it is ready" : "it has no status"));
    }

    /** Suspension is checked before the generation, since a controller does not update a suspended object's status. */
    private Optional<Reading> suspension() {
        if (Json.flag(object, "/spec/suspend")) {
            return Optional.of(Ready.held("suspended"));
        }
        String byCrossplane = Json.text(object, "/metadata/annotations/crossplane.io~1paused");
        boolean paused = Json.flag(object, "/spec/paused") || byCrossplane.equals("true");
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
        List<Reading> signs = new ArrayList<>();
        flag().ifPresent(signs::add);
        replicas().ifPresent(signs::add);
        byPhase(any -> true).ifPresent(signs::add);
        Optional<Condition> done = first("True", "Complete", "Completed", "Synced", "Reconciled", "Successful");
        when(done, Conventions::bySummary).ifPresent(signs::add);
        return Lists.first(signs, Waiting.class::isInstance)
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
        return Lists.first(Lists.mapPresent(List.of(types), type -> Condition.find(object, type)), wanted);
    }

    // The weaker signs below count only where no condition sums up the object, and never fail it.

    /** Finds a condition that reports a failing part, such as DatabaseReady=False or ReconcileError=True. */
    private Optional<Condition> troubledPart() {
        return Lists.first(conditions(), each -> !Generations.isBehind(each.json(), object) && isTrouble(each));
    }

    /** Waits if every condition is about an earlier generation. A single such condition may just be a leftover. */
    private Optional<Reading> staleness() {
        List<Condition> all = conditions();
        boolean stale = !all.isEmpty()
                && !object.path("status").has("observedGeneration")
                && all.stream().allMatch(condition -> Generations.isBehind(condition.json(), object));
        return stale ? Optional.of(Generations.await(object)) : Optional.empty();
    }

    /** Reads a boolean status field such as {@code ready: false}. */
    private Optional<Reading> flag() {
        JsonNode status = object.path("status");
        String field = status.path("ready").isBoolean() ? "ready" : "healthy";
        Reading unready = new Waiting(field + " is false" + ControllerReport.explanation(status));
        return status.path(field).booleanValueOpt().map(ready -> ready ? Reading.READY : unready);
    }

    /** Compares readyReplicas with status.replicas before spec.replicas, which an autoscaler may overrule. */
    private Optional<Reading> replicas() {
        long ready = Json.number(object, "/status/readyReplicas", -1);
        long existing = Json.number(object, "/status/replicas", 0);
        long wanted = existing > 0 ? existing : Json.number(object, "/spec/replicas", 0);
        if (ready < 0 || wanted == 0) {
            return Optional.empty();
        }
        return Optional.of(
                ready < wanted ? new Waiting(ready + " of " + wanted + " replicas are ready") : Reading.READY);
    }

    /** The object's latest condition of each type, and those of its ancestors. */
    private List<Condition> conditions() {
        List<Condition> conditions = new ArrayList<>();
        Set<String> types = new LinkedHashSet<>(Lists.map(Condition.all(object), Condition::type));
        types.forEach(type -> Condition.find(object, type).ifPresent(conditions::add));
        // A policy of the Gateway API has its conditions under each object that it is attached to.
        for (JsonNode ancestor : Json.items(object, "/status/ancestors")) {
            conditions.addAll(Lists.map(Json.items(ancestor, "/conditions"), Condition::new));
        }
        return conditions;
    }

    private static boolean isTrouble(Condition condition) {
        List<String> words = StatusWords.of(condition.type());
        boolean bad = words.stream().anyMatch(BAD_WORDS::contains);
        boolean turnedOff = TURNED_OFF.matcher(condition.reason()).find();
        if (turnedOff || words.contains("last") || (!bad && !StatusWords.endsIn(words, GOOD_ENDINGS))) {
            return false;
        }
        return bad == StatusWords.isNegated(words) ? condition.isFalse() : condition.isTrue();
    }
}
