package deploy.track;

import deploy.readiness.Status.Pending;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** Tells a rollout that is slow from one that is stuck. */
final class RolloutRate {
    private static final Duration MIN_STEP_TIME = Duration.ofSeconds(30);

    private long mostReady = -1;
    private Instant lastStep = Instant.MIN;
    private boolean hasMoved;
    private Duration allowedStep = MIN_STEP_TIME;

    void record(Pending pending, Instant now) {
        if (pending.desired() == 0 || pending.ready() <= mostReady) {
            return;
        }
        if (mostReady >= 0) {
            hasMoved = true;
            Duration slack = Duration.between(lastStep, now).multipliedBy(3).dividedBy(2);
            allowedStep = Collections.max(List.of(allowedStep, slack));
        }
        mostReady = pending.ready();
        lastStep = now;
    }

    /** Whether pods have been becoming ready, and the next is not overdue compared with the slowest so far. */
    boolean isMoving(Instant now) {
        return hasMoved && now.isBefore(lastStep.plus(allowedStep));
    }
}
