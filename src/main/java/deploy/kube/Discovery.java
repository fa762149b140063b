package deploy.kube;

import deploy.model.ObjectId;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Parallel;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What the cluster serves, asked once for each group version that is needed. */
public final class Discovery {
    private final KubeClient cluster;
    private final Map<String, Supplier<List<JsonNode>>> answers = new ConcurrentHashMap<>();

    public Discovery(KubeClient cluster) {
        this.cluster = cluster;
    }

    /** Starts to ask, without waiting for the answers. */
    public void prefetch(Collection<String> apiVersions) {
        apiVersions.forEach(this::resources);
    }

    /** For after a CRD has changed. */
    public void forget() {
        answers.clear();
    }

    public Optional<ApiResource> find(String apiVersion, String kind) {
        List<JsonNode> served = resources(apiVersion).get();
        Set<String> names =
                served.stream().map(entry -> Json.text(entry, "/name")).collect(Collectors.toSet());
        return served.stream()
                .filter(entry -> Json.text(entry, "/kind").equals(kind)
                        && !Json.text(entry, "/name").contains("/"))
                .findFirst()
                .map(entry -> {
                    String plural = Json.text(entry, "/name");
                    return new ApiResource(
                            apiVersion,
                            kind,
                            plural,
                            Json.flag(entry, "/namespaced"),
                            names.contains(plural + "/status"));
                });
    }

    /** The kind in the version named, or else in any that is served. */
    public Optional<ApiResource> findAnyVersion(String apiVersion, String kind) {
        return find(apiVersion, kind).or(() -> {
            String group = ObjectId.of(apiVersion, kind, "", "").group();
            return group.isEmpty()
                    ? Optional.empty()
                    : ask("/apis/" + ApiResource.encode(group), "/versions").get().stream()
                            .flatMap(version -> find(Json.text(version, "/groupVersion"), kind).stream())
                            .findFirst();
        });
    }

    /** Every group version and kind, as templates see them in .Capabilities.APIVersions. */
    public List<String> capabilities() {
        List<String> versions = Stream.concat(
                        Stream.of("v1"),
                        ask("/apis", "/groups").get().stream()
                                .flatMap(group -> Json.items(group, "/versions").stream())
                                .map(version -> Json.text(version, "/groupVersion")))
                .toList();
        return Parallel.map(versions, this::capabilitiesOf).stream()
                .flatMap(List::stream)
                .toList();
    }

    private List<String> capabilitiesOf(String version) {
        try {
            Stream<String> kinds = cluster.once().find(ApiResource.root(version)).stream()
                    .flatMap(list -> Json.items(list, "/resources").stream())
                    .map(entry -> version + "/" + Json.text(entry, "/kind"));
            return Stream.concat(Stream.of(version), kinds).distinct().toList();
        } catch (ApiException aggregatedApiIsDown) {
            return List.of(version);
        }
    }

    public String serverVersion() {
        return cluster.find("/version")
                .map(found -> Json.text(found, "/gitVersion"))
                .orElse("");
    }

    private Supplier<List<JsonNode>> resources(String apiVersion) {
        return ask(ApiResource.root(apiVersion), "/resources");
    }

    private Supplier<List<JsonNode>> ask(String path, String pointer) {
        return answers.computeIfAbsent(path, key -> Parallel.start(() -> fetch(path, pointer)));
    }

    /** A failure is not remembered, since an undo asks again. */
    private List<JsonNode> fetch(String path, String pointer) {
        try {
            return cluster.find(path).map(answer -> Json.items(answer, pointer)).orElse(List.of());
        } catch (DeployException e) {
            answers.remove(path);
            throw e;
        }
    }
}
