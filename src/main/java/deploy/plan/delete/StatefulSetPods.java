package deploy.plan.delete;

import deploy.graph.Workload;
import deploy.model.KubeObject;
import java.util.Optional;

/** Decides whether a StatefulSet's pod, which blocks its update, may be deleted. */
final class StatefulSetPods {
    private StatefulSetPods() {}

    /**
     * Why the pod must stay; empty if it may go.
     *
     * @param everSucceeded whether a good revision of the release had this StatefulSet
     */
    static Optional<String> objection(KubeObject pod, KubeObject statefulSet, boolean everSucceeded) {
        String revision = pod.label("controller-revision-hash");
        boolean isCurrent = revision.equals(statefulSet.text("/status/currentRevision"));
        if (statefulSet.text("/spec/updateStrategy/type").equals("OnDelete")) {
            return Optional.of("its StatefulSet's strategy is OnDelete");
        }
        if (pod.condition("Ready").isTrue() && new Workload(statefulSet).hasNewPvcFor(pod)) {
            return Optional.empty();
        }
        if (revision.equals(nextRevisionOf(pod, statefulSet, isCurrent))) {
            return Optional.of("it would come back on the same revision");
        }
        return Optional.of("a container of it still runs, and its revision has worked")
                .filter(why -> everSucceeded && isCurrent && RunningPods.isRunning(pod, pod.podSpec()));
    }

    /**
     * Without a rollingUpdate block, the controller takes status.currentReplicas for the partition. See
     * newVersionedStatefulSetPod in https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/statefulset/stateful_set_utils.go
     */
    private static String nextRevisionOf(KubeObject pod, KubeObject statefulSet, boolean isCurrent) {
        long partition = statefulSet.at("/spec/updateStrategy/rollingUpdate").isObject()
                ? statefulSet.number("/spec/updateStrategy/rollingUpdate/partition", 0)
                : statefulSet.number("/status/currentReplicas", 0) - (isCurrent ? 1 : 0);
        long position = new Workload(statefulSet).ordinalOfPod(pod.id()).orElse(0L)
                - statefulSet.number("/spec/ordinals/start", 0);
        return statefulSet.text(position < partition ? "/status/currentRevision" : "/status/updateRevision");
    }
}
