package deploy.kube;

import deploy.util.Parallel;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/** Bounds the requests under way, and their rate when --qps is set. */
public final class Throttle {
    private final Semaphore slots;
    private final long nanosPerRequest;
    private final long burstNanos;
    private long paidUntil = System.nanoTime();
    private int width;

    /** A rate or burst of zero or less is no limit. */
    public Throttle(double perSecond, int burst) {
        this.width = burst > 0 ? Math.min(burst, Parallel.WIDTH) : Parallel.WIDTH;
        this.slots = new Semaphore(width);
        this.nanosPerRequest = perSecond > 0 ? (long) (1e9 / perSecond) : 0;
        this.burstNanos = nanosPerRequest * Math.max(1, burst);
    }

    /** Books a request, and says how long it must wait. */
    synchronized Duration book() {
        long now = System.nanoTime();
        paidUntil = Math.max(paidUntil, now) + nanosPerRequest;
        return Duration.ofNanos(Math.max(0, paidUntil - burstNanos - now));
    }

    void enter() {
        slots.acquireUninterruptibly();
    }

    /** A server that says "too many" is sent fewer at a time from then on. */
    synchronized void leave(boolean tooMany) {
        if (tooMany && width > 4) {
            width--;
        } else {
            slots.release();
        }
    }
}
