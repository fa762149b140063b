package deploy.kube.config;

import deploy.kube.Streams;
import java.io.Closeable;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import okio.AsyncTimeout;

/** Closes what a thread is blocked on, unless {@link #exit} is called in time. */
final class Watchdog extends AsyncTimeout {
    private final Closeable blocker;

    private Watchdog(Closeable blocker) {
        this.blocker = blocker;
    }

    static Watchdog start(Duration limit, Closeable blocker) {
        Watchdog watchdog = new Watchdog(blocker);
        watchdog.timeout(limit.toMillis(), TimeUnit.MILLISECONDS);
        watchdog.enter();
        return watchdog;
    }

    @Override
    protected void timedOut() {
        Streams.closeQuietly(blocker);
    }
}
