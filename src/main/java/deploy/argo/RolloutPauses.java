package deploy.argo;

import deploy.model.KubeObject;
import deploy.util.GoDuration;
import deploy.util.Json;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The pauses of an Argo Rollout that end by themselves. */
public final class RolloutPauses {
    private RolloutPauses() {}

    /** A warning if an update of this Rollout has to sit out more pauses than the timeout allows. */
    public static Optional<String> longerThan(Duration timeout, KubeObject declared) {
        // The wait ends at the first pause that needs a person.
        Duration total = declared.items("/spec/strategy/canary/steps").stream()
                .filter(step -> step.has("pause"))
                .map(RolloutPauses::ofStep)
                .takeWhile(Optional::isPresent)
                .flatMap(Optional::stream)
                .reduce(beforePromotion(declared).orElse(Duration.ZERO), Duration::plus);
        String warning = declared.id() + " pauses for " + GoDuration.format(total) + " in all, and its timeout is "
                + GoDuration.format(timeout) + ": the wait will time out unless someone promotes it. Raise --timeout";
        return total.compareTo(timeout) < 0 ? Optional.empty() : Optional.of(warning);
    }

    /** Describes the timed pause that the Rollout is in, as a clause for its status; empty if it is in none. */
    static String current(KubeObject rollout) {
        List<String> reasons = rollout.at("/status/pauseConditions").findValuesAsString("reason");
        long index = rollout.number("/status/currentStepIndex", 0);
        if (reasons.contains("CanaryPauseStep")) {
            int steps = rollout.items("/spec/strategy/canary/steps").size();
            Optional<Duration> pause = ofStep(rollout.at("/spec/strategy/canary/steps/" + index));
            return describe(pause, " at step " + (index + 1) + " of " + steps);
        }
        return reasons.contains("BlueGreenPause") ? describe(beforePromotion(rollout), " (autoPromotionSeconds)") : "";
    }

    private static String describe(Optional<Duration> pause, String where) {
        return pause.isEmpty() ? "" : ", a pause of " + GoDuration.format(pause.get()) + where;
    }

    /** The duration of a pause step, in which a bare number means seconds; empty for a pause without end. */
    private static Optional<Duration> ofStep(JsonNode step) {
        String text = Json.text(step, "/pause/duration");
        try {
            return Optional.of(GoDuration.parse(text.matches("\\d+") ? text + "s" : text));
        } catch (IllegalArgumentException noneOrInvalid) {
            return Optional.empty();
        }
    }

    private static Optional<Duration> beforePromotion(KubeObject rollout) {
        JsonNode blueGreen = rollout.at("/spec/strategy/blueGreen");
        return Optional.of(Duration.ofSeconds(Json.number(blueGreen, "/autoPromotionSeconds", 0)))
                .filter(pause -> !pause.isZero()
                        && blueGreen.path("autoPromotionEnabled").booleanValue(true));
    }
}
