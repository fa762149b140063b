package deploy.kube;

import deploy.util.Json;
import deploy.util.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Reads the answer to /apis that has every group's resources in it, which servers give since Kubernetes 1.27. */
final class AggregatedDiscovery {
    static final String ACCEPT = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,"
            + "application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,application/json";

    private AggregatedDiscovery() {}

    /**
     * Each group version, in order of preference, with its resources in the form that its own path gives. They are empty if they
     * must be asked for, because the server is older, or its copy of an aggregated API's is stale.
     */
    static Map<String, Optional<List<JsonNode>>> of(JsonNode answer) {
        Map<String, Optional<List<JsonNode>>> versions = new LinkedHashMap<>();
        for (JsonNode group : Json.items(answer, "/groups")) {
            Json.texts(group, "/versions", "/groupVersion").forEach(version -> versions.put(version, Optional.empty()));
        }
        for (JsonNode group : Json.items(answer, "/items")) {
            for (JsonNode version : Json.items(group, "/versions")) {
                versions.put(
                        Json.text(group, "/metadata/name") + "/" + Json.text(version, "/version"),
                        Optional.of(Lists.flatMap(Json.items(version, "/resources"), AggregatedDiscovery::entries))
                                .filter(any -> !Json.text(version, "/freshness").equals("Stale")));
            }
        }
        return versions;
    }

    private static List<JsonNode> entries(JsonNode resource) {
        String name = Json.text(resource, "/resource");
        boolean namespaced = Json.text(resource, "/scope").equals("Namespaced");
        return Lists.concat(
                List.of(entry(resource, name, namespaced)),
                Lists.map(
                        Json.items(resource, "/subresources"),
                        each -> entry(each, name + "/" + Json.text(each, "/subresource"), namespaced)));
    }

    private static JsonNode entry(JsonNode resource, String name, boolean namespaced) {
        return Json.object()
                .put("name", name)
                .put("kind", Json.text(resource, "/responseKind/kind"))
                .put("namespaced", namespaced)
                .set("verbs", resource.path("verbs"));
    }
}
