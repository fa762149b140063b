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
import deploy.readiness.TrackedResource;
import deploy.report.Event.Diagnosis;
import deploy.util.DeployException;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Gathers logs and events for a failure, before a rollback removes them. What cannot be read is left out. */
public record Evidence(RunContext context, LogStreams streams) {
    private static final int MAX_CAUSES = 3;

    public List<Diagnosis> of(TrackedResource tracked, List<Problem> problems) {
        // Problems with one message and container share a diagnosis, however often their pods have exited.
        Function<Problem, List<String>> cause = problem -> List.of(problem.message(), container(problem));
        Stream<List<Problem>> groups = Lists.groups(problems, cause).stream().limit(MAX_CAUSES);
        return groups.map(group -> diagnose(tracked, group)).toList();
    }

    private static String container(Problem problem) {
        return problem.site().map(Site::container).orElse("");
    }

    private Diagnosis diagnose(TrackedResource tracked, List<Problem> group) {
        Problem first = group.get(0);
        Optional<Site> site = first.site();
        List<String> log =
                site.isEmpty() ? List.of() : log(site.get(), tracked.policy().logs());
        Set<String> pods = new TreeSet<>();
        group.forEach(problem -> problem.site().map(Site::pod).ifPresent(pod -> pods.add(pod.name())));
        List<String> events = events(site.map(Site::pod).orElse(tracked.applied()), first.cause());
        String advice =
                log.isEmpty() ? first.advice().ifNoLog() : first.advice().text();
        return new Diagnosis(tracked.id(), first.cause(), List.copyOf(pods), container(first), log, events, advice);
    }

    private List<String> log(Site site, LogFilter filter) {
        if (site.log() == Log.NONE || !filter.shows(site.container()) || !new PodSecrets(context).redact(site.pod())) {
            return List.of();
        }
        // The container may have been restarted since the snapshot, or its earlier run cleared away.
        boolean previous = site.log() == Log.PREVIOUS_RUN;
        Optional<List<String>> read = read(site, previous).or(() -> read(site, !previous));
        List<String> lines = read.orElseGet(() -> streams.tail(site.pod(), site.container()));
        return Lists.filter(lines, line -> filter.shows(site.container(), line));
    }

    private Optional<List<String>> read(Site site, boolean previous) {
        try {
            return Optional.of(cluster().lastLogLines(site.pod(), site.container(), previous, LogStreams.TAIL))
                    .filter(lines -> !lines.isEmpty() && !lines.get(0).startsWith("unable to retrieve container logs"))
                    .map(this::markIfTruncated);
        } catch (DeployException unreadable) {
            return Optional.empty();
        }
    }

    /** The server stops at the byte limit, which may be in the middle of the last line. */
    private List<String> markIfTruncated(List<String> lines) {
        int bytes = (String.join("\r\n", lines) + "\r\n").getBytes(UTF_8).length;
        if (bytes < KubeClient.LOG_LIMIT_BYTES) {
            return lines;
        }
        List<String> marked = new ArrayList<>(lines);
        marked.add(new LogLines(context.events()).truncated(marked.remove(marked.size() - 1)));
        return marked;
    }

    private List<String> events(KubeObject about, String cause) {
        String namespace = about.namespace().isEmpty() ? "default" : about.namespace();
        try {
            Selector warnings = Selector.byFields("type=Warning,involvedObject.uid=" + about.uid());
            return WarningEvents.besides(cause, cluster().list(ApiResource.EVENTS, namespace, warnings));
        } catch (DeployException unreadable) {
            return List.of();
        }
    }

    private KubeClient cluster() {
        return context.cluster().withPriority().withoutRetry();
    }
}
