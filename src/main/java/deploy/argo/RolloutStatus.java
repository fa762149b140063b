package deploy.argo;

import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

public record RolloutStatus(KubeObject rollout) {
    private static final List<String> ANALYSES = List.of(
            "canary/currentStep", "canary/currentBackground", "blueGreen/prePromotion", "blueGreen/postPromotion");

    /**
     * Whether the object is an Argo Rollout whose update to its current pod template was aborted. A new template lifts
     * an abort, so one in a status of an earlier generation does not count.
     */
    public static boolean isAbortedOnCurrentTemplate(KubeObject live) {
        RolloutStatus status = new RolloutStatus(live);
        return Rollouts.is(live.id()) && status.isObserved() && status.isAborted() && !status.isStable();
    }

    /** observedGeneration is a string here. Before Argo Rollouts 0.10 it was a hash, which cannot be compared. */
    boolean isObserved() {
        return hasReached("/status/observedGeneration", rollout.generation());
    }

    boolean hasObserved(KubeObject workload) {
        return hasReached("/status/workloadObservedGeneration", workload.generation());
    }

    private boolean hasReached(String field, long generation) {
        return rollout.hasText(field) && rollout.number(field, generation) >= generation;
    }

    Optional<String> referencedDeployment() {
        return Optional.of(rollout.text("/spec/workloadRef/name"))
                .filter(name -> rollout.text("/spec/workloadRef/kind").equals("Deployment"));
    }

    /** Removes from the given template the keys that canaryMetadata and similar fields overwrite in a ReplicaSet. */
    JsonNode withoutEphemeralMetadata(JsonNode template) {
        for (String field : List.of("labels", "annotations")) {
            if (template.path("metadata").path(field) instanceof ObjectNode declared) {
                rollout.at("/spec/strategy").findValues(field).forEach(keys -> declared.remove(keys.propertyNames()));
            }
        }
        return template;
    }

    String currentHash() {
        return rollout.text("/status/currentPodHash");
    }

    String message() {
        return rollout.text("/status/message");
    }

    String describe() {
        String message = message();
        if (isAborted() && !phase().equals("Degraded")) {
            // An abort sets only status.abort, so the phase and its message may still be those of a pause.
            return "Aborted"
                    + (message.isEmpty() || phase().equals("Paused") ? " (status.abort was set)" : ": " + message);
        }
        return (phase().isEmpty() ? "Progressing" : phase())
                + (message.isEmpty() ? "" : ": " + message)
                + RolloutPauses.current(rollout)
                + (hasFailed() ? "" : unfinishedChecks());
    }

    /** Names the unfinished analyses and experiment, which the Rollout's own message does not mention. */
    private String unfinishedChecks() {
        StringBuilder checks = new StringBuilder();
        for (String field : ANALYSES) {
            JsonNode run = analysis(field);
            if (isUnfinished(run)) {
                String message = Json.text(run, "/message");
                checks.append("; AnalysisRun/" + Json.text(run, "/name") + " is " + Json.text(run, "/status"));
                checks.append(message.isEmpty() ? "" : ": " + message);
            }
        }
        String experiment = rollout.text("/status/canary/currentExperiment");
        return checks + (experiment.isEmpty() ? "" : "; Experiment/" + experiment + " has not ended");
    }

    private JsonNode analysis(String field) {
        return rollout.at("/status/" + field + "AnalysisRunStatus");
    }

    private static boolean isUnfinished(JsonNode analysis) {
        return !Json.text(analysis, "/status").matches("|Successful");
    }

    /** Whether another version is there to serve while this one fails. */
    boolean hasOtherStableVersion() {
        return rollout.hasText("/status/stableRS") && !isStable();
    }

    boolean isAborted() {
        return rollout.flag("/status/abort");
    }

    boolean hasFailed() {
        return phase().equals("Degraded") || isAborted();
    }

    /** The controller starts the message with the type of the condition that made the Rollout Degraded. */
    boolean isInvalid() {
        return hasFailed() && message().startsWith("InvalidSpec");
    }

    /** After an abort is lifted, the condition keeps the Rollout Degraded until the controller's next pass. */
    boolean isRecoveringFromAbort() {
        return !isAborted() && rollout.condition("Progressing").reason().equals("RolloutAborted");
    }

    /**
     * Whether the Rollout is Degraded only by the condition that it had earlier. A passed deadline or a lifted abort
     * stays in the status, at any generation, until the controller sees progress.
     */
    boolean keepsFailureOf(KubeObject earlier) {
        Condition progressing = rollout.condition("Progressing");
        boolean lingers = progressing.reason().matches("ProgressDeadlineExceeded|RolloutAborted");
        return lingers && !isAborted() && progressing.equals(earlier.condition("Progressing"));
    }

    boolean isPausedInSpec() {
        return rollout.flag("/spec/paused");
    }

    /**
     * Whether {@code kubectl argo rollouts promote --full} would change the status. The controller clears the field
     * when the new pods become stable, and when the template or the steps change (resetRolloutStatus in
     * https://github.com/argoproj/argo-rollouts/blob/master/rollout/sync.go).
     */
    boolean lacksFullPromotion() {
        return !currentHash().isEmpty() && !isStable() && !rollout.flag("/status/promoteFull");
    }

    /** Whether a Service selector or a traffic router, rather than the number of pods, decides which pods serve. */
    boolean routesTraffic() {
        return isBlueGreen()
                || rollout.at("/spec/strategy/canary/trafficRouting").isObject();
    }

    boolean routesToAnotherVersion() {
        if (isBlueGreen()) {
            return !rollout.text("/status/blueGreen/activeSelector").equals(currentHash());
        }
        return Stream.of("stable", "canary")
                .map(side -> rollout.at("/status/canary/weights/" + side))
                .filter(destination -> Json.number(destination, "/weight", 0) > 0)
                .map(destination -> Json.text(destination, "/podTemplateHash"))
                .anyMatch(hash -> !hash.isEmpty() && !hash.equals(currentHash()));
    }

    private boolean isBlueGreen() {
        return rollout.at("/spec/strategy/blueGreen").isObject();
    }

    boolean isHealthy() {
        return phase().equals("Healthy") && isStable();
    }

    /** Whether only a person can end the pause. A pause after an inconclusive analysis does not count as a pass. */
    boolean awaitsPromotion() {
        List<String> reasons = Json.texts(rollout.json(), "/status/pauseConditions", "/reason");
        if (reasons.stream().anyMatch(reason -> reason.startsWith("Inconclusive")) || isAnalysing()) {
            return false;
        }
        JsonNode step = rollout.at("/spec/strategy/canary/steps/" + rollout.number("/status/currentStepIndex", 0));
        boolean manualStep =
                step.has("pause") && Json.text(step, "/pause/duration").isEmpty();
        boolean manualSwitch =
                !rollout.at("/spec/strategy/blueGreen/autoPromotionEnabled").booleanValue(true);
        return isPausedInSpec()
                || (reasons.contains("CanaryPauseStep") && manualStep)
                || (reasons.contains("BlueGreenPause") && manualSwitch);
    }

    /** Whether the controller has only to remove the old pods and report Healthy. */
    boolean isFullyPromoted() {
        long steps = rollout.items("/spec/strategy/canary/steps").size();
        String active = rollout.text("/status/blueGreen/activeSelector");
        return isStable()
                && rollout.number("/status/currentStepIndex", steps) >= steps
                && (!rollout.at("/spec/strategy").has("blueGreen") || active.equals(currentHash()))
                && rollout.items("/status/pauseConditions").isEmpty()
                && !isAnalysing()
                && rollout.time("/spec/restartAt").equals(rollout.time("/status/restartedAt"));
    }

    /** A pause after an inconclusive analysis does not count, since only a person can end it. */
    boolean isInPauseOrAnalysis() {
        return rollout.at("/status/pauseConditions").findValuesAsString("reason").stream()
                        .anyMatch(reason -> reason.matches("CanaryPauseStep|BlueGreenPause"))
                || rollout.hasText("/status/canary/currentExperiment")
                || !blockingAnalyses().isEmpty();
    }

    /** The names of the unfinished AnalysisRuns that the update waits for. It does not wait for one in the background. */
    List<String> blockingAnalyses() {
        return Stream.of("canary/currentStep", "blueGreen/prePromotion", "blueGreen/postPromotion")
                .map(this::analysis)
                .filter(run -> Json.text(run, "/status").matches("Pending|Running"))
                .map(run -> Json.text(run, "/name"))
                .toList();
    }

    private boolean isAnalysing() {
        return isUnfinished(analysis("blueGreen/prePromotion")) || isUnfinished(analysis("blueGreen/postPromotion"));
    }

    boolean isStable() {
        return !currentHash().isEmpty() && rollout.text("/status/stableRS").equals(currentHash());
    }

    private String phase() {
        return rollout.text("/status/phase");
    }
}
