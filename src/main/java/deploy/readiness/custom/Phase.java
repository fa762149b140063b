package deploy.readiness.custom;

import deploy.util.Json;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A word in a status that sums up the object's state. */
record Phase(Meaning meaning, String description) {
    /** Worst first, which is the one that counts when two fields disagree. */
    enum Meaning {
        FAILED("failed"),
        UNSETTLED("""
                pending creating provisioning initializing initialising starting progressing inprogress processing
                reconciling deploying installing updating upgrading applyingchanges scaling restarting restoring
                waiting stopping terminating deleting notready unavailable unhealthy degraded error errored failing
                failure invalid red"""),
        HELD("paused suspended"),
        GOOD("""
                ready running active available healthy bound established provisioned deployed installed synced
                succeeded success successful complete completed""");

        private final String words;

        Meaning(String words) {
            this.words = words;
        }
    }

    private static final Map<String, Meaning> MEANINGS = Stream.of(Meaning.values())
            .flatMap(meaning -> Stream.of(meaning.words.split("\\s+")).map(word -> Map.entry(word, meaning)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    static Optional<Phase> of(JsonNode object) {
        return Stream.of("phase", "state", "status", "health", "health/status")
                .flatMap(field -> in(object.path("status"), field).stream())
                .min(Comparator.comparing(Phase::meaning));
    }

    private static Optional<Phase> in(JsonNode status, String field) {
        String word = Json.text(status, "/" + field);
        return Optional.ofNullable(MEANINGS.get(word.toLowerCase(Locale.ROOT).replaceAll("[ _-]", "")))
                .map(meaning -> new Phase(
                        meaning, field.replace('/', ' ') + " is " + word + ControllerReport.explanation(status)));
    }
}
