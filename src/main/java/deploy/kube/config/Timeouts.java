package deploy.kube.config;

import java.time.Duration;

/** A connection is dead when one ping is still unanswered at the next, so after one to two intervals. */
record Timeouts(Duration connect, Duration call, Duration pingInterval) {
    static final Timeouts DEFAULT = new Timeouts(Duration.ofSeconds(10), Duration.ofSeconds(60), Duration.ofSeconds(7));

    Duration write() {
        return pingInterval.multipliedBy(2);
    }
}
