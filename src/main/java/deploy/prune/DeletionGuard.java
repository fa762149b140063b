package deploy.prune;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.model.PodReferences;
import deploy.util.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** What undoing a failure must leave, because the failed pods may already have written data. */
public final class DeletionGuard {
    private final KubeClient cluster;
    private final List<KubeObject> failed;
    private final String defaultNamespace;
    private final Map<String, Optional<List<KubeObject>>> boundClaims = new HashMap<>();

    /** @param failed the objects of the failed revisions */
    public DeletionGuard(KubeClient cluster, List<KubeObject> failed, String defaultNamespace) {
        this.cluster = cluster;
        this.failed = failed;
        this.defaultNamespace = defaultNamespace;
    }

    public Optional<String> reasonToKeep(PruneCandidate stale) {
        KubeObject live = stale.live();
        if (live.is("CustomResourceDefinition")) {
            return Optional.of("deleting a CRD deletes all its resources");
        }
        if ((live.is("PersistentVolumeClaim") || live.is("PersistentVolume")) && isBound(live)) {
            return Optional.of("it is bound, and may hold data");
        }
        if (live.is("Namespace") && (live.name().equals(defaultNamespace) || holdsData(live.name()))) {
            return Optional.of("it may hold data");
        }
        if (live.is("Secret") && isUsedWithData(live)) {
            return Optional.of("it may hold the only password to a bound claim's data");
        }
        return mayOwnClaims(live) ? Optional.of("deleting it would delete a bound claim") : Optional.empty();
    }

    private boolean mayOwnClaims(KubeObject live) {
        boolean deletesClaims = live.text("/spec/persistentVolumeClaimRetentionPolicy/whenDeleted")
                .equals("Delete");
        if (deletesClaims || live.namespace().isEmpty() || !live.id().isCustom()) {
            return deletesClaims && hasData(live, live.namespace());
        }
        return claims(live.namespace()).orElse(List.of()).stream()
                .flatMap(claim -> claim.items("/metadata/ownerReferences").stream())
                .anyMatch(owner -> Json.text(owner, "/uid").equals(live.uid()));
    }

    private boolean isUsedWithData(KubeObject secret) {
        return failed.stream()
                .filter(user ->
                        (user.namespace().isEmpty() ? defaultNamespace : user.namespace()).equals(secret.namespace()))
                .anyMatch(user -> usesWithData(user, secret));
    }

    /** An operator's pods are not known, so any bound claim beside a custom resource counts as its own. */
    private boolean usesWithData(KubeObject user, KubeObject secret) {
        if (user.podSpec().isObject()) {
            return PodReferences.of(user, "Secret").contains(secret.name()) && hasData(user, secret.namespace());
        }
        return user.id().isCustom() && namesAnywhere(user.at("/spec"), secret.name()) && holdsData(secret.namespace());
    }

    private boolean holdsData(String namespace) {
        return claims(namespace).map(claims -> !claims.isEmpty()).orElse(true);
    }

    private static boolean namesAnywhere(JsonNode node, String name) {
        return node.isContainer()
                ? node.valueStream().anyMatch(child -> namesAnywhere(child, name))
                : Json.text(node, "").equals(name);
    }

    /** Whether its pods use a bound claim. If claims may not be listed, any claim counts. */
    private boolean hasData(KubeObject workload, String namespace) {
        Set<String> named = PodReferences.of(workload, "PersistentVolumeClaim");
        List<String> prefixes = workload.items("/spec/volumeClaimTemplates").stream()
                .map(template -> Json.text(template, "/metadata/name") + "-" + workload.name() + "-")
                .toList();
        if (named.isEmpty() && prefixes.isEmpty()) {
            return false;
        }
        return claims(namespace)
                .map(claims -> claims.stream()
                        .map(KubeObject::name)
                        .anyMatch(name ->
                                named.contains(name) || prefixes.stream().anyMatch(name::startsWith)))
                .orElse(true);
    }

    private static boolean isBound(KubeObject claimOrVolume) {
        return claimOrVolume.text("/status/phase").matches("Bound|Released")
                || !claimOrVolume.text("/spec/volumeName").isEmpty();
    }

    private Optional<List<KubeObject>> claims(String namespace) {
        return boundClaims.computeIfAbsent(namespace, key -> {
            try {
                return Optional.of(cluster.list(ApiResource.CLAIMS, namespace, Selector.ALL).stream()
                        .filter(DeletionGuard::isBound)
                        .toList());
            } catch (ApiException e) {
                if (e.isForbidden()) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }
}
