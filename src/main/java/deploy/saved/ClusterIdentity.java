package deploy.saved;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Parallel;
import java.util.Optional;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/**
 * Tells one cluster from another. Kubernetes has no ID for a cluster, and one cluster may have several addresses, so the
 * UIDs of two long-lived objects stand in. Each is empty if the account may not read it.
 *
 * @param kubeSystem the UID of the kube-system Namespace
 * @param rootCa the UID of the ConfigMap kube-root-ca.crt in the release's namespace
 * @param server the API server's address
 */
public record ClusterIdentity(String kubeSystem, String rootCa, String server) {
    public static ClusterIdentity read(KubeClient cluster, String namespace, String server) {
        Supplier<String> rootCa =
                Parallel.start(() -> uid(cluster, ApiResource.CONFIG_MAPS, namespace, "kube-root-ca.crt"));
        return new ClusterIdentity(
                uid(cluster, ApiResource.NAMESPACES, "", "kube-system"),
                rootCa.get(),
                server.replaceFirst("://[^/]*@", "://"));
    }

    private static String uid(KubeClient cluster, ApiResource kind, String namespace, String name) {
        return ApiException.unlessForbidden(() -> cluster.get(kind, namespace, name))
                .flatMap(found -> found)
                .map(KubeObject::uid)
                .orElse("");
    }

    /**
     * The first UID that both accounts could read decides, and the address only without one.
     *
     * @param sameRecord whether the release's record from the time of the plan is here, which proves it too
     */
    public void requireSameAs(ClusterIdentity now, boolean sameRecord) {
        boolean same = same(kubeSystem, now.kubeSystem)
                .orElseGet(() -> sameRecord || same(rootCa, now.rootCa).orElse(server.equals(now.server)));
        if (!same) {
            throw new DeployException("the plan was made for another cluster, at " + server
                    + (server.equals(now.server)
                            ? ", where the cluster or the namespace has been replaced since"
                            : ", and this one is at " + now.server)
                    + ". Nothing was changed");
        }
    }

    /** Empty unless both are known. */
    private static Optional<Boolean> same(String uid, String other) {
        return uid.isEmpty() || other.isEmpty() ? Optional.empty() : Optional.of(uid.equals(other));
    }

    JsonNode json() {
        return Json.object().put("kubeSystem", kubeSystem).put("rootCa", rootCa).put("server", server);
    }

    static ClusterIdentity of(JsonNode json) {
        return new ClusterIdentity(
                Json.text(json, "/kubeSystem"), Json.text(json, "/rootCa"), Json.text(json, "/server"));
    }
}
