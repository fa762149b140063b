package deploy.diagnose;

import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.policy.LogFilter;
import deploy.readiness.PodPhase;
import deploy.readiness.pod.Container;
import deploy.report.Event.LogLine;
import deploy.util.Lists;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** The logs of one tracker's pods: shown as they are written, measured for --stall-timeout, and quoted in a failure. */
public final class PodLogs implements AutoCloseable {
    private static final int MOST_MEASURED = 20;
    /** A stack trace may have hundreds of frames below the exception. */
    private static final int LINES_SEARCHED = 1000;

    private static final Duration RECONNECT = Duration.ofSeconds(2);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private record ContainerId(String podUid, String name) {}

    private record ContainerRun(ContainerId container, int restarts) {}

    private static final class Followed {
        final LogReader reader;
        final Optional<Predicate<String>> show;
        final KubeObject pod;
        boolean containerEnded;
        boolean measured;
        boolean drained;

        Followed(LogReader reader, KubeObject pod, Optional<Predicate<String>> show) {
            this.pod = pod;
            this.reader = reader;
            this.show = show;
        }
    }

    private final RunContext context;
    private final Map<ContainerRun, Followed> followed = new LinkedHashMap<>();
    private final Map<ContainerId, LogMeter> meters = new HashMap<>();

    public PodLogs(RunContext context) {
        this.context = context;
    }

    /** Shows as many pods at a time as the filter allows. Pods that have ended do not count. */
    public void show(List<KubeObject> pods, LogFilter filter) {
        int room = filter.replicas();
        Comparator<KubeObject> oldestFirst =
                Comparator.comparing(KubeObject::created).thenComparing(KubeObject::name);
        for (KubeObject pod : Lists.sorted(pods, oldestFirst)) {
            if (room <= 0) {
                return;
            }
            room -= PodPhase.hasEnded(pod) ? 0 : 1;
            for (Container container : Container.of(pod)) {
                if (filter.shows(container.name()) && (container.isRunning() || container.isTerminated())) {
                    follow(pod, container, Optional.of(line -> show(pod, container.name(), line, filter)));
                }
            }
        }
    }

    private boolean show(KubeObject pod, String container, String line, LogFilter filter) {
        boolean shown = filter.shows(container, line);
        if (shown) {
            context.events().emit(new LogLine(pod.name(), container, line));
        }
        return shown;
    }

    /** What a running container has logged so far; empty if its log cannot be read. */
    public Optional<LogMeter.LogVolume> volume(KubeObject pod, Container container) {
        ContainerRun run = run(pod, container);
        if (!followed.containsKey(run)
                && Lists.filter(followed.values(), log -> log.show.isEmpty()).size() >= MOST_MEASURED) {
            return Optional.empty();
        }
        Followed log = follow(pod, container, Optional.empty());
        log.measured = true;
        log.reader.measure();
        return log.reader.isBroken() ? Optional.empty() : Optional.of(meter(run).volume());
    }

    /** Stops following the logs that are not shown, and that were not measured since the last call. */
    public void dropUnmeasured() {
        Predicate<Followed> unused = log -> log.show.isEmpty() && !log.measured;
        followed.values().stream().filter(unused).forEach(log -> log.reader.close());
        followed.values().removeIf(unused);
        followed.values().forEach(log -> log.measured = false);
    }

    /** A proxy may end a quiet stream, so the log of a container that still runs is opened again. */
    private Followed follow(KubeObject pod, Container container, Optional<Predicate<String>> show) {
        ContainerRun run = run(pod, container);
        Followed log = followed.get(run);
        boolean isNew = log == null || (log.show.isEmpty() && show.isPresent());
        if (log == null || isNew) {
            Optional.ofNullable(log).ifPresent(measuredOnly -> measuredOnly.reader.close());
            log = new Followed(new LogReader(context, pod, meter(run), LogReader.MOST_SHOWN_CHARS), pod, show);
            followed.put(run, log);
        }
        if (isNew
                || (container.isRunning()
                        && log.reader.wantsMore()
                        && log.reader.hasEndedBefore(context.now().minus(RECONNECT)))) {
            log.reader.start(() -> context.cluster().followLog(pod, container.name()), log.show);
        }
        // A log that was drained while its container ran has another end by now.
        log.drained &= log.containerEnded == container.isTerminated();
        log.containerEnded = container.isTerminated();
        return log;
    }

    private static ContainerRun run(KubeObject pod, Container container) {
        return new ContainerRun(new ContainerId(pod.uid(), container.name()), container.restarts());
    }

    private LogMeter meter(ContainerRun run) {
        return meters.computeIfAbsent(run.container(), first -> new LogMeter());
    }

    /**
     * The end of a container's log, for a failure. The container may have been restarted since it was last seen, or its
     * earlier run cleared away, so the other run is tried too, and then what was shown before the pod was deleted.
     */
    public List<String> lastLines(KubeObject pod, String container, boolean previousRun, LogFilter filter) {
        ContainerId id = new ContainerId(pod.uid(), container);
        Predicate<String> shown = line -> filter.shows(container, line);
        return read(pod, container, previousRun, shown)
                .or(() -> read(pod, container, !previousRun, shown))
                .or(() -> Lists.last(
                                followed.entrySet(),
                                each -> each.getKey().container().equals(id))
                        .map(each -> each.getValue().reader.lastLines()))
                .orElse(List.of());
    }

    private Optional<List<String>> read(
            KubeObject pod, String container, boolean previousRun, Predicate<String> shown) {
        LogReader reader = new LogReader(context, pod, new LogMeter(), Long.MAX_VALUE);
        KubeClient client = context.cluster().withPriority();
        reader.start(() -> client.endOfLog(pod, container, previousRun, LINES_SEARCHED), Optional.of(shown));
        await(List.of(reader), PATIENCE);
        reader.close();
        return Optional.of(reader.lastLines())
                .filter(lines -> !lines.isEmpty() && !lines.get(0).startsWith("unable to retrieve container logs"));
    }

    /** Waits briefly for the remaining lines of shown containers that have ended. A log that takes longer skips to its end. */
    public void drain() {
        Map<ContainerRun, Followed> ended = new LinkedHashMap<>(followed);
        ended.values()
                .removeIf(log -> !(log.containerEnded || log.reader.isCut()) || log.drained || log.show.isEmpty());
        await(Lists.map(Lists.filter(ended.values(), log -> !log.reader.isCut()), log -> log.reader), RECONNECT);
        ended.forEach((run, log) -> {
            log.drained = true;
            if (log.reader.isCut() || !log.reader.reading().isDone()) {
                showEnd(log, run.container().name());
            }
        });
    }

    /** More lines are read than shown, since only its first line tells that a private key follows. */
    private void showEnd(Followed log, String container) {
        // A running container's log may still be measured for --stall-timeout.
        if (log.containerEnded) {
            log.reader.close();
        }
        context.events()
                .step("Skipped the log of Pod/" + log.pod.name() + " after line " + log.reader.linesShown()
                        + ". It ends with:");
        for (String line : read(log.pod, container, false, any -> true).orElse(List.of())) {
            boolean unused = log.show.orElseThrow().test(line);
        }
    }

    private static void await(List<LogReader> readers, Duration atMost) {
        CompletableFuture.allOf(readers.stream().map(LogReader::reading).toArray(CompletableFuture[]::new))
                .completeOnTimeout(null, atMost.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    @Override
    public void close() {
        followed.values().forEach(log -> log.reader.close());
    }
}
