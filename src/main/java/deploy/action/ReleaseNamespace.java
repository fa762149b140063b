package deploy.action;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * The namespace that holds the release's records.
 *
 * @param wanted whether --create-namespace was given
 */
record ReleaseNamespace(KubeClient cluster, String name, boolean wanted) {
    /** The chart's own if it has one, so that it bears the release's marks even if this run gets no further. */
    Optional<KubeObject> toCreateFor(PlannedRevision next) {
        if (!wanted || !next.history().revisions().isEmpty()) {
            return Optional.empty();
        }
        return next.plan().desired().stream()
                .filter(object -> object.is("Namespace") && object.name().equals(name))
                .findFirst()
                .or(() -> Optional.of(plain()));
    }

    void create(KubeObject namespace) {
        try {
            cluster.create(ApiResource.NAMESPACES, namespace);
        } catch (ApiException e) {
            // An account with rights in one namespace may not create it, and does not need to.
            if (!e.isConflict() && !(e.isForbidden() && mayExist())) {
                throw e;
            }
        }
    }

    private KubeObject plain() {
        ObjectNode json = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
        json.putObject("metadata").put("name", name).putObject("labels").put("name", name);
        return KubeObject.of(json);
    }

    private boolean mayExist() {
        try {
            return cluster.get(ApiResource.NAMESPACES, "", name).isPresent();
        } catch (ApiException e) {
            return e.isForbidden();
        }
    }
}
