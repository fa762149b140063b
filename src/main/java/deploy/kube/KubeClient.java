package deploy.kube;

import deploy.kube.Transport.Request;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.StopSignal;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The API's verbs that read, over JSON trees. {@link KubeWriter} has those that write.
 *
 * @param observer is shown each object that the server answers with, except through {@link #withPriority}
 */
public record KubeClient(Api api, Consumer<KubeObject> observer) {
    public enum Cascade {
        BACKGROUND("Background"),
        FOREGROUND("Foreground"),
        ORPHAN("Orphan");

        final String policy;

        Cascade(String policy) {
            this.policy = policy;
        }
    }

    private static final int PAGE = 500;

    /** A page is parsed whole, and 500 pods of a crowded namespace would take more memory than the release. */
    private static final int PAGE_OF_NAMESPACE = 200;

    /** The field manager of Helm 3 and 4, so that a release can move between them and deploy. */
    public static final String MANAGER = "helm";

    static final String JSON = "application/json";
    static final String METADATA = JSON + ";as=PartialObjectMetadata;g=meta.k8s.io;v=v1," + JSON;
    private static final String METADATA_LIST = JSON + ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1," + JSON;

    /** Only the executor and the store of release records may ask for this, which ArchitectureTest holds. */
    public KubeWriter writer() {
        return new KubeWriter(this, false, false);
    }

    /** A writer whose writes the server checks and does not store. */
    public KubeWriter dryRun() {
        return new KubeWriter(this, true, false);
    }

    public KubeClient withoutRetryOn(Predicate<ApiException> errors) {
        return new KubeClient(api.withoutRetryOn(errors), observer);
    }

    /** A view that drops the server's warnings, for requests about objects that the user never wrote. */
    public KubeClient withoutWarnings() {
        return new KubeClient(api.withoutWarnings(), observer);
    }

    public KubeClient withoutRetry() {
        return withoutRetryOn(error -> true);
    }

    /** A view for release records: its requests go ahead of the queue, even while the run is stopping. */
    public KubeClient withPriority() {
        return new KubeClient(api.withPriority(), object -> {});
    }

    KubeClient withStop(StopSignal stop) {
        return new KubeClient(api.stoppedBy(stop, api.fence()), observer);
    }

    public Optional<KubeObject> get(ApiResource resource, String namespace, String name) {
        return ApiException.unless(ApiException::isNotFound, () -> object(read(resource.path(namespace, name), JSON)));
    }

    public Optional<KubeObject> get(ApiResource resource, ObjectId id) {
        return get(resource, id.namespace(), id.name());
    }

    /** Reads this very object again; empty if it has gone, or another has its name. */
    public Optional<KubeObject> reread(ApiResource resource, KubeObject live) {
        return get(resource, live.id()).filter(found -> found.uid().equals(live.uid()));
    }

    public Optional<JsonNode> find(String path) {
        return find(path, JSON);
    }

    Optional<JsonNode> find(String path, String accept) {
        return ApiException.unless(ApiException::isNotFound, () -> api.json(read(path, accept)));
    }

    public List<KubeObject> list(ApiResource resource, String namespace, Selector selector) {
        return list(resource, namespace, selector, any -> true);
    }

    /** Keeps only the objects that are wanted, and holds no more than one page of the others. */
    public List<KubeObject> list(
            ApiResource resource, String namespace, Selector selector, Predicate<KubeObject> wanted) {
        return Lists.map(collect(resource, resource.path(namespace), selector, JSON, wanted), this::observed);
    }

    public List<KubeObject> listAllNamespaces(ApiResource resource, Selector selector) {
        return Lists.map(collect(resource, resource.clusterPath(), selector, JSON, any -> true), this::observed);
    }

    /**
     * Some proxies, such as older versions of Teleport, refuse to list only metadata. They get a plain list.
     *
     * @param namespace empty for all
     */
    public List<KubeObject> listMetadata(ApiResource resource, String namespace, Selector selector) {
        String path = namespace.isEmpty() ? resource.clusterPath() : resource.path(namespace);
        return ApiException.unless(
                        error -> Set.of(400, 406, 415).contains(error.code()),
                        () -> collect(resource, path, selector, METADATA_LIST, any -> true))
                .orElseGet(() -> collect(resource, path, selector, JSON, any -> true));
    }

    /** The metadata of a kind's objects in all namespaces, from one request. Empty if there are more, or if that is refused:
     * by RBAC, by an API that lists only single namespaces, or by a conversion webhook that another namespace's object needs. */
    public Optional<List<KubeObject>> metadataIfFew(ApiResource resource, int most) {
        return ApiException.unless(
                        error -> !error.isTransient() || error.isWebhookDown(),
                        () -> page(resource, resource.clusterPath() + "?limit=" + most, METADATA_LIST))
                .filter(page -> page.next().isEmpty())
                .map(Page::items);
    }

    /**
     * Looks for known objects in a list, and stops when it has them all, or when a page holds mostly others. So the cost follows their
     * number, and some may be missing from the answer.
     */
    public List<KubeObject> listNamed(ApiResource resource, String namespace, Selector selector, Set<String> names) {
        List<KubeObject> found = new ArrayList<>();
        String first = resource.path(namespace) + "?limit=" + Math.min(PAGE, names.size()) + selector.query();
        pages(resource, first, JSON, page -> {
            List<KubeObject> known = Lists.filter(page, object -> names.contains(object.name()));
            found.addAll(known);
            return found.size() < names.size() && 2 * known.size() >= page.size();
        });
        return Lists.map(found, this::observed);
    }

    /** Passes on each object, and holds no more than one page in memory. Returns the resourceVersion of the list. */
    public String forEach(ApiResource resource, String namespace, Selector selector, Consumer<KubeObject> action) {
        return forEach(resource, resource.path(namespace), selector, JSON, action);
    }

    private List<KubeObject> collect(
            ApiResource resource, String collection, Selector selector, String accept, Predicate<KubeObject> wanted) {
        List<KubeObject> items = new ArrayList<>();
        forEach(resource, collection, selector, accept, object -> {
            if (wanted.test(object)) {
                items.add(object);
            }
        });
        return items;
    }

    private String forEach(
            ApiResource resource, String collection, Selector selector, String accept, Consumer<KubeObject> action) {
        int limit = selector.query().isEmpty() && accept.equals(JSON) ? PAGE_OF_NAMESPACE : PAGE;
        return pages(resource, collection + "?limit=" + limit + selector.query(), accept, page -> {
            page.forEach(action);
            return true;
        });
    }

    /** @param next the token for the next page; empty on the last */
    private record Page(List<KubeObject> items, String next, String resourceVersion) {}

    /** Reads for as long as the reader asks for more, and returns the resourceVersion of the list. */
    private String pages(ApiResource resource, String first, String accept, Predicate<List<KubeObject>> reader) {
        for (String path = first; ; ) {
            Page page = page(resource, path, accept);
            if (!reader.test(page.items()) || page.next().isEmpty()) {
                return page.resourceVersion();
            }
            path = first + "&continue=" + ApiResource.encode(page.next());
        }
    }

    private Page page(ApiResource resource, String path, String accept) {
        Request request = read(path, accept);
        JsonNode page = api.json(request);
        if (!isList(page)) {
            throw ApiException.malformed(request, "is not a list of objects");
        }
        List<KubeObject> items = new ArrayList<>();
        for (JsonNode item : page.path("items")) {
            // In a list of metadata, managedFields is most of the size, and nobody reads it.
            if (accept.equals(METADATA_LIST) && item.path("metadata") instanceof ObjectNode metadata) {
                metadata.remove("managedFields");
            }
            items.add(FieldSets.sharedIn(
                    ((ObjectNode) item).put("apiVersion", resource.apiVersion()).put("kind", resource.kind())));
        }
        return new Page(items, Json.text(page, "/metadata/continue"), Json.text(page, "/metadata/resourceVersion"));
    }

    /** Go writes an empty list's items as null. */
    private static boolean isList(JsonNode page) {
        JsonNode items = page.path("items");
        return items.isNull() || (items.isArray() && items.valueStream().allMatch(JsonNode::isObject));
    }

    InputStream watch(ApiResource resource, String namespace, Selector selector, String since) throws IOException {
        String query = "?watch=true&allowWatchBookmarks=true&resourceVersion=" + ApiResource.encode(since);
        return api.stream(read(resource.path(namespace) + query + selector.query(), JSON));
    }

    public InputStream endOfLog(KubeObject pod, String container, boolean previousRun, int lines) throws IOException {
        return api.stream(log(pod, container, "&tailLines=" + lines + "&previous=" + previousRun));
    }

    public InputStream followLog(KubeObject pod, String container) throws IOException {
        return api.stream(log(pod, container, "&follow=true"));
    }

    public Tunnel forward(KubeObject pod, long port) throws IOException {
        return forward(pod.namespace(), pod.name(), port);
    }

    public Tunnel forward(String namespace, String pod, long port) throws IOException {
        return (Tunnel)
                api.stream(read(ApiResource.PODS.path(namespace, pod) + "/portforward?ports=" + port, Tunnel.PROTOCOL));
    }

    private static Request log(KubeObject pod, String container, String query) {
        return read(ApiResource.PODS.path(pod) + "/log?container=" + ApiResource.encode(container) + query, "*/*");
    }

    KubeObject object(Request request) {
        ObjectNode json = api.json(request);
        if (!json.path("metadata").isObject()) {
            throw ApiException.malformed(request, "is not a Kubernetes object");
        }
        return observed(FieldSets.sharedIn(json));
    }

    private KubeObject observed(KubeObject object) {
        observer.accept(object);
        return object;
    }

    private static Request read(String path, String accept) {
        return new Request("GET", path, accept, JSON, new byte[0]);
    }
}
