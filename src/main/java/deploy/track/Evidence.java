package deploy.track;

import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.policy.LogFilter;
import deploy.readiness.Problem;
import deploy.readiness.Problem.Log;
import deploy.readiness.Problem.Site;
import deploy.report.Event.Diagnosis;
import deploy.util.DeployException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Gathers logs and events for a failure, before a rollback removes them. What may not be read is left out. */
final class Evidence {
    private static final int MOST_CAUSES = 3;

    private final KubeClient cluster;
    private final LogStreams streams;

    Evidence(KubeClient cluster, LogStreams streams) {
        this.cluster = cluster.urgent().once();
        this.streams = streams;
    }

    List<Diagnosis> of(Finding finding) {
        Map<String, List<Problem>> byCause = finding.problems().stream()
                .collect(Collectors.groupingBy(Evidence::likeness, LinkedHashMap::new, Collectors.toList()));
        return byCause.values().stream()
                .limit(MOST_CAUSES)
                .map(alike -> diagnose(finding, alike))
                .toList();
    }

    /** Replicas of one crash loop may be at different counts. */
    private static String likeness(Problem problem) {
        return problem.cause().replaceFirst("\\d+ exits? so far.*", "")
                + problem.site().map(Site::container).orElse("");
    }

    private Diagnosis diagnose(Finding finding, List<Problem> alike) {
        Problem first = alike.get(0);
        Optional<Site> site = first.site();
        return new Diagnosis(
                finding.subject().id(),
                first.cause(),
                alike.stream()
                        .flatMap(problem -> problem.site().stream())
                        .map(each -> each.pod().name())
                        .distinct()
                        .sorted()
                        .toList(),
                site.map(Site::container).orElse(""),
                site.map(found -> log(found, finding.subject().policy().logs())).orElse(List.of()),
                events(site.map(Site::pod).orElse(finding.subject().applied()), first.cause()),
                first.advice());
    }

    private List<String> log(Site site, LogFilter filter) {
        if (site.log() == Log.NONE || !filter.shows(site.container())) {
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
                    .filter(lines -> !lines.isEmpty() && !lines.get(0).startsWith("unable to retrieve container logs"));
        } catch (DeployException unreadable) {
            return Optional.empty();
        }
    }

    private List<String> events(KubeObject about, String cause) {
        String namespace = about.namespace().isEmpty() ? "default" : about.namespace();
        try {
            Selector warnings = Selector.byFields("type=Warning,involvedObject.uid=" + about.uid());
            return Warnings.besides(cause, cluster.list(ApiResource.EVENTS, namespace, warnings));
        } catch (DeployException unreadable) {
            return List.of();
        }
    }
}
