package deploy.kube;

import deploy.common.DeployException;
import deploy.common.GoDuration;
import deploy.common.Stop;
import deploy.report.Events;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/** What every step of one run works with. The timeout holds afresh for each wait. */
public record Context(Cluster cluster, Discovery discovery, Events events, Stop stop, Clock clock, Duration timeout) {
    public static Context of(
            Transport transport, Throttle throttle, Events events, Stop stop, Clock clock, Duration timeout) {
        Cluster cluster = new Cluster(new Api(transport, throttle, events, stop, clock, timeout));
        return new Context(cluster, new Discovery(cluster), events, stop, clock, timeout);
    }

    public Instant now() {
        return clock.instant();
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
