package deploy.execute;

import deploy.argo.Rollouts;
import deploy.kube.RunContext;
import deploy.model.ObjectId;
import deploy.plan.Operation.Delete;
import deploy.plan.Operation.Promote;
import deploy.plan.Operation.UnblockStatefulSet;
import deploy.plan.Plan;
import deploy.plan.delete.When;
import deploy.readiness.TrackedResource;
import deploy.track.Tracker;
import deploy.track.Verdict;
import deploy.util.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Carries out the operations of a plan that fall due when a wait is blocked. */
final class Unblocker {
    /** A Rollout can be promoted only once its controller has seen the change. */
    private static final Duration PROMOTION_PATIENCE = Duration.ofSeconds(15);

    private final RunContext context;
    private final Plan plan;
    private final Pruner pruner;
    private final BlockingPods blockingPods;

    Unblocker(Executor executor, Plan plan, Pruner pruner) {
        this.context = executor.context();
        this.plan = plan;
        this.pruner = pruner;
        this.blockingPods = new BlockingPods(context, executor.guard());
    }

    void unblock(Verdict.Blocked blocked, Tracker tracker) {
        if (blocked instanceof Verdict.OldPodsBlock old) {
            plan.all(UnblockStatefulSet.class).stream()
                    .filter(operation -> operation.id().equals(old.statefulSet().id()))
                    .forEach(operation -> tracker.mayNotDelete(
                            blockingPods.clear(old.statefulSet(), old.pods(), operation.everSucceeded(), tracker)));
        } else if (blocked instanceof Verdict.NeedsPromotion promotion) {
            new RolloutWriter(context).promote(promotion.resource(), promotion.rollout());
        } else if (blocked instanceof Verdict.NeedsQuota quota) {
            pruner.delete(plan.all(Delete.class).stream()
                    .filter(delete -> delete.when() == When.ONCE_REPLACED
                            || delete.live().podSpec().isObject())
                    .filter(delete ->
                            delete.id().namespace().equals(quota.workload().namespace()))
                    .toList());
        }
    }

    /** Promotes the Argo Rollouts in a rollback that does not wait for readiness. */
    void awaitPromotions(Tracker tracker) {
        Instant deadline = context.now().plus(PROMOTION_PATIENCE);
        Set<ObjectId> open = plan.all(Promote.class).stream().map(Promote::id).collect(Collectors.toSet());
        Predicate<TrackedResource> due = tracked -> open.contains(tracked.id()) && hasChanged(tracked);
        while (tracker.await(due, ready -> context.now().isAfter(deadline)) instanceof Verdict.Blocked blocked) {
            if (blocked instanceof Verdict.NeedsPromotion promotion) {
                unblock(promotion, tracker);
                open.remove(promotion.rollout().id());
            }
        }
    }

    /** Under workloadRef, a new version changes only the workload that the Rollout refers to. */
    private boolean hasChanged(TrackedResource rollout) {
        Optional<ObjectId> workload = Rollouts.workloadRef(rollout.applied());
        return rollout.origin() == TrackedResource.Origin.CHANGED
                || Lists.any(
                        plan.changes(),
                        change -> workload.equals(Optional.of(change.id())) && change.changesPodTemplate());
    }
}
