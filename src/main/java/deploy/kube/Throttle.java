package deploy.kube;

import deploy.util.Parallel;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;

/** Limits the requests in flight, and their rate when --qps is set. */
public final class Throttle {
    private static final int MIN_CONCURRENCY = 4;

    /** Well under the interval of the lock's heartbeat, which must neither be late nor use up a very low rate. */
    private static final long MAX_PRIORITY_NANOS = 1_000_000_000;

    private final Semaphore inFlight;
    private final LongSupplier nanoTime;
    private final long nanosPerRequest;
    private final long burstNanos;
    private long reservedUntil;
    private int concurrency;

    /** A rate or burst of zero or less is no limit. */
    public Throttle(double perSecond, int burst) {
        this(perSecond, burst, System::nanoTime);
    }

    Throttle(double perSecond, int burst, LongSupplier nanoTime) {
        this.concurrency = burst > 0 ? Math.min(burst, Parallel.WIDTH) : Parallel.WIDTH;
        this.inFlight = new Semaphore(concurrency);
        this.nanoTime = nanoTime;
        this.nanosPerRequest = perSecond > 0 ? (long) (1e9 / perSecond) : 0;
        this.burstNanos = nanosPerRequest * Math.max(1, burst);
        this.reservedUntil = nanoTime.getAsLong();
    }

    /** Puts a request at the end of the queue, and returns how long it must wait. */
    Duration reserve() {
        return Duration.ofNanos(charge(nanosPerRequest));
    }

    /** Counts a request against the rate, but lets it wait for one turn at most. Later requests make up for it. */
    Duration reserveWithPriority() {
        long turn = Math.min(nanosPerRequest, MAX_PRIORITY_NANOS);
        return Duration.ofNanos(Math.min(charge(turn), turn));
    }

    private synchronized long charge(long nanos) {
        long now = nanoTime.getAsLong();
        reservedUntil = Math.max(reservedUntil, now) + nanos;
        return Math.max(0, reservedUntil - burstNanos - now);
    }

    void acquire() {
        inFlight.acquireUninterruptibly();
    }

    /** After a 429, the server is sent fewer requests at a time. */
    synchronized void release(boolean tooManyRequests) {
        if (tooManyRequests && concurrency > MIN_CONCURRENCY) {
            concurrency--;
        } else {
            inFlight.release();
        }
    }
}
