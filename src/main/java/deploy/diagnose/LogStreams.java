package deploy.diagnose;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.RunContext;
import deploy.kube.Streams;
import deploy.model.KubeObject;
import deploy.policy.LogFilter;
import deploy.readiness.PodPhase;
import deploy.readiness.pod.Container;
import deploy.report.Event.LogLine;
import deploy.util.Lists;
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
import org.slf4j.LoggerFactory;

/** Shows pods' logs as they are written, and keeps the last lines of each in case the pod is deleted. */
public final class LogStreams implements AutoCloseable {
    static final int TAIL = 15;
    static final String INCOMPLETE = "(the rest of the log could not be read)";

    private static final class FollowedLog {
        final KubeObject pod;
        final String container;
        final CompletableFuture<Boolean> ended = new CompletableFuture<>();
        private final Deque<String> tail = new ArrayDeque<>();
        volatile boolean containerEnded;
        volatile @Nullable InputStream body;

        FollowedLog(KubeObject pod, String container) {
            this.pod = pod;
            this.container = container;
        }

        synchronized void add(String line) {
            tail.add(line);
            if (tail.size() > TAIL) {
                tail.remove();
            }
        }

        synchronized List<String> tail() {
            return List.copyOf(tail);
        }
    }

    private record ContainerRun(String podUid, String container, int restarts) {}

    private final RunContext context;
    private final Map<ContainerRun, FollowedLog> logs = new LinkedHashMap<>();
    private volatile boolean closed;

    public LogStreams(RunContext context) {
        this.context = context;
    }

    /** Follows as many pods at a time as the filter allows. Pods that have ended do not count. */
    public void follow(List<KubeObject> pods, LogFilter filter) {
        int room = filter.replicas();
        Comparator<KubeObject> oldestFirst =
                Comparator.comparing(KubeObject::created).thenComparing(KubeObject::name);
        for (KubeObject pod : pods.stream().sorted(oldestFirst).toList()) {
            if (room <= 0) {
                return;
            }
            room -= PodPhase.hasEnded(pod) ? 0 : 1;
            for (Container container : Container.of(pod)) {
                if (filter.shows(container.name()) && (container.isRunning() || container.isTerminated())) {
                    follow(pod, container, filter);
                }
            }
        }
    }

    private void follow(KubeObject pod, Container container, LogFilter filter) {
        ContainerRun run = new ContainerRun(pod.uid(), container.name(), container.restarts());
        FollowedLog log = logs.computeIfAbsent(run, first -> {
            FollowedLog started = new FollowedLog(pod, container.name());
            Parallel.background(() -> read(started, filter));
            return started;
        });
        log.containerEnded = container.isTerminated();
    }

    private void read(FollowedLog log, LogFilter filter) {
        try (InputStream body = new PodSecrets(context).redact(log.pod)
                ? context.cluster().followLog(log.pod, log.container)
                : InputStream.nullInputStream()) {
            log.body = body;
            if (!closed) {
                new LogLines(context.events())
                        .read(new BufferedReader(new InputStreamReader(body, UTF_8)), line -> show(log, line, filter));
            }
        } catch (IOException | RuntimeException e) {
            // Without this mark, the lines read so far would be shown as the container's last.
            if (!log.tail().isEmpty()) {
                log.add(INCOMPLETE);
            }
            if (!closed) {
                LoggerFactory.getLogger(LogStreams.class)
                        .debug("cannot read the log of {}: {}", log.pod.name(), e.toString());
            }
        } finally {
            log.ended.complete(true);
        }
    }

    private void show(FollowedLog log, String line, LogFilter filter) {
        if (!closed && filter.shows(log.container, line)) {
            context.events().emit(new LogLine(log.pod.name(), log.container, line));
            log.add(line);
        }
    }

    /** The last lines seen of the container's latest run. */
    List<String> tail(KubeObject pod, String container) {
        return Lists.last(logs.values(), log -> log.pod.uid().equals(pod.uid()) && log.container.equals(container))
                .map(FollowedLog::tail)
                .orElse(List.of());
    }

    /** Waits briefly for the remaining lines of containers that have ended. */
    public void drain() {
        List<FollowedLog> ending = Lists.filter(logs.values(), log -> log.containerEnded);
        CompletableFuture<?>[] ends = ending.stream().map(log -> log.ended).toArray(CompletableFuture[]::new);
        CompletableFuture.allOf(ends)
                .completeOnTimeout(null, 2, TimeUnit.SECONDS)
                .join();
    }

    @Override
    public void close() {
        closed = true;
        logs.values().forEach(log -> Streams.closeQuietly(log.body));
    }
}
