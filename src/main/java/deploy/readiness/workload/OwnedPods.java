package deploy.readiness.workload;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.PodPhase;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.Status.Caveat;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.Status.Ready;
import deploy.readiness.pod.Pod;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** The active pods of one controller. */
public record OwnedPods(List<Pod> list, KubeObject owner, Snapshot snapshot) {
    public static OwnedPods of(KubeObject owner, Snapshot snapshot) {
        List<Pod> active = snapshot.cluster().ownedBy(owner, ApiResource.PODS).stream()
                .filter(PodPhase::isActive)
                .map(pod -> new Pod(pod, snapshot))
                .toList();
        return new OwnedPods(active, owner, snapshot);
    }

    public OwnedPods where(Predicate<KubeObject> test) {
        return new OwnedPods(
                list.stream().filter(pod -> test.test(pod.object())).toList(), owner, snapshot);
    }

    /** Whether RBAC forbids listing pods. The controller's counts then decide alone. */
    boolean areForbidden() {
        return !snapshot.cluster().mayList(ApiResource.PODS, owner.namespace());
    }

    long stablyReady() {
        return list.stream().filter(Pod::isStablyReady).count();
    }

    public boolean areStablyReady(long desired) {
        return areForbidden() || stablyReady() >= desired;
    }

    List<Problem> problems() {
        return list.stream().flatMap(pod -> pod.problems().stream()).toList();
    }

    public Pending pending(long desired, String otherwise) {
        return pending(desired, List.of(), otherwise);
    }

    /** @param otherwise what is awaited when nothing is wrong with any pod */
    public Pending pending(long desired, List<Problem> more, String otherwise) {
        List<Problem> problems = new ArrayList<>(problems());
        problems.addAll(more);
        if (problems.isEmpty()) {
            problems.add(Problem.waiting(Reason.PROGRESSING, otherwise + hint(desired)));
        }
        long ready = areForbidden() ? owner.number("/status/availableReplicas", 0) : stablyReady();
        boolean starting = list.stream().anyMatch(Pod::isStarting);
        return new Pending(Math.min(ready, desired), desired, problems, starting, List.of());
    }

    /** What may be holding up a controller whose pods show no problem. */
    private String hint(long desired) {
        long delay = owner.number("/spec/minReadySeconds", 0);
        if (delay > 0 && !list.isEmpty()) {
            return " (minReadySeconds is " + delay + ")";
        }
        return snapshot.cluster().ownedBy(owner, ApiResource.PODS).stream()
                .filter(pod ->
                        list.size() < desired && !pod.text("/status/reason").isEmpty())
                .max(Comparator.comparing(pod -> pod.text("/metadata/creationTimestamp")))
                .map(pod ->
                        "; the last one ended as " + pod.text("/status/reason") + ": " + pod.text("/status/message"))
                .orElse("");
    }

    /** Under OnDelete, pods that run but stay unready may need a manual step, such as unsealing Vault. */
    Status passIfOnlyUnready(Pending pending) {
        List<Pod> unstable = list.stream().filter(pod -> !pod.isStablyReady()).toList();
        if (unstable.isEmpty() || !unstable.stream().allMatch(Pod::isRunningUnready)) {
            return pending;
        }
        String key = unstable.stream()
                .map(pod -> pod.object().uid() + pod.exits())
                .toList()
                .toString();
        Status passed = Ready.despite(Caveat.UNREADY_PODS, "OnDelete, and its pods run but are not ready")
                .withHeldBack(true);
        return new Provisional(pending, snapshot.tolerance().failureGrace(), key, passed);
    }
}
