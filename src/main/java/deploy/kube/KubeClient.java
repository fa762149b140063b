package deploy.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.Transport.Request;
import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.StopSignal;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The API's verbs, over JSON trees. */
public final class KubeClient {
    public enum Cascade {
        BACKGROUND("Background"),
        FOREGROUND("Foreground"),
        ORPHAN("Orphan");

        private final String policy;

        Cascade(String policy) {
            this.policy = policy;
        }
    }

    record Listing(List<KubeObject> items, String resourceVersion) {}

    /** The field manager of Helm 3 and 4, so that a release can move between them and deploy. */
    public static final String MANAGER = "helm";

    public static final int LOG_LIMIT_BYTES = 200_000;

    private static final String JSON = "application/json";
    private static final String MERGE_PATCH = "application/merge-patch+json";
    private static final String METADATA = JSON + ";as=PartialObjectMetadata;g=meta.k8s.io;v=v1," + JSON;
    private static final String METADATA_LIST = JSON + ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1," + JSON;

    private final Api api;
    private final boolean dryRun;
    private final boolean strict;
    private final Consumer<KubeObject> observer;

    KubeClient(Api api) {
        this(api, false, false, object -> {});
    }

    private KubeClient(Api api, boolean dryRun, boolean strict, Consumer<KubeObject> observer) {
        this.api = api;
        this.dryRun = dryRun;
        this.strict = strict;
        this.observer = observer;
    }

    /** A view whose writes are checked by the server and not stored. */
    public KubeClient dryRun() {
        return new KubeClient(api, true, strict, observer);
    }

    /** A view whose writes fail on a field that the server does not know, instead of losing it. */
    public KubeClient strict() {
        return new KubeClient(api, dryRun, true, observer);
    }

    /** A view that does not retry these errors. */
    public KubeClient withoutRetryOn(Predicate<ApiException> errors) {
        return new KubeClient(api.withoutRetryOn(errors), dryRun, strict, observer);
    }

    /** A view that drops the server's warnings, for requests about objects that the user never wrote. */
    public KubeClient withoutWarnings() {
        return new KubeClient(api.withoutWarnings(), dryRun, strict, observer);
    }

    /** A view that tries each request once. */
    public KubeClient withoutRetry() {
        return withoutRetryOn(error -> true);
    }

    /** A view for release records: its requests go ahead of the queue, even while the run is stopping. */
    public KubeClient withPriority() {
        return new KubeClient(api.withPriority(), dryRun, strict, object -> {});
    }

    /** @param observer is shown each object that the server answers with, except through {@link #withPriority} */
    KubeClient forRelease(StopSignal stop, WriteFence fence, Consumer<KubeObject> observer) {
        return new KubeClient(api.withStop(stop).withFence(fence), dryRun, strict, observer);
    }

    KubeClient withStop(StopSignal stop) {
        return new KubeClient(api.withStop(stop), dryRun, strict, observer);
    }

    public Optional<KubeObject> get(ApiResource resource, String namespace, String name) {
        return unlessNotFound(() -> object(read(resource.path(namespace, name), JSON)));
    }

    public Optional<JsonNode> find(String path) {
        return unlessNotFound(() -> api.json(read(path, JSON)));
    }

    public List<KubeObject> list(ApiResource resource, String namespace, Selector selector) {
        return listing(resource, namespace, selector).items().stream()
                .map(this::observed)
                .toList();
    }

    public List<KubeObject> listAllNamespaces(ApiResource resource, Selector selector) {
        return pages(resource, resource.clusterPath(), selector, JSON).items().stream()
                .map(this::observed)
                .toList();
    }

    public List<KubeObject> listMetadata(ApiResource resource, String namespace, Selector selector) {
        return pages(resource, resource.path(namespace), selector, METADATA_LIST)
                .items();
    }

    Listing listing(ApiResource resource, String namespace, Selector selector) {
        return pages(resource, resource.path(namespace), selector, JSON);
    }

    private Listing pages(ApiResource resource, String collection, Selector selector, String accept) {
        String first = collection + "?limit=500" + selector.query();
        List<KubeObject> items = new ArrayList<>();
        for (String path = first; ; ) {
            Request request = read(path, accept);
            JsonNode page = api.json(request);
            if (!isList(page)) {
                throw ApiException.malformed(request, "is not a list of objects");
            }
            for (JsonNode item : page.path("items")) {
                items.add(KubeObject.of(((ObjectNode) item)
                        .put("apiVersion", resource.apiVersion())
                        .put("kind", resource.kind())));
            }
            String next = Json.text(page, "/metadata/continue");
            if (next.isEmpty()) {
                return new Listing(items, Json.text(page, "/metadata/resourceVersion"));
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
        return api.stream(read(
                resource.path(namespace) + "?watch=true&allowWatchBookmarks=true&resourceVersion="
                        + ApiResource.encode(since) + selector.query(),
                JSON));
    }

    public KubeObject create(ApiResource resource, KubeObject object) {
        return write("POST", resource.path(object.namespace()), JSON, object.json());
    }

    public KubeObject replace(ApiResource resource, KubeObject object) {
        return write("PUT", path(resource, object), JSON, object.json());
    }

    /** A JSON merge patch (RFC 7386). A metadata.resourceVersion in it makes the write conditional. */
    public KubeObject mergePatch(ApiResource resource, KubeObject target, ObjectNode patch) {
        return write("PATCH", path(resource, target), MERGE_PATCH, patch);
    }

    /** The same, for a large object: only its metadata comes back. */
    public KubeObject mergePatchMetadata(ApiResource resource, KubeObject target, ObjectNode metadata) {
        byte[] patch = Json.bytes(Json.object().set("metadata", metadata));
        String path = path(resource, target) + "?fieldManager=" + MANAGER;
        return object(new Request("PATCH", path, METADATA, MERGE_PATCH, patch));
    }

    public KubeObject mergePatchStatus(ApiResource resource, KubeObject target, ObjectNode patch) {
        return write("PATCH", path(resource, target) + "/status", MERGE_PATCH, patch);
    }

    /** Deletes this very object. One that is gone, or is now another of the same name, counts as deleted. */
    public void delete(ApiResource resource, KubeObject live, Cascade cascade) {
        ObjectNode options = Json.object().put("propagationPolicy", cascade.policy);
        options.putObject("preconditions").put("uid", live.uid());
        if (dryRun) {
            options.putArray("dryRun").add("All");
        }
        try {
            api.json(new Request("DELETE", path(resource, live), JSON, JSON, Json.bytes(options)));
        } catch (ApiException e) {
            // The UID is the only precondition, so a conflict means that the object was replaced.
            if (!e.isNotFound() && e.reason() != ApiException.Reason.CONFLICT) {
                throw e;
            }
        }
    }

    public List<String> lastLogLines(KubeObject pod, String container, boolean previousRun, int count) {
        String query = "&tailLines=" + count + "&limitBytes=" + LOG_LIMIT_BYTES + "&previous=" + previousRun;
        return new String(api.bytes(log(pod, container, query)), UTF_8).lines().toList();
    }

    public InputStream followLog(KubeObject pod, String container) throws IOException {
        return api.stream(log(pod, container, "&follow=true"));
    }

    private static Request log(KubeObject pod, String container, String query) {
        return read(path(ApiResource.PODS, pod) + "/log?container=" + ApiResource.encode(container) + query, "*/*");
    }

    private KubeObject write(String method, String path, String contentType, JsonNode body) {
        String target = path + "?fieldManager=" + MANAGER + (dryRun ? "&dryRun=All" : "")
                + (strict ? "&fieldValidation=Strict" : "");
        byte[] bytes = Json.bytes(body);
        return object(new Request(method, target, JSON, contentType, bytes));
    }

    private KubeObject object(Request request) {
        ObjectNode json = api.json(request);
        if (!json.path("metadata").isObject()) {
            throw ApiException.malformed(request, "is not a Kubernetes object");
        }
        return observed(KubeObject.of(json));
    }

    private static <T> Optional<T> unlessNotFound(Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (ApiException e) {
            if (e.isNotFound()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private KubeObject observed(KubeObject object) {
        observer.accept(object);
        return object;
    }

    private static Request read(String path, String accept) {
        return new Request("GET", path, accept, JSON, new byte[0]);
    }

    private static String path(ApiResource resource, KubeObject object) {
        return resource.path(object.namespace(), object.name());
    }
}
