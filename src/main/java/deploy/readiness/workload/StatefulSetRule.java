package deploy.readiness.workload;

import deploy.graph.Workload;
import deploy.model.KubeObject;
import deploy.readiness.PodPhase;
import deploy.readiness.Problem;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Ready;
import deploy.readiness.TrackedResource.Origin;
import deploy.readiness.WorkloadRule;
import deploy.readiness.pod.Pod;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A StatefulSet is evaluated by its pods: its status counts include terminating pods and those below the partition. */
public final class StatefulSetRule implements WorkloadRule {
    /** @param recreates whether the run may have recreated it, and so replaces the pods that lack a new PVC */
    private record Ordinals(KubeObject set, long first, long desired, boolean recreates) {
        boolean lacksPvc(KubeObject pod) {
            return recreates && new Workload(set).hasNewPvcFor(pod);
        }

        boolean onDelete() {
            return set.text("/spec/updateStrategy/type").equals("OnDelete");
        }

        boolean isParallel() {
            return set.text("/spec/podManagementPolicy").equals("Parallel");
        }

        long partition() {
            return set.number("/spec/updateStrategy/rollingUpdate/partition", 0);
        }

        /**
         * The pod's position counted from 0, whatever ordinals.start is, as the partition counts; negative if it has
         * none.
         */
        long index(KubeObject pod) {
            Optional<Long> ordinal = new Workload(set).ordinalOfPod(pod.id());
            return ordinal.isEmpty() ? -1 : ordinal.get() - first;
        }

        boolean wants(KubeObject pod) {
            return index(pod) >= 0 && index(pod) < desired;
        }

        boolean is(KubeObject pod, String revision) {
            return pod.label("controller-revision-hash").equals(set.text("/status/" + revision));
        }

        boolean isUpdated(KubeObject pod) {
            return (is(pod, "updateRevision") || !set.hasText("/status/updateRevision")) && !lacksPvc(pod);
        }

        /** Whether this pod's problems can fail the StatefulSet. */
        boolean isTarget(KubeObject pod) {
            return wants(pod) && (onDelete() || isUpdated(pod));
        }

        boolean isHeldBack(KubeObject pod) {
            return !isUpdated(pod) && (onDelete() || index(pod) < partition());
        }
    }

    @Override
    public boolean isOld(KubeObject pod, KubeObject podOwner, KubeObject workload) {
        return WorkloadRule.differ(pod.label("controller-revision-hash"), workload.text("/status/updateRevision"));
    }

    @Override
    public Status evaluate(Snapshot snapshot) {

        KubeObject set = snapshot.live();
        long desired = snapshot.desiredReplicas();
        Ordinals ordinals = new Ordinals(
                set,
                set.number("/spec/ordinals/start", 0),
                desired,
                snapshot.tracked().policy().recreateOnImmutable());
        OwnedPods all = OwnedPods.of(set, snapshot);
        OwnedPods wanted = all.where(ordinals::wants);
        if (!snapshot.isObserved()) {
            // An older controller, such as that of Kubernetes 1.18, writes no status while a pod lacks a PVC.
            boolean stuck = !set.hasText("/status/updateRevision")
                    && !wanted.where(ordinals::lacksPvc).list().isEmpty();
            return stuck ? pending(ordinals, all, wanted.where(ordinals::isUpdated)) : Pending.unobserved();
        }
        OwnedPods heldBack = wanted.where(ordinals::isHeldBack);
        OwnedPods done = wanted.where(pod -> ordinals.isUpdated(pod) || ordinals.isHeldBack(pod));
        boolean scalingDown = all.list().size() > desired;
        if (countsAgree(ordinals, all) && done.areStablyReady(desired) && !scalingDown) {
            if (all.areForbidden()) {
                return Ready.byCounts(set.number("/status/updatedReplicas", 0) < desired);
            }
            if (heldBack.list().isEmpty()) {
                return Status.READY;
            }
            Ready partly = Ready.despite(heldBackNote(ordinals, heldBack), true);
            return heldBack.list().size() < desired ? partly : partly.withNoPodRan();
        }

        Pending pending = pending(ordinals, all, done);
        return ordinals.onDelete() ? wanted.passIfOnlyUnready(pending) : pending;
    }

    private static Pending pending(Ordinals ordinals, OwnedPods all, OwnedPods done) {
        List<Problem> more = new ArrayList<>(
                isPodDue(ordinals, all.where(ordinals::wants)) ? PodCreationErrors.inEvents(all) : List.of());
        List<Pod> old = all.where(pod -> !ordinals.isTarget(pod)).list();
        more.addAll(Lists.map(Lists.filter(old, pod -> !pod.isReady()), pod -> oldPodNotReady(pod, ordinals)));
        String awaited = all.list().size() > ordinals.desired() ? "scaling down" : "updating its pods";
        if (!ordinals.recreates()
                && Lists.any(all.list(), pod -> new Workload(ordinals.set()).hasNewPvcFor(pod.object()))) {
            awaited += ", but one lacks the PVC of a new claim template; --recreate-on-immutable replaces such pods";
        }
        OwnedPods targets = all.where(ordinals::isTarget);
        Pending found = targets.pending(ordinals.desired(), more, awaited);
        // Between two pods of a rolling update, the StatefulSet counts as starting.
        boolean betweenPods =
                found.problems().stream().allMatch(problem -> problem.site().isEmpty() && problem.isWaiting());
        List<Pod> abandoned = Lists.filter(all.list(), pod -> isAbandoned(pod, ordinals));
        List<KubeObject> blockers =
                Lists.map(abandoned.isEmpty() ? nextWithoutPvc(ordinals, all) : abandoned, Pod::object);
        long ready = all.areForbidden() ? found.ready() : done.stablyReady();
        List<Pod> starting = Lists.filter(targets.list(), Pod::isStarting);
        return new Pending(ready, ordinals.desired(), found.problems(), found.starting() || betweenPods, blockers)
                .map(problem -> mayWaitForPeer(problem, starting) ? problem.excused() : problem);
    }

    /**
     * The controller goes through the pods from the lowest ordinal, and stops at the first that lacks a PVC. That pod is due
     * once all the others are ready.
     */
    private static List<Pod> nextWithoutPvc(Ordinals ordinals, OwnedPods all) {
        OwnedPods wanted = all.where(ordinals::wants);
        OwnedPods replaced = wanted.where(pod -> !ordinals.lacksPvc(pod));
        return wanted.where(ordinals::lacksPvc).list().stream()
                .min(Comparator.comparingLong(pod -> ordinals.index(pod.object())))
                .filter(next -> !ordinals.isHeldBack(next.object())
                        && wanted.list().size() == ordinals.desired()
                        && replaced.areStablyReady(replaced.list().size())
                        && wanted.list().stream()
                                .allMatch(pod -> pod.isReady() || pod.name().equals(next.name())))
                .stream()
                .toList();
    }

    /** Members of a cluster often exit until they have a quorum, so a crash is excused while a peer is starting. */
    private static boolean mayWaitForPeer(Problem problem, List<Pod> starting) {
        String crashed = problem.site().map(site -> site.pod().uid()).orElse("");
        return problem.signal() instanceof Problem.Counted
                && starting.stream().anyMatch(peer -> !peer.object().uid().equals(crashed));
    }

    private static boolean countsAgree(Ordinals ordinals, OwnedPods pods) {
        KubeObject set = ordinals.set();
        boolean delayed = set.number("/spec/minReadySeconds", 0) > 0;
        long available = set.number(delayed ? "/status/availableReplicas" : "/status/readyReplicas", 0);
        long mustUpdate = pods.areForbidden() && !ordinals.onDelete() ? ordinals.desired() - ordinals.partition() : 0;
        return available >= ordinals.desired() && set.number("/status/updatedReplicas", 0) >= mustUpdate;
    }

    private static String heldBackNote(Ordinals ordinals, OwnedPods heldBack) {
        String why = ordinals.onDelete() ? "OnDelete" : "partition " + ordinals.partition();
        Set<String> names = new TreeSet<>(Lists.map(heldBack.list(), pod -> pod.name()));
        return why + " holds back " + Words.some(names);
    }

    /** Whether the controller should be creating a pod now, and is not just waiting for an earlier one. */
    private static boolean isPodDue(Ordinals ordinals, OwnedPods wanted) {
        boolean terminating = wanted.all().stream().anyMatch(KubeObject::isTerminating);
        boolean itsTurn = ordinals.isParallel() || wanted.list().stream().allMatch(Pod::isReady);
        return itsTurn && !terminating && wanted.list().size() < ordinals.desired();
    }

    /** A crashing old pod that blocks the update, and that nobody is going to delete, counts as a new one would. */
    private static Problem oldPodNotReady(Pod pod, Ordinals ordinals) {
        Problem own = Collections.min(pod.problems(), Comparator.comparingInt(Problem::rank));
        boolean blocks = ordinals.wants(pod.object()) && (!ordinals.isParallel() || ordinals.isHeldBack(pod.object()));
        boolean stays = !isAbandoned(pod, ordinals)
                || pod.snapshot().origin() == Origin.FOUND
                || pod.snapshot().run().undeletable().contains(pod.object().uid());
        boolean counts = blocks && stays && own.signal() instanceof Problem.Counted counted && !counted.running();
        String name = pod.name();
        String advice = "The controller waits for it. Fix it, or delete it: kubectl delete pod " + name + " -n "
                + pod.object().namespace();
        Problem waiting = Problem.waiting("a pod of an earlier revision is not ready: " + own.message(), advice)
                .atSiteOf(own);
        return counts ? waiting.with(own.signal()) : waiting;
    }

    /**
     * Whether the pod blocks the update. The controller waits for an unready pod even when the template that broke it
     * has been replaced. See
     * https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/statefulset/stateful_set_control.go
     */
    private static boolean isAbandoned(Pod pod, Ordinals ordinals) {
        KubeObject object = pod.object();
        if (pod.isReady() || object.isTerminating() || ordinals.isUpdated(object) || ordinals.onDelete()) {
            return false;
        }
        if (pod.isNew() && pod.isStarting()) {
            // The controller has just created this pod at the old revision, and would do so again after a deletion.
            return false;
        }

        boolean fromUnfinishedRollout = !ordinals.is(object, "currentRevision");
        // Below the partition, a pod comes back at the current revision, so only another one is worth deleting.
        return ordinals.isHeldBack(object)
                ? fromUnfinishedRollout && wasNeverReady(pod)
                : wasNeverReady(pod) || !pod.isRunningUnready();
    }

    /** Without a probe, a crash loop is "ready" for a moment at every start; that does not count. */
    private static boolean wasNeverReady(Pod pod) {
        boolean looping = Lists.any(pod.containers(), each -> each.isDown() && !each.isProbed() && each.restarts() > 0);
        return looping || !PodPhase.hasFallenUnready(pod.object());
    }
}
