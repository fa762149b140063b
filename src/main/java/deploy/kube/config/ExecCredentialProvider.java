package deploy.kube.config;

import deploy.kube.LoginException;
import deploy.util.DeployException;
import java.io.InterruptedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Caches an exec plugin's credentials until they expire or get a 401. Concurrent requests share one run. */
final class ExecCredentialProvider implements CredentialProvider {
    /** An identity provider may be down for a moment. A plugin that fails for longer needs a person. */
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(1);

    private final ExecPlugin plugin;
    private final Clock clock;
    private final AtomicInteger runs = new AtomicInteger();
    private ExecPlugin.@Nullable ExecCredential cached;
    private @Nullable DeployException failure;
    private @Nullable Instant failingSince;
    private Instant lastFailure = Instant.MIN;

    ExecCredentialProvider(ExecPlugin plugin, Clock clock) {
        this.plugin = plugin;
        this.clock = clock;
    }

    @Override
    public Credentials current() throws InterruptedIOException {
        return cachedOrRenewed(Credentials.NONE).credentials();
    }

    /** The status of the current ExecCredential. */
    JsonNode status() throws InterruptedIOException {
        return cachedOrRenewed(Credentials.NONE).status();
    }

    @Override
    public Credentials renew(Credentials refused) throws InterruptedIOException {
        return cachedOrRenewed(refused).credentials();
    }

    private ExecPlugin.ExecCredential cachedOrRenewed(Credentials refused) throws InterruptedIOException {
        int runsBefore = runs.get();
        synchronized (this) {
            boolean ranMeanwhile = runs.get() != runsBefore;
            if (failure instanceof LoginException given) {
                throw given;
            }
            if (ranMeanwhile && failure != null) {
                throw new DeployException(failure.getMessage(), failure);
            }
            if (cached == null || (!ranMeanwhile && needsRenewal(cached, refused))) {
                cached = run();
            }
            return cached;
        }
    }

    private boolean needsRenewal(ExecPlugin.ExecCredential held, Credentials refused) {
        return held.credentials().equals(refused) || clock.instant().isAfter(held.expiry());
    }

    private ExecPlugin.ExecCredential run() throws InterruptedIOException {
        // Requests have got by without the plugin since its last failure, so that outage is over.
        if (lastFailure.plus(FORGOTTEN_AFTER).isBefore(clock.instant())) {
            failingSince = null;
        }
        try {
            failure = null;
            ExecPlugin.ExecCredential credential = plugin.run();
            failingSince = null;
            return credential;
        } catch (DeployException e) {
            lastFailure = clock.instant();
            failingSince = Objects.requireNonNullElse(failingSince, lastFailure);
            failure = clock.instant().isAfter(failingSince.plus(PATIENCE)) ? new LoginException(e) : e;
            throw failure;
        } finally {
            runs.incrementAndGet();
        }
    }
}
