package deploy.readiness.workload;

import deploy.model.KubeObject;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.Status.Ready;
import deploy.readiness.TrackedResource;
import deploy.readiness.pod.Pod;
import deploy.util.Lists;
import deploy.util.Words;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Passes a workload whose unready replicas are within maxUnavailable, as Helm 3 does, if they are not the run's doing:
 * they only lack a node, or they were already unready or refused before the run.
 */
final class SpareReplicas {
    /** The scheduler retries a pod up to 10 s after the old pod that held its place has gone. */
    private static final Duration SCHEDULER_BACKOFF = Duration.ofSeconds(12);

    private SpareReplicas() {}

    /**
     * Empty unless the workload passes in this way.
     *
     * @param pods the pods of the new revision; no other may be left
     * @param available the controller's own count, which allows for minReadySeconds
     */
    static Optional<Status> pass(OwnedPods pods, Pending pending, long available, long maxUnavailable) {
        List<Pod> spare = Lists.filter(pods.list(), pod -> !pod.isStablyReady());
        Snapshot snapshot = pods.snapshot();
        long missing = pending.desired() - pods.list().size();
        long down = spare.size() + missing;
        boolean serves = (missing == 0 || (missing > 0 && wereRefused(pods, pending)))
                && down > 0
                && down <= Math.min(maxUnavailable, pending.desired() - 1)
                && available >= pending.desired() - down;
        if (!serves
                || snapshot.tolerance().requireReady()
                || !spare.stream().allMatch(pod -> lacksNode(pod) || wasUnready(pod))) {
            return Optional.empty();
        }
        String names = Words.some(Lists.map(spare, Pod::name));
        String which = missing > 0
                ? "it lacked " + Words.count(missing, "pod") + " before this run too"
                : spare.stream().allMatch(SpareReplicas::lacksNode)
                        ? "no node has room for " + names
                        : "not ready before this run either: " + names;
        String warning = which + ": " + pending.worst().message();
        Ready ready = new Ready(
                pending.ready() + " of " + pending.desired() + " pods serve; --require-ready waits for all",
                warning,
                true,
                Status.Caveat.SPARE_REPLICAS_DOWN);
        boolean isNew = Lists.any(spare, Pod::isNew);
        return Optional.of(isNew ? new Provisional(pending, SCHEDULER_BACKOFF, ready.note(), ready) : ready);
    }

    /** A pod that outstays its grace period, as on a dead node, is not about to free its place for a spare replica. */
    static boolean isAboutToGo(KubeObject pod, Snapshot snapshot) {
        return pod.time("/metadata/deletionTimestamp")
                .filter(snapshot.now()::isBefore)
                .isPresent();
    }

    /** Whether the pods that are missing are refused, and the workload had no more available ones before the run. */
    private static boolean wereRefused(OwnedPods pods, Pending pending) {
        TrackedResource tracked = pods.snapshot().tracked();
        String count = tracked.id().is("DaemonSet") ? "/status/numberAvailable" : "/status/availableReplicas";
        return tracked.isUntouched()
                && tracked.applied().number(count, 0) <= pending.ready()
                && Lists.any(pending.problems(), PodCreationErrors::isRefusal);
    }

    private static boolean lacksNode(Pod pod) {
        return pod.object().condition("PodScheduled").reason().equals("Unschedulable");
    }

    /**
     * A change that keeps the pod, as of the replica count, has not broken it, but a failed try at this revision may
     * have. A crash loop without a probe is ready for a moment at each start.
     */
    private static boolean wasUnready(Pod pod) {
        boolean looping = Lists.any(pod.history().containers().values(), container -> container.loopExits() > 0);
        TrackedResource tracked = pod.snapshot().tracked();
        return (tracked.isUntouched() || tracked.origin() == TrackedResource.Origin.CHANGED)
                && !pod.isNew()
                && (looping || (!pod.isReady() && pod.history().fellUnreadyAt().isEmpty()));
    }

    /** A count, or a percentage of the desired count. */
    static long scaled(String amount, long desired, RoundingMode rounding) {
        BigDecimal number = new BigDecimal(amount.isEmpty() ? "0" : amount.replace("%", ""));
        BigDecimal pods = amount.endsWith("%") ? number.multiply(BigDecimal.valueOf(desired, 2)) : number;
        return pods.setScale(0, rounding).longValue();
    }
}
