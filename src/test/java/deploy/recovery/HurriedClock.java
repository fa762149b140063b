package deploy.recovery;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.LongSupplier;

/** Creeps, and leaps at each look at the records: a dead holder is soon outwaited, and a busy machine lapses no lock. */
final class HurriedClock extends Clock {
    private static final Duration LEAP = Duration.ofMillis(800);
    private static final int SLOWER = 10;

    private final Instant start = Instant.now();
    private final LongSupplier looks;

    HurriedClock(LongSupplier looks) {
        this.looks = looks;
    }

    @Override
    public Instant instant() {
        return start.plus(Duration.between(start, Instant.now()).dividedBy(SLOWER))
                .plus(LEAP.multipliedBy(looks.getAsLong()));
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
