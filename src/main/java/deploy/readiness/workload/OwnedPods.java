package deploy.readiness.workload;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.PodPhase;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.Status.Ready;
import deploy.readiness.pod.Pod;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The active pods of one controller. */
public record OwnedPods(List<Pod> list, KubeObject owner, Snapshot snapshot) {
    public static OwnedPods of(KubeObject owner, Snapshot snapshot) {
        List<KubeObject> active = Lists.filter(snapshot.cluster().ownedBy(owner, ApiResource.PODS), PodPhase::isActive);
        return new OwnedPods(Lists.map(active, pod -> new Pod(pod, snapshot)), owner, snapshot);
    }

    public OwnedPods where(Predicate<KubeObject> test) {
        return new OwnedPods(Lists.filter(list, pod -> test.test(pod.object())), owner, snapshot);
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

    /** The owner's pods, terminating and ended ones too. */
    List<KubeObject> all() {
        return snapshot.cluster().ownedBy(owner, ApiResource.PODS);
    }

    /** @param otherwise what is awaited when nothing is wrong with any pod */
    public Pending pending(long desired, List<Problem> more, String otherwise) {
        List<Problem> problems = new ArrayList<>();
        list.forEach(pod -> problems.addAll(pod.problems()));
        problems.addAll(more);
        if (problems.isEmpty()) {
            problems.add(Problem.waiting(otherwise + hint(desired)).with(Reason.PROGRESSING));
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
        List<KubeObject> ended = Lists.filter(all(), pod -> pod.hasText("/status/reason"));
        if (ended.isEmpty() || list.size() >= desired) {
            return "";
        }
        KubeObject last = Collections.max(ended, Comparator.comparing(KubeObject::created));
        return "; the last one ended as " + last.text("/status/reason") + ": " + last.text("/status/message");
    }

    /** Under OnDelete, pods that run but stay unready may need a manual step, such as unsealing Vault. */
    Status passIfOnlyUnready(Pending pending) {
        // An update replaces no pod under OnDelete, so there is no maxUnavailable for those that were already down.
        Optional<Status> serving = SpareReplicas.pass(this, pending, pending.ready(), pending.desired());
        if (serving.isPresent() && Lists.none(list, Pod::isNew)) {
            return serving.get();
        }
        List<Pod> unstable = Lists.filter(list, pod -> !pod.isStablyReady());
        if (snapshot.tolerance().requireReady()
                || unstable.isEmpty()
                || !unstable.stream().allMatch(Pod::isRunningUnready)) {
            return pending;
        }
        String key =
                Lists.map(unstable, pod -> pod.object().uid() + pod.exits()).toString();
        Status passed = Ready.despite("OnDelete, and its pods run but are not ready", true);
        return new Provisional(pending, snapshot.tolerance().failureGrace(), key, passed);
    }
}
