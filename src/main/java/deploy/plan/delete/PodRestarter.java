package deploy.plan.delete;

import deploy.plan.fields.ObjectChange;
import deploy.util.Parallel;
import java.util.List;
import java.util.stream.Stream;

/** Helm 3's --recreate-pods: deletes the pods of the workloads that were already there. */
public record PodRestarter(DeletionGuard gate, Deleter deleter) {
    public void restart(List<ObjectChange> changes) {
        changes.stream()
                .flatMap(change -> change.live().stream())
                .filter(live -> Stream.of(
                                "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController")
                        .anyMatch(live::is))
                .forEach(workload -> Parallel.each(gate.restart(workload), deleter::delete));
    }
}
