package deploy.track;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.ClusterView;
import deploy.readiness.PodPhase;
import deploy.readiness.WorkloadRule;
import deploy.readiness.workload.Dependents;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The pods behind one object, terminating and ended ones too.
 *
 * @param current the pods of the object's newest revision
 */
record WorkloadPods(List<KubeObject> current, List<KubeObject> old) {
    private static final WorkloadPods NONE = new WorkloadPods(List.of(), List.of());

    static WorkloadPods of(KubeObject live, Rules rules, ClusterView cluster) {
        Optional<WorkloadRule> rule = rules.workloadRule(live.id());
        if (rule.isPresent()) {
            return ofWorkload(live, rule.get(), cluster);
        }
        return rules.mayOwnWorkloads(live) && !live.namespace().isEmpty()
                ? ofOperator(live, rules, cluster.wholeNamespace())
                : NONE;
    }

    /** The pods of a custom resource. Pods that run to completion are left out: its operator may let them fail. */
    private static WorkloadPods ofOperator(KubeObject owner, Rules rules, ClusterView cluster) {
        Stream<KubeObject> pods = cluster.ownedBy(owner, ApiResource.PODS).stream()
                .filter(pod -> pod.text("/spec/restartPolicy").matches("|Always"));
        return Stream.concat(
                        Dependents.CONTROLLERS.stream()
                                .flatMap(kind -> cluster.dependentsOf(owner, kind, owner.namespace()).stream()),
                        pods)
                .map(workload -> of(workload, rules, cluster))
                .reduce(NONE, WorkloadPods::and);
    }

    private static WorkloadPods ofWorkload(KubeObject workload, WorkloadRule rule, ClusterView cluster) {
        if (workload.is("Pod")) {
            return new WorkloadPods(List.of(workload), List.of());
        }
        return rule.podOwners(workload, cluster).stream()
                .map(owner -> split(cluster.ownedBy(owner, ApiResource.PODS), pod -> rule.isOld(pod, owner, workload)))
                .reduce(NONE, WorkloadPods::and);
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
        return old.stream().filter(PodPhase::serves).count();
    }
}
