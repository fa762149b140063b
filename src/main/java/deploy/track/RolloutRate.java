package deploy.track;

import deploy.readiness.Status.Pending;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Tells a rollout that is slow from one that is stuck. */
final class RolloutRate {
    private static final Duration MIN_STEP_TIME = Duration.ofSeconds(30);

    private long mostReady = -1;
    private Instant lastStep = Instant.MIN;
    private Optional<Duration> longestStep = Optional.empty();

    void record(Pending pending, Instant now) {
        if (pending.desired() == 0 || pending.ready() <= mostReady) {
            return;
        }
        if (mostReady >= 0) {
            Duration step = Duration.between(lastStep, now);
            longestStep =
                    longestStep.filter(longest -> longest.compareTo(step) > 0).or(() -> Optional.of(step));
        }
        mostReady = pending.ready();
        lastStep = now;
    }

    /** Whether pods have been becoming ready, and the next is not overdue compared with the slowest so far. */
    boolean isMoving(Instant now) {
        return longestStep
                .map(step -> Collections.max(List.of(step.multipliedBy(3).dividedBy(2), MIN_STEP_TIME)))
                .filter(allowed -> now.isBefore(lastStep.plus(allowed)))
                .isPresent();
    }
}
