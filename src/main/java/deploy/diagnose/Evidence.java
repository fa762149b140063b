package deploy.diagnose;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.policy.LogFilter;
import deploy.readiness.Problem;
import deploy.readiness.Problem.Log;
import deploy.readiness.Problem.Site;
import deploy.readiness.Reason;
import deploy.readiness.TrackedResource;
import deploy.report.Event.Diagnosis;
import deploy.util.DeployException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Gathers logs and events for a failure, before a rollback removes them. What cannot be read is left out. */
public final class Evidence {
    /** Problems with equal keys share a diagnosis, even if their pods have exited a different number of times. */
    private record CauseKey(Reason reason, String message, String container) {
        static CauseKey of(Problem problem) {
            return new CauseKey(
                    problem.reason(),
                    problem.message(),
                    problem.site().map(Site::container).orElse(""));
        }
    }

    private static final int MAX_CAUSES = 3;

    private final KubeClient cluster;
    private final LogLines logLines;
    private final LogStreams streams;
    private final PodSecrets secrets;

    public Evidence(RunContext context, LogStreams streams) {
        this.cluster = context.cluster().withPriority().withoutRetry();
        this.logLines = new LogLines(context.events());
        this.streams = streams;
        this.secrets = new PodSecrets(context);
    }

    public List<Diagnosis> of(TrackedResource tracked, List<Problem> problems) {
        Map<CauseKey, List<Problem>> byCause =
                problems.stream().collect(Collectors.groupingBy(CauseKey::of, LinkedHashMap::new, Collectors.toList()));
        return byCause.values().stream()
                .limit(MAX_CAUSES)
                .map(group -> diagnose(tracked, group))
                .toList();
    }

    private Diagnosis diagnose(TrackedResource tracked, List<Problem> group) {
        Problem first = group.get(0);
        Optional<Site> site = first.site();
        List<String> log =
                site.map(found -> log(found, tracked.policy().logs())).orElse(List.of());
        return new Diagnosis(
                tracked.id(),
                first.cause(),
                group.stream()
                        .flatMap(problem -> problem.site().stream())
                        .map(each -> each.pod().name())
                        .distinct()
                        .sorted()
                        .toList(),
                site.map(Site::container).orElse(""),
                log,
                events(site.map(Site::pod).orElse(tracked.applied()), first.cause()),
                log.isEmpty() ? first.advice().textWithoutLog() : first.advice().text());
    }

    private List<String> log(Site site, LogFilter filter) {
        if (site.log() == Log.NONE || !filter.shows(site.container()) || !secrets.redact(site.pod())) {
            return List.of();
        }
        // The container may have been restarted since the snapshot, or its earlier run cleared away.
        boolean previous = site.log() == Log.PREVIOUS_RUN;
        return read(site, previous)
                .or(() -> read(site, !previous))
                .orElseGet(() -> streams.tail(site.pod(), site.container()))
                .stream()
                .filter(line -> filter.shows(site.container(), line))
                .toList();
    }

    private Optional<List<String>> read(Site site, boolean previous) {
        try {
            return Optional.of(cluster.lastLogLines(site.pod(), site.container(), previous, LogStreams.TAIL))
                    .filter(lines -> !lines.isEmpty() && !lines.get(0).startsWith("unable to retrieve container logs"))
                    .map(this::markIfTruncated);
        } catch (DeployException unreadable) {
            return Optional.empty();
        }
    }

    /** The server stops at the byte limit, which may be in the middle of the last line. */
    private List<String> markIfTruncated(List<String> lines) {
        int bytes = lines.stream()
                .mapToInt(line -> (line + "\r\n").getBytes(UTF_8).length)
                .sum();
        if (bytes < KubeClient.LOG_LIMIT_BYTES) {
            return lines;
        }
        List<String> marked = new ArrayList<>(lines);
        marked.add(logLines.truncated(marked.remove(marked.size() - 1)));
        return marked;
    }

    private List<String> events(KubeObject about, String cause) {
        String namespace = about.namespace().isEmpty() ? "default" : about.namespace();
        try {
            Selector warnings = Selector.byFields("type=Warning,involvedObject.uid=" + about.uid());
            return WarningEvents.besides(cause, cluster.list(ApiResource.EVENTS, namespace, warnings));
        } catch (DeployException unreadable) {
            return List.of();
        }
    }
}
