package deploy.readiness.workload;

import deploy.model.KubeObject;
import deploy.readiness.Reason;
import deploy.readiness.Snapshot;
import deploy.readiness.Status.Pending;
import deploy.readiness.WorkloadRule;
import deploy.util.GoDuration;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.time.Duration;
import java.util.List;

/** Explains a wait by terminating pods, which a controller may be waiting for without saying so. */
public final class TerminatingPods {
    private TerminatingPods() {}

    /** Names the terminating pods in the problems that have no better explanation. */
    public static Pending explain(Pending pending, WorkloadRule rule, Snapshot snapshot) {
        return pending.map(
                problem -> problem.reason() == Reason.PROGRESSING || problem.reason() == Reason.EXCEEDED_QUOTA
                        ? problem.adding(describe(rule, snapshot))
                        : problem);
    }

    private static String describe(WorkloadRule rule, Snapshot snapshot) {
        List<String> pods = rule.pods(snapshot.live(), snapshot.cluster()).stream()
                .filter(KubeObject::isTerminating)
                .map(pod -> "pod " + pod.name() + " (" + whyTerminating(pod) + ")")
                .sorted()
                .toList();
        return pods.isEmpty() ? "" : "still terminating: " + Words.some(pods);
    }

    private static String whyTerminating(KubeObject pod) {
        List<String> finalizers = Lists.map(pod.items("/metadata/finalizers"), name -> Json.text(name, ""));
        return finalizers.isEmpty()
                ? "on node " + pod.text("/spec/nodeName") + ", with a grace period of "
                        + GoDuration.format(Duration.ofSeconds(pod.number("/metadata/deletionGracePeriodSeconds", 30)))
                : "finalizer " + Words.some(finalizers);
    }
}
