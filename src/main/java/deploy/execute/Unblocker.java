package deploy.execute;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.plan.delete.BlockingPods;
import deploy.plan.delete.NameDemand;
import deploy.plan.delete.PruneTiming;
import deploy.plan.delete.Pruner;
import deploy.plan.delete.Removal;
import deploy.track.Verdict;
import deploy.util.Json;
import tools.jackson.databind.node.ObjectNode;

/** Makes the changes that a rollout needs while it is awaited. */
public record Unblocker(RunContext context, BlockingPods blockingPods, Pruner pruner, Removal removal) {
    public void unblock(Verdict.Blocked blocked) {
        if (blocked instanceof Verdict.OldPodsBlock old) {
            blockingPods.clear(old.statefulSet(), old.pods());
        } else if (blocked instanceof Verdict.NeedsPromotion rollout) {
            promoteInFull(rollout.resource(), rollout.rollout());
        } else if (blocked instanceof Verdict.NeedsQuota quota) {
            pruner.pruneEarly(
                    removal,
                    leaving -> PruneTiming.isWorkload(leaving)
                            && leaving.namespace().equals(quota.workload().namespace()));
        } else if (blocked instanceof Verdict.NeedsNode node) {
            pruner.pruneEarly(removal, leaving -> PruneTiming.mayHoldNodeOf(node.pod(), leaving));
        } else if (blocked instanceof Verdict.NeedsName name) {
            boolean isNew =
                    !removal.past().lastGoodObjects().contains(name.resource().id());
            pruner.makeWay(removal, new NameDemand(name.resource(), name.complaints(), name.late() && isNew));
        }
    }

    /** As `kubectl argo rollouts promote --full` does it. Without the status subresource, the status is patched directly. */
    private void promoteInFull(ApiResource resource, KubeObject rollout) {
        ObjectNode patch = Json.object();
        patch.putObject("status").put("promoteFull", true);
        try {
            if (rollout.flag("/spec/paused")) {
                context.cluster()
                        .mergePatch(
                                resource,
                                rollout,
                                Json.object().set("spec", Json.object().put("paused", false)));
            }
            if (rollout.text("/status/currentPodHash").equals(rollout.text("/status/stableRS"))) {
                return;
            }
            if (resource.hasStatus()) {
                context.cluster().mergePatchStatus(resource, rollout, patch);
            } else {
                context.cluster().mergePatch(resource, rollout, patch);
            }
            context.events().step("Taking " + rollout.id() + " straight to the restored version, past its steps");
        } catch (ApiException e) {
            context.events()
                    .warn("could not promote " + rollout.id() + ", so the rollback goes through its steps: "
                            + e.getMessage());
        }
    }
}
