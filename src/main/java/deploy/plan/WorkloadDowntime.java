package deploy.plan;

import deploy.graph.Workload;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.ObjectId;
import deploy.plan.delete.BoundPvcs;
import deploy.util.Lists;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Tells whether a Deployment or DaemonSet that is recreated must stop its pods, or can leave them to its successor. */
record WorkloadDowntime(KubeClient cluster, Workload old, Workload next) {
    /** Why old and new pods must not run together; empty if they may. A DaemonSet's controller sees to that itself. */
    Optional<String> overlap() {
        if (!next.object().is("Deployment")) {
            return Optional.empty();
        }
        if (next.object().text("/spec/strategy/type").equals("Recreate")) {
            return Optional.of("its strategy is Recreate");
        }
        boolean surges =
                !next.object().text("/spec/strategy/rollingUpdate/maxSurge").matches("0%?");
        if (surges && !Collections.disjoint(old.hostPorts(), next.hostPorts())) {
            return Optional.of("its pods use a host port");
        }
        return old.pvcs().stream()
                .filter(pvc -> next.mounts(pvc) && !isShareable(pvc))
                .findFirst()
                .map(pvc -> pvc + " cannot be shared");
    }

    private boolean isShareable(ObjectId pvc) {
        return ApiException.unlessForbidden(() -> cluster.get(ApiResource.CLAIMS, pvc))
                .flatMap(found -> found)
                .filter(BoundPvcs::isShareable)
                .isPresent();
    }

    /** Why the pods cannot be labelled for the successor; empty if they can. One trial for each kind shows what RBAC allows. */
    Optional<String> refusalToLabel() {
        try {
            List<PodHandover.Relabel> pending = new PodHandover(cluster, old.object(), next.object()).pending();
            Lists.groups(pending, PodHandover.Relabel::resource)
                    .forEach(ofKind -> ofKind.get(0).send(cluster.dryRun()));
            return Optional.empty();
        } catch (ApiException e) {
            ApplyError.throwIfTransient(e);
            boolean podHasGone = e.isNotFound() || e.isConflict();
            return podHasGone
                    ? Optional.empty()
                    : Optional.of("its pods cannot be labelled for the new selector: " + e.getMessage());
        }
    }
}
