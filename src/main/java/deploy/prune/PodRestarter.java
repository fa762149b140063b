package deploy.prune;

import deploy.apply.fields.Change;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.KubeClient.Cascade;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Parallel;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Helm 3's --recreate-pods: deletes the pods of the workloads that were already there. */
public final class PodRestarter {
    private final KubeClient cluster;

    public PodRestarter(RunContext context) {
        this.cluster = context.cluster();
    }

    public void restart(List<Change> changes) {
        changes.stream()
                .flatMap(change -> change.live().stream())
                .filter(live -> Stream.of(
                                "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController")
                        .anyMatch(live::is))
                .forEach(workload -> Parallel.each(
                        podsOf(workload), pod -> cluster.delete(ApiResource.PODS, pod, Cascade.BACKGROUND)));
    }

    private List<KubeObject> podsOf(KubeObject workload) {
        Selector selector =
                Selector.byLabels(Json.strings(workload.json(), "/spec/selector/matchLabels").entrySet().stream()
                        .map(label -> label.getKey() + "=" + label.getValue())
                        .collect(Collectors.joining(",")));
        Set<String> owners = new HashSet<>(Set.of(workload.uid()));
        if (workload.is("Deployment")) {
            cluster.list(ApiResource.REPLICA_SETS, workload.namespace(), selector).stream()
                    .filter(set -> set.controller().equals(workload.uid()))
                    .forEach(set -> owners.add(set.uid()));
        }
        return cluster.list(ApiResource.PODS, workload.namespace(), selector).stream()
                .filter(pod -> owners.contains(pod.controller()))
                .toList();
    }
}
