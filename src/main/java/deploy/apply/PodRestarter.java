package deploy.apply;

import deploy.common.Json;
import deploy.common.Parallel;
import deploy.kube.Cluster;
import deploy.kube.Cluster.Cascade;
import deploy.kube.Context;
import deploy.kube.Resource;
import deploy.kube.Selector;
import deploy.manifest.KubeObject;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Helm 3's --recreate-pods: deletes the pods of the workloads that were already there. */
public final class PodRestarter {
    private final Cluster cluster;

    public PodRestarter(Context context) {
        this.cluster = context.cluster();
    }

    public void restart(List<Change> changes) {
        changes.stream()
                .flatMap(change -> change.live().stream())
                .filter(live -> Stream.of(
                                "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController")
                        .anyMatch(live::is))
                .forEach(workload ->
                        Parallel.each(podsOf(workload), pod -> cluster.delete(Resource.PODS, pod, Cascade.BACKGROUND)));
    }

    private List<KubeObject> podsOf(KubeObject workload) {
        Selector selector =
                Selector.byLabels(Json.strings(workload.json(), "/spec/selector/matchLabels").entrySet().stream()
                        .map(label -> label.getKey() + "=" + label.getValue())
                        .collect(Collectors.joining(",")));
        Set<String> owners = new HashSet<>(Set.of(workload.uid()));
        if (workload.is("Deployment")) {
            cluster.list(Resource.REPLICA_SETS, workload.namespace(), selector).stream()
                    .filter(set -> set.controller().equals(workload.uid()))
                    .forEach(set -> owners.add(set.uid()));
        }
        return cluster.list(Resource.PODS, workload.namespace(), selector).stream()
                .filter(pod -> owners.contains(pod.controller()))
                .toList();
    }
}
