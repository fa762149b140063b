package deploy.diagnose;

import deploy.kube.ApiResource;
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
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Gathers logs and events for a failure, before a rollback removes them. What cannot be read is left out. */
public record Evidence(RunContext context, PodLogs logs) {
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
        List<String> events = events(site.map(Site::pod).orElse(tracked.applied()), first);
        String advice =
                log.isEmpty() ? first.advice().ifNoLog() : first.advice().text();
        return new Diagnosis(tracked.id(), first.cause(), List.copyOf(pods), container(first), log, events, advice);
    }

    private List<String> log(Site site, LogFilter filter) {
        boolean shown = site.log() != Log.NONE && filter.shows(site.container());
        return shown ? logs.lastLines(site.pod(), site.container(), site.log() == Log.PREVIOUS_RUN, filter) : List.of();
    }

    private List<String> events(KubeObject about, Problem problem) {
        String namespace = about.namespace().isEmpty() ? "default" : about.namespace();
        try {
            Selector warnings = Selector.byFields("type=Warning,involvedObject.uid=" + about.uid());
            return WarningEvents.besides(
                    problem,
                    context.cluster().withPriority().withoutRetry().list(ApiResource.EVENTS, namespace, warnings));
        } catch (DeployException unreadable) {
            return List.of();
        }
    }
}
