package deploy.execute;

import deploy.argo.Rollouts;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeWriter;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation.StopScaleDown;
import deploy.util.Json;
import tools.jackson.databind.node.ObjectNode;

/** The writes for an Argo Rollout that no manifest asks for. A refusal only warns, since Helm makes none of them. */
record RolloutWriter(RunContext context) {
    /** Does what {@code kubectl argo rollouts promote --full} does. */
    void promote(ApiResource resource, KubeObject rollout) {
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

    /**
     * Takes the hash of a deleted Rollout out of the selector of a Service that stays. The controller does that too, but
     * may get to it only after the Rollout's pods have gone, or may have been uninstalled.
     */
    void cleanUp(KubeObject service) {
        try {
            context.cluster().writer().mergePatch(ApiResource.SERVICES, service, Rollouts.serviceCleanUpPatch());
        } catch (ApiException e) {
            context.events()
                    .warn(service.id() + " has no endpoints until Argo Rollouts removes " + Rollouts.HASH_LABEL
                            + " from its selector: " + e.getMessage());
        }
    }

    /** Returns once the controller has seen the change, since until then it still scales the workload down. */
    void stopScaleDown(StopScaleDown operation) {
        KubeObject rollout = operation.rollout();
        ObjectId workload = Rollouts.workloadRef(rollout).orElseThrow();
        ObjectNode patch = Json.object();
        Rollouts.stopScaleDown(patch);
        try {
            KubeObject patched = context.cluster().writer().mergePatch(operation.resource(), rollout, patch);
            context.events().step(rollout.id() + " no longer scales " + workload + " down");
            new Deleter(context).awaitObserved(operation.resource(), patched);
        } catch (ApiException e) {
            if (!e.isNotFound()) {
                context.events().warn(rollout.id() + " may scale " + workload + " down again: " + e.getMessage());
            }
        }
    }
}
