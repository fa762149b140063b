package deploy.plan;

import deploy.graph.Canaries;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.plan.delete.DeletionDecision.Permit;
import deploy.plan.delete.DeletionGuard;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.delete.ReleaseObjects;
import deploy.release.History;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.List;

/** Finds the canaries, and their copies of ConfigMaps and Secrets, that a run has left because it was killed or could not delete them. */
record LeftoverCanaries(RunContext context, String release, DeletionGuard guard) {
    /** An upgrade without --canary that follows a success makes no request for this. */
    List<Operation> removal(History history, ReleaseObjects objects) {
        boolean usesCanaries = objects.after()
                .ofKind("Deployment")
                .anyMatch(
                        each -> !objects.policy().of(each).tolerance().canary().isZero());
        boolean mayHaveRun = history.lastGood().isPresent()
                && (usesCanaries || !history.unfinished().isEmpty());
        List<String> namespaces = objects.before()
                .ofKind("Deployment")
                .map(KubeObject::namespace)
                .filter(unused -> mayHaveRun)
                .distinct()
                .toList();
        List<ApiResource> kinds = List.of(ApiResource.PODS, ApiResource.CONFIG_MAPS, ApiResource.SECRETS);
        List<Permit> permits =
                Lists.flatMap(namespaces, namespace -> Parallel.flatMap(kinds, kind -> find(kind, namespace)));
        return permits.isEmpty() ? List.of() : List.of(new Operation.RemoveCanaries(permits));
    }

    private List<Permit> find(ApiResource kind, String namespace) {
        List<KubeObject> found = ApiException.unlessForbidden(() ->
                        context.cluster().list(kind, namespace, Selector.byLabels(Canaries.LABEL + "=" + release)))
                .orElse(List.of());
        return Lists.mapPresent(
                Lists.filter(found, each -> !each.isTerminating()),
                each -> guard.removeCanary(new PruneCandidate(kind, each)));
    }
}
