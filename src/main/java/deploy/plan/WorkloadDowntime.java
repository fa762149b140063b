package deploy.plan;

import deploy.graph.LabelSelectors;
import deploy.graph.Workload;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.KubeObject;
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
        if (surges() && !Collections.disjoint(old.hostPorts(), next.hostPorts())) {
            return Optional.of("its pods use a host port");
        }
        return old.pvcs().stream()
                .filter(pvc -> next.mounts(pvc) && !isShareable(pvc))
                .findFirst()
                .map(pvc -> pvc + " cannot be shared");
    }

    /** Whether this is a Deployment that may run more pods than its replicas. */
    boolean surges() {
        return next.object().is("Deployment")
                && !next.object().text("/spec/strategy/rollingUpdate/maxSurge").matches("0%?");
    }

    private boolean isShareable(ObjectId pvc) {
        return ApiException.unlessForbidden(() -> cluster.get(ApiResource.PVCS, pvc))
                .flatMap(found -> found)
                .filter(BoundPvcs::isShareable)
                .isPresent();
    }

    /**
     * Names another workload of this kind that would adopt the pods while they have no owner, and then stop them as
     * outdated. A StatefulSet adopts only pods that bear its name.
     */
    Optional<String> otherAdopter(ApiResource kind) {
        if (old.object().is("StatefulSet")) {
            return Optional.empty();
        }
        List<KubeObject> all = ApiException.unlessForbidden(
                        () -> cluster.list(kind, old.id().namespace(), Selector.ALL))
                .orElse(List.of());
        return Lists.first(all, other -> !other.id().equals(old.id()) && (selects(other, old) || selects(other, next)))
                .map(other -> "the selector of " + other.id() + " matches them too");
    }

    private static boolean selects(KubeObject other, Workload workload) {
        return LabelSelectors.matches(other.at("/spec/selector"), workload.podLabels());
    }

    /** Why the pods cannot be labelled for the successor; empty if they can. One trial for each kind shows what RBAC allows. */
    Optional<String> refusalToLabel(boolean detaches) {
        try {
            List<PodHandover.Relabel> pending = detaches
                    ? new DetachedReplicaSets(cluster, old.object().uid()).detach(old.object(), next.object())
                    : new PodHandover(cluster, old.object(), next.object()).pending();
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
