package deploy.track;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.ClusterView;
import deploy.readiness.PodPhase;
import deploy.readiness.WorkloadRule;
import deploy.readiness.workload.Dependents;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The pods behind one object, terminating and ended ones too.
 *
 * @param current the pods of the object's newest revision
 */
record WorkloadPods(List<KubeObject> current, List<KubeObject> old) {
    static WorkloadPods of(KubeObject live, Rules rules, ClusterView cluster) {
        WorkloadPods pods = new WorkloadPods(new ArrayList<>(), new ArrayList<>());
        pods.add(live, rules, cluster);
        return pods;
    }

    private void add(KubeObject live, Rules rules, ClusterView cluster) {
        Optional<WorkloadRule> rule = rules.workloadRule(live.id());
        if (live.is("Pod")) {
            current.add(live);
        } else if (rule.isPresent()) {
            for (KubeObject owner : rule.get().podOwners(live, cluster)) {
                for (KubeObject pod : cluster.ownedBy(owner, ApiResource.PODS)) {
                    (rule.get().isOld(pod, owner, live) ? old : current).add(pod);
                }
            }
        } else if (rules.mayOwnWorkloads(live) && !live.namespace().isEmpty()) {
            addOfOperator(live, rules, cluster.wholeNamespace());
        }
    }

    /** The pods of a custom resource. Pods that run to completion are left out: its operator may let them fail. */
    private void addOfOperator(KubeObject owner, Rules rules, ClusterView cluster) {
        for (ApiResource kind : Dependents.CONTROLLERS) {
            cluster.dependentsOf(owner, kind, owner.namespace()).forEach(workload -> add(workload, rules, cluster));
        }
        List<KubeObject> pods = cluster.ownedBy(owner, ApiResource.PODS);
        current.addAll(Lists.filter(pods, pod -> pod.text("/spec/restartPolicy").matches("|Always")));
    }

    List<KubeObject> all() {
        return Lists.concat(current, old);
    }

    long oldServing() {
        return old.stream().filter(PodPhase::serves).count();
    }
}
