package deploy.readiness.custom;

import deploy.expression.ControllerReport;
import deploy.util.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A word in a status that sums up the object's state. */
record Phase(Meaning meaning, String description) {
    /** The meanings are ordered worst first, and the worst counts when two fields disagree. */
    enum Meaning {
        FAILED("failed"),
        TROUBLED("""
                unavailable unhealthy unready degraded error errored err failing failure invalid rejected
                unschedulable backoff red"""),
        UNSETTLED("""
                pending creating provisioning initializing initialising starting progressing inprogress processing
                reconciling deploying installing updating upgrading applyingchanges scaling restarting restoring
                waiting stopping terminating deleting bootstrapping configuring migrating rolling"""),
        HELD("paused suspended stopped hibernated"),
        GOOD("""
                ready running active available healthy bound established provisioned deployed installed synced
                succeeded success successful complete completed operational reconciled valid accepted green""");

        private final String words;

        Meaning(String words) {
            this.words = words;
        }
    }

    private static final Map<String, Meaning> MEANINGS = Stream.of(Meaning.values())
            .flatMap(meaning -> Stream.of(meaning.words.split("\\s+")).map(word -> Map.entry(word, meaning)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    private static final int MOST_WORDS = 3;
    private static final Set<String> FIELD_ENDINGS = Set.of("phase", "state", "status", "health");
    private static final Set<String> NOT_THE_PRESENT = Set.of("last", "previous", "desired", "target", "next");

    /** Reads the phase from the status fields that describe the whole object. */
    static Optional<Phase> of(JsonNode object) {
        return Stream.of("phase", "state", "status", "health", "health/status")
                .flatMap(field -> in(object.path("status"), field).stream())
                .min(Comparator.comparing(Phase::meaning));
    }

    /**
     * Reads the phase from fields such as {@code clusterState} or {@code jobStatus.state}. Each may be about a part
     * that does not matter, so they count only if they agree, and never as a final failure.
     */
    static Optional<Phase> ofOtherFields(JsonNode object) {
        JsonNode status = object.path("status");
        List<Phase> phases = status.propertyNames().stream()
                .filter(Phase::namesAPhase)
                .flatMap(field -> Stream.of(field, field + "/phase", field + "/state", field + "/status"))
                .flatMap(field -> in(status, field).stream())
                .map(phase -> phase.meaning == Meaning.FAILED ? new Phase(Meaning.TROUBLED, phase.description) : phase)
                .toList();
        boolean agree = phases.stream().map(Phase::passes).distinct().count() == 1;
        return agree ? phases.stream().min(Comparator.comparing(Phase::meaning)) : Optional.empty();
    }

    private boolean passes() {
        return meaning == Meaning.HELD || meaning == Meaning.GOOD;
    }

    private static boolean namesAPhase(String field) {
        List<String> words = StatusWords.of(field);
        return StatusWords.endsIn(words, FIELD_ENDINGS) && words.stream().noneMatch(NOT_THE_PRESENT::contains);
    }

    private static Optional<Phase> in(JsonNode status, String field) {
        String text = Json.text(status, "/" + field);
        String description = field.replace('/', ' ') + " is " + text + ControllerReport.explanation(status);
        return meaning(subject(text)).map(meaning -> new Phase(meaning, description));
    }

    /**
     * The words before "for", "to" or "until", so that WaitingForReady reads as waiting. A longer text is ignored,
     * since it may say "0 failed".
     */
    private static List<String> subject(String text) {
        List<String> words = StatusWords.of(text).stream()
                .takeWhile(word -> !Set.of("for", "to", "until").contains(word))
                .toList();
        return words.size() > MOST_WORDS ? List.of() : words;
    }

    /** Among several words, any bad one decides; otherwise the last known word does, as in ProvisioningSucceeded. */
    private static Optional<Meaning> meaning(List<String> words) {
        Meaning whole = MEANINGS.get(String.join("", words));
        if (whole != null) {
            return Optional.of(whole);
        }
        List<Meaning> known =
                words.stream().map(MEANINGS::get).filter(Objects::nonNull).toList();
        if (StatusWords.isNegated(words)) {
            // NotReady clearly means unsettled, but NoError and "Running, no backup" have no clear meaning.
            boolean notGood = words.get(0).equals("not") && known.equals(List.of(Meaning.GOOD));
            return notGood ? Optional.of(Meaning.UNSETTLED) : Optional.empty();
        }
        if (known.contains(Meaning.FAILED) || known.contains(Meaning.TROUBLED)) {
            return Optional.of(Meaning.TROUBLED);
        }
        return known.stream().reduce((earlier, later) -> later);
    }
}
