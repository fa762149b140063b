package deploy.health;

import deploy.diagnose.PodLogs;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.policy.Check;
import deploy.policy.LogFilter;
import deploy.policy.Policy;
import deploy.readiness.TrackedResource;
import deploy.readiness.pod.Container;
import deploy.report.Event;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Reports the verdicts of checks, and a failure with its evidence. */
record CheckReporter(RunContext context, Policy policy) {
    void passed(DueCheck check, long pods, Duration took) {
        context.events()
                .emit(new Event.ResourceVerdict(
                        check.id(), Event.Result.PASSED, pods == 0 ? "" : Words.count(pods, "pod"), took));
    }

    /** @param withEvidence false after an undo, whose own failure has been explained already */
    UnhealthyException failed(Target target, Answer answer, Duration took, boolean withEvidence) {
        ObjectId id = target.check().id();
        String cause = answer.why();
        String summary = target.pod().map(pod -> "pod " + pod.name() + ": ").orElse("") + cause;
        context.events().emit(new Event.ResourceVerdict(id, Event.Result.FAILED, summary, took));
        if (withEvidence) {
            String container =
                    target.pod().map(pod -> container(pod, target.check())).orElse("");
            List<String> log =
                    target.pod().map(pod -> log(pod, container, target)).orElse(answer.output());
            List<String> pods = target.pod().map(KubeObject::name).stream().toList();
            List<String> notes = target.check().check() instanceof Check.OfCommand command
                    ? List.of("The command was: " + command)
                    : List.of();
            context.events().emit(new Event.Diagnosis(id, cause, pods, container, log, List.of(), "").withNotes(notes));
        }
        return new UnhealthyException(
                id + ": " + summary,
                target.workload().map(each -> Map.of(id, each.id())).orElse(Map.of()));
    }

    LogFilter logFilter(Target target) {
        return target.workload()
                .map(TrackedResource::policy)
                .orElseGet(() -> policy.of(target.pod().orElse(KubeObject.of(Json.object()))))
                .logs();
    }

    private List<String> log(KubeObject pod, String container, Target target) {
        LogFilter filter = logFilter(target);
        try (PodLogs logs = new PodLogs(context)) {
            return filter.shows(container) ? logs.lastLines(pod, container, false, filter) : List.of();
        }
    }

    /** The container that declares the port, or else the first. */
    private static String container(KubeObject pod, DueCheck check) {
        String port = check.backend()
                .flatMap(backend -> backend.portOf(pod))
                .map(String::valueOf)
                .orElse("");
        return Lists.first(
                        Container.of(pod),
                        each -> Json.texts(each.spec(), "/ports", "/containerPort")
                                .contains(port))
                .map(Container::name)
                .orElse(pod.text("/spec/containers/0/name"));
    }
}
