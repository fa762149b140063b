package deploy.kube;

import deploy.util.Json;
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
    private record Survey(List<ApiResource> resources, List<String> undiscovered) {}

    private final KubeClient cluster;
    private final Map<String, Supplier<List<JsonNode>>> answers = new ConcurrentHashMap<>();
    private volatile @Nullable Survey survey;

    public Discovery(KubeClient cluster) {
        this.cluster = cluster;
    }

    /** Starts to ask, without waiting for the answers. */
    public void prefetch(Collection<String> apiVersions) {
        apiVersions.forEach(this::resources);
    }

    /** Clears the cache, as is needed after a CRD has changed. */
    public void invalidate() {
        answers.clear();
        survey = null;
    }

    /** OpenShift serves Template twice, and lists the create-only processedtemplates first. */
    public Optional<ApiResource> find(String apiVersion, String kind) {
        List<JsonNode> served = resources(apiVersion).get();
        return served.stream()
                .filter(entry -> Json.text(entry, "/kind").equals(kind) && !isSubresource(entry))
                .max(Comparator.comparingInt(entry -> entry.path("verbs").size()))
                .map(entry -> resource(apiVersion, entry, served));
    }

    /** Every namespaced kind that can be listed, in its preferred version, but for {@link #undiscoveredGroups}. */
    public List<ApiResource> namespacedResources() {
        return survey().resources();
    }

    /** The same, for some API groups only. */
    public List<ApiResource> namespacedResources(Predicate<String> groups) {
        return survey(groupVersions().stream()
                        .filter(version -> groups.test(group(version)))
                        .toList())
                .resources();
    }

    /** The group versions that {@link #namespacedResources} could not read, as when an aggregated API is down. */
    public List<String> undiscoveredGroups() {
        return survey().undiscovered();
    }

    private Survey survey() {
        Survey known = survey;
        if (known == null) {
            known = survey(groupVersions());
            survey = known;
        }
        return known;
    }

    private Survey survey(List<String> apiVersions) {
        List<Survey> parts = Parallel.map(apiVersions, this::survey);
        Map<List<String>, ApiResource> byKind = new LinkedHashMap<>();
        parts.stream()
                .flatMap(part -> part.resources().stream())
                .forEach(each -> byKind.putIfAbsent(List.of(group(each.apiVersion()), each.kind()), each));
        return new Survey(
                List.copyOf(byKind.values()),
                parts.stream().flatMap(part -> part.undiscovered().stream()).toList());
    }

    /** An aggregated API that is down answers 503 for as long as it stays down, so that is not retried. */
    private Survey survey(String apiVersion) {
        try {
            List<JsonNode> served = cluster.withoutRetryOn(error -> error.code() == 503)
                    .find(ApiResource.root(apiVersion))
                    .map(list -> Json.items(list, "/resources"))
                    .orElse(List.of());
            List<ApiResource> listable = served.stream()
                    .filter(entry -> Json.flag(entry, "/namespaced") && !isSubresource(entry))
                    .filter(entry -> Json.items(entry, "/verbs").stream()
                            .anyMatch(verb -> Json.text(verb, "").equals("list")))
                    .map(entry -> resource(apiVersion, entry, served))
                    .toList();
            return new Survey(listable, List.of());
        } catch (ApiException e) {
            return new Survey(List.of(), List.of(apiVersion));
        }
    }

    /** The server lists each group's versions in order of preference. */
    private List<String> groupVersions() {
        return Stream.concat(
                        Stream.of("v1"),
                        ask("/apis", "/groups").get().stream()
                                .flatMap(group -> Json.items(group, "/versions").stream())
                                .map(version -> Json.text(version, "/groupVersion")))
                .toList();
    }

    private static ApiResource resource(String apiVersion, JsonNode entry, List<JsonNode> served) {
        String plural = Json.text(entry, "/name");
        boolean hasStatus =
                served.stream().anyMatch(other -> Json.text(other, "/name").equals(plural + "/status"));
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
        return Parallel.map(groupVersions(), this::capabilitiesOf).stream()
                .flatMap(List::stream)
                .toList();
    }

    private List<String> capabilitiesOf(String version) {
        try {
            Stream<String> kinds = cluster.withoutRetry().find(ApiResource.root(version)).stream()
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
