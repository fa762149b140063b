package deploy.track.kinds;

import deploy.kube.Resource;
import deploy.manifest.KubeObject;
import deploy.track.kinds.Status.Pending;
import deploy.track.kinds.Status.Provisional;
import deploy.track.kinds.Status.Ready;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The active pods of one controller. */
record Pods(List<Pod> list, KubeObject owner, Snapshot snapshot) {
    static Pods of(KubeObject owner, Snapshot snapshot) {
        List<Pod> active = snapshot.around().ownedBy(owner, Resource.PODS).stream()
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
        return !snapshot.around().canSee(Resource.PODS, owner.namespace());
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
            problems.add(Problem.waiting(otherwise));
        }
        long ready = areHidden() ? owner.number("/status/availableReplicas", 0) : proven();
        boolean starting = list.stream().anyMatch(Pod::isStarting);
        return new Pending(Math.min(ready, desired), desired, problems, starting, List.of());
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
        Status passed = new Ready("updates on delete, and has pods that run but are not ready");
        return new Provisional(pending, snapshot.tolerance().failureGrace(), key, passed);
    }

    /** For ReplicaSets and their like, which say so in a condition. */
    List<Problem> refusalInStatus() {
        KubeObject.Condition failure = owner.condition("ReplicaFailure");
        boolean refused = failure.isTrue()
                && failure.reason().equals("FailedCreate")
                && list.size() < owner.number("/spec/replicas", 1);
        return refused ? List.of(refusal(failure.message())) : List.of();
    }

    /** For controllers that say so only in an event. The caller has seen that a pod is due and missing. */
    List<Problem> refusalInEvents() {
        Instant newestPod = snapshot.around().ownedBy(owner, Resource.PODS).stream()
                .flatMap(pod -> pod.time("/metadata/creationTimestamp").stream())
                .reduce(Instant.EPOCH, (one, other) -> one.isAfter(other) ? one : other);
        Optional<KubeObject> last = snapshot.around().warningsAbout(owner).stream()
                .filter(event -> event.text("/reason").equals("FailedCreate"))
                .filter(event -> !EventTime.of(event).isBefore(newestPod))
                .reduce((older, newer) -> newer);
        return areHidden()
                ? List.of()
                : last.map(event -> refusal(event.text("/message"))).stream().toList();
    }

    private Problem refusal(String message) {
        // Each try names another pod.
        String cause = "its pods are refused: " + message.replaceFirst("^.*pods? \"[^\"]+\" is forbidden: ", "");
        boolean quota = message.contains("exceeded quota");
        if (message.contains("failed calling webhook") || (quota && quotaMayBeFreed())) {
            return Problem.waiting(cause);
        }
        String advice = quota ? "Raise the quota, or ask for less." : "Correct the pod template, or what it refers to.";
        return Problem.standing("refused", message.contains("not found"), cause, advice);
    }

    /** Terminating pods hold their quota, and a new pod that becomes ready lets an old one go. */
    private boolean quotaMayBeFreed() {
        KubeObject workload = snapshot.live();
        List<KubeObject> all = Stream.concat(Stream.of(workload), replicaSetsOf(workload))
                .flatMap(each -> snapshot.around().ownedBy(each, Resource.PODS).stream())
                .toList();
        boolean oldOnesRemain = all.stream().filter(Pod::isActive).count() > list.size();
        return all.stream().anyMatch(KubeObject::isTerminating)
                || (oldOnesRemain && list.stream().anyMatch(Pod::isStarting));
    }

    private Stream<KubeObject> replicaSetsOf(KubeObject workload) {
        return workload.uid().equals(owner.uid())
                ? Stream.empty()
                : snapshot.around().ownedBy(workload, Resource.REPLICA_SETS).stream();
    }
}
