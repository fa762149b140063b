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
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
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

    /** Both Helms write under this name, so fields pass between them and us. */
    public static final String MANAGER = "helm";

    private static final String JSON = "application/json";
    private static final String METADATA = JSON + ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1," + JSON;

    private final Api api;
    private final boolean dryRun;
    private final Consumer<KubeObject> observer;

    public KubeClient(Api api) {
        this(api, false, object -> {});
    }

    private KubeClient(Api api, boolean dryRun, Consumer<KubeObject> observer) {
        this.api = api;
        this.dryRun = dryRun;
        this.observer = observer;
    }

    /** A view whose writes are checked by the server and not stored. */
    public KubeClient dryRun() {
        return new KubeClient(api, true, observer);
    }

    public KubeClient impatientWith(Predicate<ApiException> faults) {
        return new KubeClient(api.impatientWith(faults), dryRun, observer);
    }

    /** A view that tries each request once. */
    public KubeClient once() {
        return impatientWith(fault -> true);
    }

    /** A view for the release's records, which must be written even when the run is stopping. */
    public KubeClient urgent() {
        return new KubeClient(api.urgent(), dryRun, object -> {});
    }

    /** @param observer is shown each object that the server answers with, except through {@link #urgent} */
    KubeClient forRelease(StopSignal stop, WriteFence fence, Consumer<KubeObject> observer) {
        return new KubeClient(api.forRelease(stop, fence), dryRun, observer);
    }

    public Optional<KubeObject> get(ApiResource resource, String namespace, String name) {
        return find(resource.path(namespace, name)).map(KubeObject::of).map(this::observed);
    }

    public Optional<JsonNode> find(String path) {
        try {
            return Optional.of(api.call(read(path, JSON)));
        } catch (ApiException e) {
            if (e.isNotFound()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    public List<KubeObject> list(ApiResource resource, String namespace, Selector selector) {
        return listing(resource, namespace, selector).items().stream()
                .map(this::observed)
                .toList();
    }

    public List<KubeObject> listMetadata(ApiResource resource, String namespace, Selector selector) {
        return pages(resource, namespace, selector, METADATA).items();
    }

    Listing listing(ApiResource resource, String namespace, Selector selector) {
        return pages(resource, namespace, selector, JSON);
    }

    private Listing pages(ApiResource resource, String namespace, Selector selector, String accept) {
        String first = resource.path(namespace) + "?limit=500" + selector.query();
        List<KubeObject> items = new ArrayList<>();
        for (String path = first; ; ) {
            JsonNode page = api.call(read(path, accept));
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

    InputStream watch(ApiResource resource, String namespace, Selector selector, String since) throws IOException {
        return api.stream(read(
                resource.path(namespace) + "?watch=true&allowWatchBookmarks=true&resourceVersion="
                        + ApiResource.encode(since) + selector.query(),
                JSON));
    }

    public KubeObject create(ApiResource resource, KubeObject object) {
        return write("POST", resource.path(object.namespace()), "", JSON, object.json());
    }

    public KubeObject replace(ApiResource resource, KubeObject object) {
        return write("PUT", path(resource, object), "", JSON, object.json());
    }

    /** Server-side, and forced. */
    public KubeObject apply(ApiResource resource, KubeObject object) {
        return write("PATCH", path(resource, object), "&force=true", "application/apply-patch+yaml", object.json());
    }

    public KubeObject patch(ApiResource resource, KubeObject object, ArrayNode operations) {
        return write("PATCH", path(resource, object), "", "application/json-patch+json", operations);
    }

    /** Deletes this very object. One that is gone, or is now another of the same name, counts as deleted. */
    public void delete(ApiResource resource, KubeObject live, Cascade cascade) {
        ObjectNode options = Json.object().put("propagationPolicy", cascade.policy);
        options.putObject("preconditions").put("uid", live.uid());
        if (dryRun) {
            options.putArray("dryRun").add("All");
        }
        try {
            api.bytes(new Request("DELETE", path(resource, live), JSON, JSON, Json.bytes(options)));
        } catch (ApiException e) {
            if (!e.isNotFound() && !(e.isConflict() && e.getMessage().contains("UID"))) {
                throw e;
            }
        }
    }

    public List<String> lastLogLines(KubeObject pod, String container, boolean previousRun, int count) {
        String query = "&tailLines=" + count + "&limitBytes=200000&previous=" + previousRun;
        return new String(api.bytes(log(pod, container, query)), UTF_8).lines().toList();
    }

    public InputStream followLog(KubeObject pod, String container) throws IOException {
        return api.stream(log(pod, container, "&follow=true"));
    }

    private static Request log(KubeObject pod, String container, String query) {
        return read(path(ApiResource.PODS, pod) + "/log?container=" + ApiResource.encode(container) + query, "*/*");
    }

    private KubeObject write(String method, String path, String query, String contentType, JsonNode body) {
        String target = path + "?fieldManager=" + MANAGER + query + (dryRun ? "&dryRun=All" : "");
        byte[] bytes = contentType.endsWith("yaml") ? Json.bytesForYamlReader(body) : Json.bytes(body);
        return observed(KubeObject.of(api.call(new Request(method, target, JSON, contentType, bytes))));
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
