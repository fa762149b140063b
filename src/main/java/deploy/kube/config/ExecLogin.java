package deploy.kube.config;

import deploy.util.DeployException;
import java.io.InterruptedIOException;
import java.time.Clock;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Keeps a plugin's credentials until they expire or are refused. Concurrent requests share one run. */
final class ExecLogin implements Login {
    private final ExecPlugin plugin;
    private final Clock clock;
    private final AtomicInteger runs = new AtomicInteger();
    private ExecPlugin.@Nullable Grant grant;
    private @Nullable DeployException failure;

    ExecLogin(ExecPlugin plugin, Clock clock) {
        this.plugin = plugin;
        this.clock = clock;
    }

    @Override
    public Credentials current() throws InterruptedIOException {
        return otherThan(Credentials.NONE);
    }

    @Override
    public Credentials renew(Credentials refused) throws InterruptedIOException {
        return otherThan(refused);
    }

    private Credentials otherThan(Credentials refused) throws InterruptedIOException {
        int runsBefore = runs.get();
        synchronized (this) {
            boolean ranMeanwhile = runs.get() != runsBefore;
            if (ranMeanwhile && failure != null) {
                throw new DeployException(failure.getMessage(), failure);
            }
            if (grant == null || (!ranMeanwhile && isSpent(grant, refused))) {
                grant = run();
            }
            return grant.credentials();
        }
    }

    private boolean isSpent(ExecPlugin.Grant held, Credentials refused) {
        return held.credentials().equals(refused) || clock.instant().isAfter(held.expiry());
    }

    private ExecPlugin.Grant run() throws InterruptedIOException {
        try {
            failure = null;
            return plugin.run();
        } catch (DeployException e) {
            failure = e;
            throw e;
        } finally {
            runs.incrementAndGet();
        }
    }
}
