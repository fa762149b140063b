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

    record Listing(List<KubeObject> items, String resourceVersion) {}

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
        return ApiException.unless(ApiException::isNotFound, () -> api.json(read(path, JSON)));
    }

    public List<KubeObject> list(ApiResource resource, String namespace, Selector selector) {
        return Lists.map(listing(resource, namespace, selector).items(), this::observed);
    }

    public List<KubeObject> listAllNamespaces(ApiResource resource, Selector selector) {
        return Lists.map(pages(resource, resource.clusterPath(), selector, JSON).items(), this::observed);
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
                        () -> pages(resource, path, selector, METADATA_LIST))
                .orElseGet(() -> pages(resource, path, selector, JSON))
                .items();
    }

    Listing listing(ApiResource resource, String namespace, Selector selector) {
        return pages(resource, resource.path(namespace), selector, JSON);
    }

    /** Passes on each object, and holds no more than one page in memory. */
    public void forEach(ApiResource resource, String namespace, Consumer<KubeObject> action) {
        pages(resource, resource.path(namespace), Selector.ALL, JSON, action);
    }

    private Listing pages(ApiResource resource, String collection, Selector selector, String accept) {
        List<KubeObject> items = new ArrayList<>();
        return new Listing(items, pages(resource, collection, selector, accept, items::add));
    }

    /** Returns the resourceVersion of the list. */
    private String pages(
            ApiResource resource, String collection, Selector selector, String accept, Consumer<KubeObject> action) {
        String first = collection + "?limit=500" + selector.query();
        for (String path = first; ; ) {
            Request request = read(path, accept);
            JsonNode page = api.json(request);
            if (!isList(page)) {
                throw ApiException.malformed(request, "is not a list of objects");
            }
            for (JsonNode item : page.path("items")) {
                ((ObjectNode) item).put("apiVersion", resource.apiVersion()).put("kind", resource.kind());
                action.accept(KubeObject.of(item));
            }
            String next = Json.text(page, "/metadata/continue");
            if (next.isEmpty()) {
                return Json.text(page, "/metadata/resourceVersion");
            }
            path = first + "&continue=" + ApiResource.encode(next);
        }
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
        return observed(KubeObject.of(json));
    }

    private KubeObject observed(KubeObject object) {
        observer.accept(object);
        return object;
    }

    private static Request read(String path, String accept) {
        return new Request("GET", path, accept, JSON, new byte[0]);
    }
}
