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

/** Finds the canaries, and their copies of ConfigMaps and Secrets, that a killed run has left. */
record LeftoverCanaries(RunContext context, String release, DeletionGuard guard) {
    /** Only a revision that has not succeeded can have left any, so an ordinary upgrade makes no request for this. */
    List<Operation> removal(History history, ReleaseObjects objects) {
        boolean mayHaveRun =
                history.lastGood().isPresent() && !history.unfinished().isEmpty();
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
