package deploy.readiness.workload;

import deploy.model.KubeObject;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Ready;
import deploy.readiness.WorkloadRule;
import deploy.util.Json;
import deploy.util.Words;
import java.util.List;

/** The rule for ReplicaSets and ReplicationControllers. Neither replaces a pod when its template changes. */
public final class ReplicaSetRule implements WorkloadRule {
    @Override
    public Status evaluate(Snapshot snapshot) {
        if (!snapshot.isObserved()) {
            return Pending.unobserved();
        }
        KubeObject set = snapshot.live();
        long desired = snapshot.desiredReplicas();
        OwnedPods pods = OwnedPods.of(set, snapshot);
        if (set.number("/status/replicas", 0) != desired
                || set.number("/status/availableReplicas", 0) < desired
                || !pods.areStablyReady(desired)) {
            String awaited = "waiting for " + Words.count(desired, "available pod");
            return pods.pending(desired, PodCreationErrors.inStatus(pods), awaited);
        }
        boolean outdated = pods.list().stream().anyMatch(pod -> !runsImagesOf(set, pod.object()));
        return outdated ? Ready.despite("its pods keep their old image until they are deleted", true) : Status.READY;
    }

    private static boolean runsImagesOf(KubeObject set, KubeObject pod) {
        List<String> images = Json.texts(set.podSpec(), "/containers", "/image");
        return pod.at("/spec/containers").findValuesAsString("image").containsAll(images);
    }
}
