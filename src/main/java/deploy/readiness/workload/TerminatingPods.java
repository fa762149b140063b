package deploy.readiness.workload;

import deploy.model.KubeObject;
import deploy.readiness.Reason;
import deploy.readiness.Snapshot;
import deploy.readiness.Status.Pending;
import deploy.readiness.WorkloadRule;
import deploy.util.GoDuration;
import deploy.util.Json;
import deploy.util.Words;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** Explains a wait by terminating pods, which a controller may be waiting for without saying so. */
public final class TerminatingPods {
    private TerminatingPods() {}

    /** Names the terminating pods in the problems that have no better explanation. */
    public static Pending explain(Pending pending, WorkloadRule rule, Snapshot snapshot) {
        Set<Reason> vague = Set.of(Reason.PROGRESSING, Reason.EXCEEDED_QUOTA);
        return pending.map(each -> vague.contains(each.reason()) ? each.adding(describe(rule, snapshot)) : each);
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
        List<String> finalizers = Json.texts(pod.json(), "/metadata/finalizers", "");
        Duration grace = Duration.ofSeconds(pod.number("/metadata/deletionGracePeriodSeconds", 30));
        String node = "on node " + pod.text("/spec/nodeName") + ", with a grace period of " + GoDuration.format(grace);
        return finalizers.isEmpty() ? node : "finalizer " + Words.some(finalizers);
    }
}
