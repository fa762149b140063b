package deploy.track;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.RunContext;
import deploy.kube.Streams;
import deploy.model.KubeObject;
import deploy.policy.LogFilter;
import deploy.readiness.Container;
import deploy.report.Event.LogLine;
import deploy.util.DeployException;
import deploy.util.Parallel;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Shows pods' logs as they are written, and keeps each one's end in case the pod is deleted. */
final class LogStreams implements AutoCloseable {
    static final int TAIL = 15;

    private static final class Stream {
        final KubeObject pod;
        final CompletableFuture<Boolean> ended = new CompletableFuture<>();
        final Deque<String> tail = new ArrayDeque<>();
        volatile boolean containerEnded;
        volatile @Nullable InputStream body;

        Stream(KubeObject pod) {
            this.pod = pod;
        }
    }

    private final RunContext context;
    private final Map<String, Stream> streams = new LinkedHashMap<>();
    private volatile boolean closed;

    LogStreams(RunContext context) {
        this.context = context;
    }

    /** Follows as many pods at a time as the filter allows. One that has ended makes room for its retry. */
    void follow(List<KubeObject> pods, LogFilter filter) {
        int room = filter.replicas();
        for (KubeObject pod : pods.stream()
                .sorted(Comparator.comparing(pod -> pod.text("/metadata/creationTimestamp") + pod.name()))
                .toList()) {
            if (room <= 0) {
                return;
            }
            room -= pod.text("/status/phase").matches("Succeeded|Failed") ? 0 : 1;
            Container.of(pod).stream()
                    .filter(container ->
                            filter.shows(container.name()) && (container.isRunning() || container.isTerminated()))
                    .forEach(container -> follow(pod, container, filter));
        }
    }

    private void follow(KubeObject pod, Container container, LogFilter filter) {
        Stream stream = streams.computeIfAbsent(key(pod, container.name()) + container.restarts(), key -> {
            Stream started = new Stream(pod);
            Parallel.background(() -> read(started, container.name(), filter));
            return started;
        });
        stream.containerEnded = container.isTerminated();
    }

    private void read(Stream stream, String container, LogFilter filter) {
        try (InputStream body = context.cluster().followLog(stream.pod, container)) {
            stream.body = body;
            BufferedReader lines = new BufferedReader(new InputStreamReader(body, UTF_8));
            for (String line = lines.readLine(); line != null && !closed; line = lines.readLine()) {
                if (filter.shows(container, line)) {
                    context.events().emit(new LogLine(stream.pod.name(), container, line));
                    synchronized (stream.tail) {
                        stream.tail.add(line);
                        if (stream.tail.size() > TAIL) {
                            stream.tail.remove();
                        }
                    }
                }
            }
        } catch (IOException | DeployException e) {
            context.events().debug("no log from " + stream.pod.name() + ": " + e.getMessage());
        } finally {
            stream.ended.complete(true);
        }
    }

    /** The last lines seen of the container's latest run. */
    List<String> tail(KubeObject pod, String container) {
        return streams.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(key(pod, container)))
                .map(entry -> entry.getValue().tail)
                .reduce((older, newer) -> newer)
                .map(tail -> {
                    synchronized (tail) {
                        return List.copyOf(tail);
                    }
                })
                .orElse(List.of());
    }

    /** Lets the logs of containers that have ended arrive. */
    void drain() {
        CompletableFuture.allOf(streams.values().stream()
                        .filter(stream -> stream.containerEnded)
                        .map(stream -> stream.ended)
                        .toArray(CompletableFuture[]::new))
                .completeOnTimeout(null, 2, TimeUnit.SECONDS)
                .join();
    }

    private static String key(KubeObject pod, String container) {
        return pod.uid() + "/" + container + "/";
    }

    @Override
    public void close() {
        closed = true;
        streams.values().forEach(stream -> Streams.closeQuietly(stream.body));
    }
}
