package deploy.kube;

import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What the cluster serves, asked once for each group version that is needed. */
public final class Discovery {

    private final KubeClient cluster;
    private final Map<String, Supplier<List<JsonNode>>> answers = new ConcurrentHashMap<>();
    private volatile @Nullable List<ApiResource> namespaced;

    public Discovery(KubeClient cluster) {
        this.cluster = cluster;
    }

    /** Starts to ask, without waiting for the answers. */
    public void prefetch(Collection<String> apiVersions) {
        apiVersions.forEach(this::resources);
    }

    /** Starts to ask for the two group versions that nearly every release uses, so that they arrive with its history. */
    public void prefetchCommon() {
        prefetch(List.of("v1", "apps/v1"));
    }

    /** Clears the cache, as is needed after a CRD has changed. */
    public void invalidate() {
        answers.clear();
        namespaced = null;
    }

    /** OpenShift serves Template twice, and lists the create-only processedtemplates first. */
    public Optional<ApiResource> find(String apiVersion, String kind) {
        List<JsonNode> served = resources(apiVersion).get();
        return served.stream()
                .filter(entry -> Json.text(entry, "/kind").equals(kind) && !isSubresource(entry))
                .max(Comparator.comparingInt(entry -> entry.path("verbs").size()))
                .map(entry -> resource(apiVersion, entry, served));
    }

    /** Every namespaced kind that can be listed, in its preferred version. A group that does not answer is left out. */
    public List<ApiResource> namespacedResources() {
        List<ApiResource> known = namespaced;
        if (known == null) {
            known = namespacedResources(group -> true);
            namespaced = known;
        }
        return known;
    }

    public List<ApiResource> namespacedResources(Predicate<String> groups) {
        Map<String, Optional<List<JsonNode>>> all = groupVersions();
        List<String> versions = Lists.filter(all.keySet(), version -> groups.test(group(version)));
        Map<List<String>, ApiResource> byKind = new LinkedHashMap<>();
        for (List<ApiResource> ofVersion :
                Parallel.map(versions, version -> listable(version, all.getOrDefault(version, Optional.empty())))) {
            ofVersion.forEach(each -> byKind.putIfAbsent(List.of(group(each.apiVersion()), each.kind()), each));
        }
        return List.copyOf(byKind.values());
    }

    private List<ApiResource> listable(String apiVersion, Optional<List<JsonNode>> known) {
        List<JsonNode> served = known.orElseGet(() -> servedUnlessDown(apiVersion, error -> error.code() == 503));
        return served.stream()
                .filter(entry -> Json.flag(entry, "/namespaced") && !isSubresource(entry))
                .filter(entry -> Json.texts(entry, "/verbs", "").contains("list"))
                .map(entry -> resource(apiVersion, entry, served))
                .toList();
    }

    /** An aggregated API that is down answers 503 for as long as it stays down, so that must not be retried. */
    private List<JsonNode> servedUnlessDown(String apiVersion, Predicate<ApiException> notRetried) {
        try {
            Optional<JsonNode> list = cluster.withoutRetryOn(notRetried).find(ApiResource.root(apiVersion));
            return list.isEmpty() ? List.of() : Json.items(list.get(), "/resources");
        } catch (ApiException down) {
            return List.of();
        }
    }

    /** The server lists each group's versions in order of preference. */
    private Map<String, Optional<List<JsonNode>>> groupVersions() {
        Map<String, Optional<List<JsonNode>>> versions = new LinkedHashMap<>(Map.of("v1", Optional.empty()));
        versions.putAll(AggregatedDiscovery.of(
                cluster.find("/apis", AggregatedDiscovery.ACCEPT).orElseGet(Json::object)));
        return versions;
    }

    private static ApiResource resource(String apiVersion, JsonNode entry, List<JsonNode> served) {
        String plural = Json.text(entry, "/name");
        boolean hasStatus = Lists.any(served, other -> Json.text(other, "/name").equals(plural + "/status"));
        return new ApiResource(
                apiVersion, Json.text(entry, "/kind"), plural, Json.flag(entry, "/namespaced"), hasStatus);
    }

    private static boolean isSubresource(JsonNode entry) {
        return Json.text(entry, "/name").contains("/");
    }

    private static String group(String apiVersion) {
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }

    /** The kind in the version named, or else in any that is served. */
    public Optional<ApiResource> findAnyVersion(String apiVersion, String kind) {
        return find(apiVersion, kind).or(() -> {
            String group = group(apiVersion);
            return group.isEmpty()
                    ? Optional.empty()
                    : ask("/apis/" + ApiResource.encode(group), "/versions").get().stream()
                            .flatMap(version -> find(Json.text(version, "/groupVersion"), kind).stream())
                            .findFirst();
        });
    }

    /** Every group version and kind, as templates see them in .Capabilities.APIVersions. */
    public List<String> capabilities() {
        return Parallel.flatMap(groupVersions().entrySet(), each -> capabilitiesOf(each.getKey(), each.getValue()));
    }

    private List<String> capabilitiesOf(String version, Optional<List<JsonNode>> known) {
        Stream<String> kinds = known.orElseGet(() -> servedUnlessDown(version, error -> true)).stream()
                .map(entry -> version + "/" + Json.text(entry, "/kind"));
        return Stream.concat(Stream.of(version), kinds).distinct().toList();
    }

    public String serverVersion() {
        return Json.text(cluster.find("/version").orElseGet(Json::object), "/gitVersion");
    }

    private Supplier<List<JsonNode>> resources(String apiVersion) {
        return ask(ApiResource.root(apiVersion), "/resources");
    }

    private Supplier<List<JsonNode>> ask(String path, String pointer) {
        return answers.computeIfAbsent(path, key -> Parallel.start(() -> fetch(path, pointer)));
    }

    /** A failure is not cached, since a rollback asks again. */
    private List<JsonNode> fetch(String path, String pointer) {
        try {
            return cluster.find(path).map(answer -> Json.items(answer, pointer)).orElse(List.of());
        } catch (RuntimeException e) {
            answers.remove(path);
            throw e;
        }
    }
}
