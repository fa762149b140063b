package deploy.track;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.ClusterView;
import deploy.readiness.PodPhase;
import deploy.util.Json;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The pods behind one object, terminating and ended ones too.
 *
 * @param current those of its newest revision
 */
record WorkloadPods(List<KubeObject> current, List<KubeObject> old) {
    private static final WorkloadPods NONE = new WorkloadPods(List.of(), List.of());
    private static final String REVISION = "deployment.kubernetes.io/revision";
    private static final List<ApiResource> CONTROLLERS = List.of(
            ApiResource.DEPLOYMENTS,
            new ApiResource("apps/v1", "StatefulSet", "statefulsets", true, true),
            new ApiResource("apps/v1", "DaemonSet", "daemonsets", true, true),
            ApiResource.REPLICA_SETS);

    static WorkloadPods of(KubeObject live, Rules rules, ClusterView cluster) {
        List<ApiResource> children = rules.children(live.id());
        if (live.is("Pod")) {
            return new WorkloadPods(List.of(live), List.of());
        }
        if (children.contains(ApiResource.REPLICA_SETS)) {
            return cluster.ownedBy(live, ApiResource.REPLICA_SETS).stream()
                    .map(set -> split(cluster.ownedBy(set, ApiResource.PODS), pod -> isOld(set, live)))
                    .reduce(NONE, WorkloadPods::and);
        }
        if (!children.isEmpty()) {
            return split(cluster.ownedBy(live, ApiResource.PODS), pod -> isOld(pod, live));
        }
        return rules.mayOwnWorkloads(live) && !live.namespace().isEmpty()
                ? ofOperator(live, rules, cluster.wholeNamespace())
                : NONE;
    }

    /** Pods that do one task come and go as their operator sees fit, and are left out. */
    private static WorkloadPods ofOperator(KubeObject owner, Rules rules, ClusterView cluster) {
        Stream<KubeObject> pods = cluster.ownedBy(owner, ApiResource.PODS).stream()
                .filter(pod -> pod.text("/spec/restartPolicy").matches("|Always"));
        return Stream.concat(
                        CONTROLLERS.stream()
                                .flatMap(kind -> cluster.dependentsOf(owner, kind, owner.namespace()).stream()),
                        pods)
                .map(workload -> of(workload, rules, cluster))
                .reduce(NONE, WorkloadPods::and);
    }

    /** @param child a ReplicaSet, or a pod that the workload owns directly */
    private static boolean isOld(KubeObject child, KubeObject workload) {
        return switch (workload.kind()) {
            case "Deployment" -> differ(child.annotation(REVISION), workload.annotation(REVISION));
            case "Rollout" ->
                differ(child.label("rollouts-pod-template-hash"), workload.text("/status/currentPodHash"));
            case "StatefulSet" ->
                differ(child.label("controller-revision-hash"), workload.text("/status/updateRevision"));
            case "DaemonSet" ->
                differ(
                        child.label("pod-template-generation"),
                        workload.annotation("deprecated.daemonset.template.generation"));
            default -> false;
        };
    }

    private static boolean differ(String one, String other) {
        return !one.isEmpty() && !other.isEmpty() && !one.equals(other);
    }

    private static WorkloadPods split(List<KubeObject> pods, Predicate<KubeObject> isOld) {
        return new WorkloadPods(
                pods.stream().filter(isOld.negate()).toList(),
                pods.stream().filter(isOld).toList());
    }

    private WorkloadPods and(WorkloadPods other) {
        return new WorkloadPods(
                Stream.concat(current.stream(), other.current.stream()).toList(),
                Stream.concat(old.stream(), other.old.stream()).toList());
    }

    List<KubeObject> all() {
        return Stream.concat(current.stream(), old.stream()).toList();
    }

    long oldServing() {
        return old.stream().filter(WorkloadPods::serves).count();
    }

    static boolean serves(KubeObject pod) {
        return PodPhase.isActive(pod) && pod.condition("Ready").isTrue();
    }

    /** A pod that was never ready still has the Ready condition from its start. */
    static boolean hasFallenUnready(KubeObject pod) {
        return !pod.condition("Ready").isTrue()
                && pod.time("/status/startTime")
                        .flatMap(start -> Json.time(pod.condition("Ready").json(), "/lastTransitionTime")
                                .filter(start.plusSeconds(1)::isBefore))
                        .isPresent();
    }
}
