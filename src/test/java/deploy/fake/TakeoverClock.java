package deploy.fake;

import deploy.release.lock.LockTiming;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Supplier;

/**
 * The clock of a run that finds a dead run's lock. It leaps each time that the run polls the records, so the silence
 * soon passes. Otherwise it creeps, so that a busy machine does not let the run's own lease lapse.
 */
final class TakeoverClock extends Clock {
    static final LockTiming TIMING = new LockTiming(Duration.ofMillis(50), Duration.ofMillis(150));

    private static final Duration LEAP = Duration.ofMillis(40);
    private static final int SLOWER = 50;

    private final Instant start = Instant.now();
    private final Supplier<List<ApiCall>> requests;

    TakeoverClock(Supplier<List<ApiCall>> requests) {
        this.requests = requests;
    }

    @Override
    public Instant instant() {
        long polls = requests.get().stream()
                .takeWhile(call -> !call.isWrite())
                .filter(call -> call.verb().equals("list") && call.kind().equals("Secret"))
                .count();
        return start.plus(Duration.between(start, Instant.now()).dividedBy(SLOWER))
                .plus(LEAP.multipliedBy(polls));
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException();
    }
}
