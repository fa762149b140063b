package deploy.kube.config;

import java.time.Duration;

/** The HTTP client's timeouts. A connection counts as dead when an HTTP/2 ping is unanswered for one interval. */
record Timeouts(Duration connect, Duration call, Duration pingInterval) {
    static final Timeouts DEFAULT = new Timeouts(Duration.ofSeconds(10), Duration.ofSeconds(60), Duration.ofSeconds(7));

    Duration write() {
        return pingInterval.multipliedBy(2);
    }
}
