package deploy.readiness;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.Status.Ready;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** The active pods of one controller. */
record Pods(List<Pod> list, KubeObject owner, Snapshot snapshot) {
    static Pods of(KubeObject owner, Snapshot snapshot) {
        List<Pod> active = snapshot.around().ownedBy(owner, ApiResource.PODS).stream()
                .filter(Pod::isActive)
                .map(pod -> new Pod(pod, snapshot))
                .toList();
        return new Pods(active, owner, snapshot);
    }

    static Pending unobserved() {
        return Pending.because("its controller has not seen this change yet");
    }

    Pods where(Predicate<KubeObject> test) {
        return new Pods(list.stream().filter(pod -> test.test(pod.object())).toList(), owner, snapshot);
    }

    /** Without the right to list pods, the controller's counts are all there is. */
    boolean areHidden() {
        return !snapshot.around().canSee(ApiResource.PODS, owner.namespace());
    }

    long proven() {
        return list.stream().filter(Pod::isProven).count();
    }

    boolean areProven(long desired) {
        return areHidden() || proven() >= desired;
    }

    List<Problem> problems() {
        return list.stream().flatMap(pod -> pod.problems().stream()).toList();
    }

    Pending pending(long desired, String otherwise) {
        return pending(desired, List.of(), otherwise);
    }

    /** @param otherwise what is awaited when nothing is wrong with any pod */
    Pending pending(long desired, List<Problem> more, String otherwise) {
        List<Problem> problems = new ArrayList<>(problems());
        problems.addAll(more);
        if (problems.isEmpty()) {
            problems.add(Problem.waiting(otherwise + hint(desired)));
        }
        long ready = areHidden() ? owner.number("/status/availableReplicas", 0) : proven();
        boolean starting = list.stream().anyMatch(Pod::isStarting);
        return new Pending(Math.min(ready, desired), desired, problems, starting, List.of());
    }

    /** What may be holding up a controller whose pods show no problem. */
    private String hint(long desired) {
        long delay = owner.number("/spec/minReadySeconds", 0);
        if (delay > 0 && !list.isEmpty()) {
            return " (minReadySeconds is " + delay + ")";
        }
        return snapshot.around().ownedBy(owner, ApiResource.PODS).stream()
                .filter(pod ->
                        list.size() < desired && !pod.text("/status/reason").isEmpty())
                .max(Comparator.comparing(pod -> pod.text("/metadata/creationTimestamp")))
                .map(pod ->
                        "; the last one ended as " + pod.text("/status/reason") + ": " + pod.text("/status/message"))
                .orElse("");
    }

    /** Under OnDelete, pods that run but stay unready are waiting for a person, as Vault's wait to be unsealed. */
    Status pendingOrAwaitingAPerson(Pending pending) {
        List<Pod> unproven = list.stream().filter(pod -> !pod.isProven()).toList();
        if (unproven.isEmpty() || !unproven.stream().allMatch(Pod::isOnlyUnready)) {
            return pending;
        }
        String key = unproven.stream()
                .map(pod -> pod.object().uid() + pod.exits())
                .toList()
                .toString();
        Status passed = new Ready("OnDelete, and its pods run but are not ready");
        return new Provisional(pending, snapshot.tolerance().failureGrace(), key, passed);
    }
}
