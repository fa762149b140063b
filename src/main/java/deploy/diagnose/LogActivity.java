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
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Measures how much containers log, whether or not their logs are shown. It keeps none of the text. */
public final class LogActivity implements AutoCloseable {
    private static final int MOST_STREAMS = 20;
    private static final Duration RECONNECT = Duration.ofSeconds(2);

    private static final class Meter {
        volatile long bytes;
        volatile boolean unreadable;
        volatile boolean open;
        volatile Instant nextTry = Instant.MIN;
        volatile @Nullable InputStream body;
    }

    private final RunContext context;
    private final Map<String, Meter> meters = new HashMap<>();
    private volatile boolean closed;

    public LogActivity(RunContext context) {
        this.context = context;
    }

    /** The bytes that a running container has logged so far; empty if its log is not being read. */
    public OptionalLong of(KubeObject pod, Container container) {
        Meter meter = meters.computeIfAbsent(pod.uid() + "/" + container.name(), key -> new Meter());
        if (!meter.open && context.now().isAfter(meter.nextTry)) {
            if (meters.values().stream().filter(other -> other.open).count() >= MOST_STREAMS) {
                return OptionalLong.empty();
            }
            meter.open = true;
            Parallel.background(() -> read(pod, container.name(), meter));
        }
        return meter.unreadable ? OptionalLong.empty() : OptionalLong.of(meter.bytes);
    }

    private void read(KubeObject pod, String container, Meter meter) {
        try (InputStream body = context.cluster().followLog(pod, container)) {
            meter.body = body;
            meter.unreadable = false;
            byte[] buffer = new byte[8192];
            long total = 0;
            for (int read = 0; read >= 0 && !closed; read = body.read(buffer)) {
                total += read;
                if (total > 0) {
                    meter.bytes = total;
                }
            }
        } catch (IOException | RuntimeException e) {
            meter.unreadable = true;
            LoggerFactory.getLogger(LogActivity.class).debug("cannot read the log of {}: {}", pod.name(), e.toString());
        } finally {
            meter.nextTry = context.now().plus(RECONNECT);
            meter.open = false;
        }
    }

    @Override
    public void close() {
        closed = true;
        meters.values().forEach(meter -> Streams.closeQuietly(meter.body));
    }
}
