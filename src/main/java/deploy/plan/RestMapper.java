package deploy.plan;

import deploy.kube.ApiResource;
import deploy.kube.Discovery;
import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Finds where an object is served, counting the CRDs that the release itself brings. */
public final class RestMapper {
    private final Discovery discovery;
    private final List<KubeObject> definitions;
    private final Map<String, Optional<ApiResource>> known = new HashMap<>();

    RestMapper(Discovery discovery, List<KubeObject> declared) {
        this.discovery = discovery;
        this.definitions = Lists.filter(declared, object -> object.is("CustomResourceDefinition"));
    }

    Optional<ApiResource> exact(KubeObject object) {
        return known.computeIfAbsent(
                object.apiVersion() + " " + object.kind(),
                key -> definedByChart(object).or(() -> discovery.find(object.apiVersion(), object.kind())));
    }

    /** Finds any version of the kind, since a stored manifest may name one that the cluster no longer serves. */
    Optional<ApiResource> served(KubeObject object) {
        return known.computeIfAbsent(
                "any " + object.apiVersion() + " " + object.kind(),
                key -> discovery.findAnyVersion(object.apiVersion(), object.kind()));
    }

    /** Stands in until the kind's CRD exists, when the object is looked up again. */
    public static ApiResource notServedYet(KubeObject object) {
        return new ApiResource(object.apiVersion(), object.kind(), "", true, false);
    }

    public static boolean isServed(ApiResource resource) {
        return !resource.plural().isEmpty();
    }

    public static String unknown(KubeObject object) {
        return "no matches for kind \"" + object.kind() + "\" in version \"" + object.apiVersion()
                + "\"; ensure CRDs are installed first";
    }

    private Optional<ApiResource> definedByChart(KubeObject object) {
        String version = object.apiVersion().substring(object.apiVersion().indexOf('/') + 1);
        for (KubeObject crd : definitions) {
            JsonNode entry = Json.itemWith(crd.at("/spec/versions"), "/name", version);
            if (crd.defines(object.id()) && Json.flag(entry, "/served")) {
                boolean namespaced = crd.text("/spec/scope").equals("Namespaced");
                boolean hasStatus = entry.at("/subresources/status").isObject();
                String plural = crd.text("/spec/names/plural");
                return Optional.of(new ApiResource(object.apiVersion(), object.kind(), plural, namespaced, hasStatus));
            }
        }
        return Optional.empty();
    }
}
