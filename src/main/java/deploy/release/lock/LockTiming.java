package deploy.release.lock;

import java.time.Duration;

/**
 * The lock's timing.
 *
 * @param beat how often the holder touches its record
 * @param silence how long a record must stay untouched for its holder to count as dead
 */
public record LockTiming(Duration beat, Duration silence) {
    public static final LockTiming STANDARD = new LockTiming(Duration.ofSeconds(5), Duration.ofSeconds(20));

    Duration poll() {
        return beat.dividedBy(5);
    }

    /** A holder that has not been heard for this long stops writing, before anyone can take over. */
    Duration lease() {
        return silence.minus(beat);
    }
}
