package deploy.plan.delete;

import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Lists what some namespaces hold, once for all of them and all kinds side by side. */
final class NamespaceContents {
    /** If the cluster has more objects of a kind than this, each namespace is listed separately. */
    private static final int FEW = 100;

    private final KubeClient client;
    private final Set<String> namespaces;
    private final Map<ApiResource, Optional<List<KubeObject>>> everywhere = new ConcurrentHashMap<>();

    NamespaceContents(KubeClient client, Set<String> namespaces) {
        this.client = client;
        this.namespaces = namespaces;
    }

    List<KubeObject> of(String namespace, List<ApiResource> kinds) {
        return Parallel.flatMap(
                kinds,
                kind -> inAllNamespaces(kind)
                        .map(all ->
                                Lists.filter(all, object -> object.namespace().equals(namespace)))
                        .orElseGet(() -> client.listMetadata(kind, namespace, Selector.ALL)));
    }

    /** Most kinds have few objects or none, so one request answers for every namespace. */
    private Optional<List<KubeObject>> inAllNamespaces(ApiResource kind) {
        if (namespaces.size() < 2) {
            return Optional.empty();
        }
        if (!everywhere.containsKey(kind)) {
            everywhere.put(
                    kind,
                    client.metadataIfFew(kind, FEW)
                            .map(all -> Lists.filter(all, object -> namespaces.contains(object.namespace()))));
        }
        return everywhere.getOrDefault(kind, Optional.empty());
    }
}
