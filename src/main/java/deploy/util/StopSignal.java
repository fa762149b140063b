package deploy.util;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A request to end the run, from a signal or a lost lock. It is honoured between requests, never during one, so that no
 * write lands after the run has moved on.
 */
public final class StopSignal {
    /** The user asked for the end. */
    public static final class Cancelled extends DeployException {
        public Cancelled(String signal) {
            super("context canceled: received " + signal);
        }
    }

    private final List<StopSignal> children = new ArrayList<>();
    private volatile @Nullable DeployException reason;

    private boolean ignoresCancel;

    /** A signal that is raised with this one, and can also be raised or resumed alone. */
    public StopSignal child() {
        return adopt(new StopSignal());
    }

    /** A signal that is raised with this one, unless the cause is {@link Cancelled}. */
    public StopSignal childIgnoringCancel() {
        StopSignal child = new StopSignal();
        child.ignoresCancel = true;
        return adopt(child);
    }

    private synchronized StopSignal adopt(StopSignal child) {
        DeployException cause = reason;
        if (cause != null) {
            child.raise(cause);
        }
        children.add(child);
        return child;
    }

    public synchronized void raise(DeployException cause) {
        if (ignoresCancel && cause instanceof Cancelled) {
            return;
        }
        if (reason == null || reason instanceof Cancelled) {
            reason = cause;
        }
        children.forEach(child -> child.raise(cause));
        notifyAll();
    }

    /** Lets a cancelled run go on, to undo its work. A run that lost its lock stays stopped. */
    public synchronized void resume() {
        if (reason instanceof Cancelled) {
            reason = null;
        }
    }

    public void check() {
        DeployException cause = reason;
        if (cause != null) {
            throw cause;
        }
    }

    public synchronized void sleep(Duration duration) {
        long end = System.nanoTime() + duration.toNanos();
        try {
            while (reason == null && end - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            throw new Cancelled("an interrupt");
        }
        check();
    }
}
