package deploy.health;

import deploy.util.Parallel;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The tries of one check on one target. A failure counts only once several tries in a row have had it. */
final class Attempts {
    private static final int TRIES = 3;
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration REPEAT = Duration.ofSeconds(5);

    private Optional<CompletableFuture<Answer>> running = Optional.empty();
    private Answer last = new Answer(Answer.Kind.NOT_ASKED, "no answer yet");
    private Instant answeredAt = Instant.MIN;
    private Instant failingSince = Instant.MAX;
    private int failures;
    private boolean hasEverPassed;

    /** Takes in the answer of the try that was under way, if it has come. */
    void collect(Instant now) {
        running.filter(CompletableFuture::isDone).ifPresent(done -> {
            last = done.join();
            running = Optional.empty();
            answeredAt = now;
            hasEverPassed |= passes();
            failures = passes() ? 0 : last.kind() == Answer.Kind.NOT_ASKED ? failures : failures + 1;
            failingSince = failures == 0 ? Instant.MAX : Collections.min(List.of(failingSince, now));
        });
    }

    /** @param repeats whether a target that has passed is asked again */
    boolean isDue(boolean repeats, Instant now) {
        return running.isEmpty() && (repeats || !passes()) && !now.isBefore(answeredAt.plus(passes() ? REPEAT : RETRY));
    }

    void start(Supplier<Answer> ask) {
        running = Optional.of(CompletableFuture.supplyAsync(ask, Parallel::background));
    }

    /** Forgets the failures of a target that has never passed, since it may need something that is still starting. */
    void excuse() {
        if (!hasEverPassed) {
            failures = 0;
            failingSince = Instant.MAX;
        }
    }

    /** @param grace how long a target that may still be starting has for its first answer */
    boolean hasFailed(Target target, Duration grace, Instant now) {
        boolean starting = last.kind() == Answer.Kind.UNAVAILABLE && !hasEverPassed && target.mayStillStart();
        return last.kind() == Answer.Kind.FINAL
                || (failures >= TRIES && !(starting && now.isBefore(failingSince.plus(grace))));
    }

    boolean passes() {
        return last.kind() == Answer.Kind.PASSED;
    }

    boolean isRunning() {
        return running.isPresent();
    }

    Answer last() {
        return last;
    }
}
