package deploy.readiness;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.Problem.Log;
import deploy.readiness.Problem.Waiting;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Ready;
import deploy.util.Json;
import deploy.util.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Judged by its pods: its counters include terminating pods and those below the partition. */
final class StatefulSetRule implements Rule {
    private record Layout(KubeObject set, long first, long desired) {
        boolean onDelete() {
            return set.text("/spec/updateStrategy/type").equals("OnDelete");
        }

        long partition() {
            return set.number("/spec/updateStrategy/rollingUpdate/partition", 0);
        }

        /** From 0, whatever the first ordinal is. The partition counts the same way. */
        long index(KubeObject pod) {
            String ordinal = pod.name().substring(pod.name().lastIndexOf('-') + 1);
            return ordinal.matches("\\d{1,9}") ? Long.parseLong(ordinal) - first : -1;
        }

        boolean wants(KubeObject pod) {
            return index(pod) >= 0 && index(pod) < desired;
        }

        boolean is(KubeObject pod, String revision) {
            return pod.label("controller-revision-hash").equals(set.text("/status/" + revision));
        }

        boolean isUpdated(KubeObject pod) {
            return is(pod, "updateRevision");
        }

        /** Whether its trouble can fail the set. */
        boolean isTarget(KubeObject pod) {
            return wants(pod) && (onDelete() || isUpdated(pod));
        }

        boolean isHeldBack(KubeObject pod) {
            return !isUpdated(pod) && (onDelete() || index(pod) < partition());
        }
    }

    @Override
    public Status judge(Snapshot snapshot) {
        if (!snapshot.isObserved()) {
            return Pods.unobserved();
        }
        KubeObject set = snapshot.live();
        long desired = snapshot.desiredReplicas();
        Layout layout = new Layout(set, set.number("/spec/ordinals/start", 0), desired);
        Pods all = Pods.of(set, snapshot);
        Pods wanted = all.where(layout::wants);
        Pods heldBack = wanted.where(layout::isHeldBack);
        Pods done = wanted.where(pod -> layout.isUpdated(pod) || layout.isHeldBack(pod));
        if (countsAgree(layout, all) && done.areProven(desired) && all.list().size() <= desired) {
            return heldBack.list().isEmpty() ? Status.READY : new Ready(heldBackNote(layout, heldBack));
        }

        Pending pending = pending(layout, all, done);
        return layout.onDelete() ? wanted.pendingOrAwaitingAPerson(pending) : pending;
    }

    private static Pending pending(Layout layout, Pods all, Pods done) {
        List<Problem> more = new ArrayList<>(
                isPodDue(layout, all.where(layout::wants)) ? PodCreationErrors.inEvents(all) : List.of());
        all.where(pod -> !layout.isTarget(pod)).list().stream()
                .filter(pod -> !pod.isReady())
                .forEach(pod -> more.add(oldPodInTheWay(pod)));
        String awaited = all.list().size() > layout.desired() ? "scaling down" : "updating its pods";
        Pending found = all.where(layout::isTarget).pending(layout.desired(), more, awaited);
        // Between two pods of a rolling update, the next one is as good as starting.
        boolean betweenPods = found.problems().stream()
                .allMatch(problem -> problem.site().isEmpty() && problem.signal() instanceof Waiting);
        List<KubeObject> blockers = all.list().stream()
                .filter(pod -> isAbandoned(pod, layout))
                .map(Pod::object)
                .toList();
        long ready = all.areHidden() ? found.ready() : done.proven();
        return new Pending(ready, layout.desired(), found.problems(), found.starting() || betweenPods, blockers);
    }

    private static boolean countsAgree(Layout layout, Pods pods) {
        KubeObject set = layout.set();
        boolean delayed = set.number("/spec/minReadySeconds", 0) > 0;
        long available = set.number(delayed ? "/status/availableReplicas" : "/status/readyReplicas", 0);
        long mustUpdate = pods.areHidden() && !layout.onDelete() ? layout.desired() - layout.partition() : 0;
        return available >= layout.desired() && set.number("/status/updatedReplicas", 0) >= mustUpdate;
    }

    private static String heldBackNote(Layout layout, Pods heldBack) {
        String why = layout.onDelete() ? "OnDelete" : "partition " + layout.partition();
        List<String> names = heldBack.list().stream()
                .map(pod -> pod.object().name())
                .sorted()
                .toList();
        return why + " holds back " + Words.some(names);
    }

    /** Whether the controller should be creating a pod now, and is not just waiting for an earlier one. */
    private static boolean isPodDue(Layout layout, Pods wanted) {
        boolean leaving = wanted.snapshot().around().ownedBy(layout.set(), ApiResource.PODS).stream()
                .anyMatch(KubeObject::isTerminating);
        boolean parallel = layout.set().text("/spec/podManagementPolicy").equals("Parallel");
        return wanted.list().size() < layout.desired()
                && !leaving
                && (parallel || wanted.list().stream().allMatch(Pod::isReady));
    }

    private static Problem oldPodInTheWay(Pod pod) {
        Problem own = pod.problems().get(0);
        return Problem.waiting(
                        "a pod of an earlier revision is not ready: " + own.cause(),
                        "The controller waits for it. Mend it, or delete it: kubectl delete pod "
                                + pod.object().name())
                .at(
                        pod.object(),
                        own.site().map(Problem.Site::container).orElse(""),
                        own.site().map(Problem.Site::log).orElse(Log.NONE));
    }

    /** The controller waits for ever on an unready pod, even when the template that broke it is gone. */
    private static boolean isAbandoned(Pod pod, Layout layout) {
        KubeObject object = pod.object();
        if (pod.isReady() || layout.isUpdated(object)) {
            return false;
        }
        if (pod.isNew() && pod.isStarting()) {
            // The controller has just made it at the old revision, and would only do so again.
            return false;
        }
        if (layout.onDelete()) {
            return wasNeverReady(pod) && !pod.isStarting();
        }
        boolean fromUnfinishedRollout = !layout.is(object, "currentRevision");
        // Below the partition, a pod comes back at the current revision, so only another one is worth deleting.
        return layout.isHeldBack(object)
                ? fromUnfinishedRollout && wasNeverReady(pod)
                : wasNeverReady(pod) || (fromUnfinishedRollout && !pod.isOnlyUnready());
    }

    /** Without a probe, a crash loop is "ready" for a moment at every start; that does not count. */
    private static boolean wasNeverReady(Pod pod) {
        Optional<Instant> unreadySince =
                Json.time(pod.object().condition("Ready").json(), "/lastTransitionTime");
        Optional<Instant> started = pod.object().time("/status/startTime");
        return unreadySince.isEmpty()
                || started.isEmpty()
                || !unreadySince.get().isAfter(started.get().plusSeconds(1))
                || pod.containers().stream()
                        .anyMatch(container -> container.isDown() && !container.isProbed() && container.restarts() > 0);
    }
}
