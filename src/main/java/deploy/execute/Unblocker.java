package deploy.execute;

import deploy.argo.Rollouts;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeWriter;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation.Delete;
import deploy.plan.Operation.Promote;
import deploy.plan.Operation.UnblockStatefulSet;
import deploy.plan.Plan;
import deploy.plan.delete.When;
import deploy.readiness.TrackedResource;
import deploy.track.Tracker;
import deploy.track.Verdict;
import java.time.Duration;
import java.time.Instant;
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
                            blockingPods.clear(old.statefulSet(), old.pods(), operation.everSucceeded())));
        } else if (blocked instanceof Verdict.NeedsPromotion promotion) {
            promote(promotion.resource(), promotion.rollout());
        } else if (blocked instanceof Verdict.NeedsQuota quota) {
            pruner.delete(plan.all(Delete.class).stream()
                    .filter(delete -> delete.when() == When.ONCE_REPLACED
                            || delete.live().podSpec().isObject())
                    .filter(delete ->
                            delete.id().namespace().equals(quota.workload().namespace()))
                    .toList());
        }
    }

    /** For a rollback that does not wait for readiness. */
    void awaitPromotions(Tracker tracker) {
        Instant deadline = context.now().plus(PROMOTION_PATIENCE);
        Set<ObjectId> open = plan.all(Promote.class).stream().map(Promote::id).collect(Collectors.toSet());
        Predicate<TrackedResource> due =
                tracked -> open.contains(tracked.id()) && tracked.origin() == TrackedResource.Origin.CHANGED;
        while (tracker.await(due, ready -> context.now().isAfter(deadline)) instanceof Verdict.Blocked blocked) {
            if (blocked instanceof Verdict.NeedsPromotion promotion) {
                unblock(promotion, tracker);
                open.remove(promotion.rollout().id());
            }
        }
    }

    private void promote(ApiResource resource, KubeObject rollout) {
        KubeWriter writer = context.cluster().writer();
        try {
            Rollouts.resumePatch(rollout).ifPresent(patch -> writer.mergePatch(resource, rollout, patch));
            Rollouts.promotionPatch(rollout).ifPresent(patch -> {
                if (resource.hasStatus()) {
                    writer.mergePatchStatus(resource, rollout, patch);
                } else {
                    writer.mergePatch(resource, rollout, patch);
                }
                context.events().step("Taking " + rollout.id() + " straight to the restored version, past its steps");
            });
        } catch (ApiException e) {
            context.events()
                    .warn("could not promote " + rollout.id() + ", so the rollback goes through its steps: "
                            + e.getMessage());
        }
    }
}
