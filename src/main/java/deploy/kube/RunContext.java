package deploy.kube;

import deploy.report.Events;
import deploy.util.DeployException;
import deploy.util.GoDuration;
import deploy.util.StopSignal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** What every step of one run works with. The timeout holds afresh for each wait. */
public record RunContext(
        KubeClient cluster, Discovery discovery, Events events, StopSignal stop, Clock clock, Duration timeout) {
    public static RunContext of(
            Transport transport, Throttle throttle, Events events, StopSignal stop, Clock clock, Duration timeout) {
        Api.Shared shared = new Api.Shared(transport, throttle, events, clock, timeout, stop, new AtomicBoolean());
        KubeClient cluster = new KubeClient(Api.of(shared, stop), object -> {});
        return new RunContext(cluster, new Discovery(cluster), events, stop, clock, timeout);
    }

    /** For the work on one release: it has its own stop signal and fence, and redacts each Secret that it meets. */
    public RunContext forRelease(WriteFence fence) {
        StopSignal own = stop.child();
        KubeClient client = new KubeClient(cluster.api().stoppedBy(own, fence), events.redactor()::learnIfSecret);
        return new RunContext(client, new Discovery(client), events, own, clock, timeout);
    }

    /** For an operation that must not be left half done. A signal waits for it, but a lost lock still stops it. */
    public RunContext ignoringSignals() {
        StopSignal own = stop.childIgnoringCancel();
        return new RunContext(cluster.withStop(own), discovery, events, own, clock, timeout);
    }

    public Instant now() {
        return clock.instant();
    }

    /** Polls for at most this long, and goes on either way. */
    public void awaitBriefly(Duration limit, Duration interval, BooleanSupplier done) {
        Instant deadline = now().plus(limit);
        while (now().isBefore(deadline) && !done.getAsBoolean()) {
            stop.sleep(interval);
        }
    }

    /** Polls, for the short waits that do not merit a watch. */
    public void await(String what, BooleanSupplier done) {
        Instant deadline = now().plus(timeout);
        for (int attempt = 0; !done.getAsBoolean(); attempt++) {
            if (now().isAfter(deadline)) {
                throw new DeployException(
                        "context deadline exceeded: waited " + GoDuration.format(timeout) + " for " + what);
            }
            if (attempt == 8) {
                events.step("Waiting for " + what);
            }
            stop.sleep(Duration.ofMillis(Math.min(1000, 50L * (attempt + 1))));
        }
    }
}
