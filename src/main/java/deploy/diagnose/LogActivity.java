package deploy.diagnose;

import deploy.kube.RunContext;
import deploy.kube.Streams;
import deploy.model.KubeObject;
import deploy.readiness.pod.Container;
import deploy.util.Parallel;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Follows how much containers log, whether or not their logs are shown. */
public final class LogActivity implements AutoCloseable {
    private static final int MOST_STREAMS = 20;
    private static final Duration RECONNECT = Duration.ofSeconds(2);

    private static final class Follower {
        final LogMeter meter = new LogMeter();
        boolean asked;
        volatile boolean dropped;
        volatile boolean unreadable;
        volatile Instant nextTry = Instant.MIN;
        volatile @Nullable InputStream body;

        void drop() {
            dropped = true;
            Streams.closeQuietly(body);
        }
    }

    private final RunContext context;
    private final Map<String, Follower> followers = new HashMap<>();

    public LogActivity(RunContext context) {
        this.context = context;
    }

    /** What a running container has logged so far; empty if its log is not being read. */
    public Optional<LogMeter.LogVolume> of(KubeObject pod, Container container) {
        String key = pod.uid() + "/" + container.name();
        if (!followers.containsKey(key) && followers.size() >= MOST_STREAMS) {
            return Optional.empty();
        }
        Follower follower = followers.computeIfAbsent(key, unused -> new Follower());
        follower.asked = true;
        if (context.now().isAfter(follower.nextTry)) {
            follower.nextTry = Instant.MAX;
            Parallel.background(() -> read(pod, container.name(), follower));
        }
        return follower.unreadable ? Optional.empty() : Optional.of(follower.meter.volume());
    }

    /** Stops following the logs that were not asked about since the last call. */
    public void dropUnasked() {
        followers.values().stream().filter(follower -> !follower.asked).forEach(Follower::drop);
        followers.values().removeIf(follower -> follower.dropped);
        followers.values().forEach(follower -> follower.asked = false);
    }

    private void read(KubeObject pod, String container, Follower follower) {
        try (InputStream body = context.cluster().followLog(pod, container)) {
            follower.body = body;
            follower.unreadable = false;
            if (!follower.dropped) {
                follower.meter.read(body);
            }
        } catch (IOException | RuntimeException e) {
            follower.unreadable = true;
            if (!follower.dropped) {
                LoggerFactory.getLogger(LogActivity.class)
                        .debug("cannot read the log of {}: {}", pod.name(), e.toString());
            }
        } finally {
            follower.nextTry = context.now().plus(RECONNECT);
        }
    }

    @Override
    public void close() {
        followers.values().forEach(Follower::drop);
    }
}
