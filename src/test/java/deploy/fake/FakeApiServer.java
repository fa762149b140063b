package deploy.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.Transport.Request;
import deploy.kube.Transport.Response;
import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Lists;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** An API server in memory. It handles one request at a time, under its own monitor. */
final class FakeApiServer {
    final ObjectStore store = new ObjectStore();
    final ServedKinds kinds = new ServedKinds(store);
    final ObjectRegistry registry = new ObjectRegistry(store);
    final PodStatuses kubelet = new PodStatuses();
    volatile FakeTunnel.Server web = FakeTunnel.Server.BY_IMAGE;
    private final Controllers controllers = new Controllers(store, registry, kubelet);

    static Response response(int status, byte[] body) {
        return response(status, new ByteArrayInputStream(body));
    }

    private static Response response(int status, InputStream body) {
        return new Response(status, body, List.of(), Optional.empty());
    }

    synchronized ApiCall parse(Request request) {
        return new ApiCall(request, kinds);
    }

    synchronized <T> T read(Supplier<T> reader) {
        return reader.get();
    }

    /** Makes a change, and lets the controllers react to it. */
    synchronized void change(Runnable change) {
        change.run();
        controllers.settle();
    }

    synchronized Response handle(ApiCall call) {
        try {
            if (call.served.isEmpty()) {
                return response(200, Json.bytes(kinds.discover(call.path, call.request.accept())));
            }
            Response response = route(call, call.served.get());
            if (call.isWrite()) {
                controllers.settle();
            }
            return response;
        } catch (StatusError refusal) {
            return refusal.response();
        }
    }

    private Response route(ApiCall call, ServedKind kind) {
        Supplier<KubeObject> live = () -> registry.get(kind, call.namespace, call.name());
        if (call.subresource.equals("log")) {
            return response(200, ("log of " + live.get().name() + "\n").getBytes(UTF_8));
        }
        if (call.isPortForward()) {
            return response(200, new FakeTunnel(live.get(), call.query("ports"), web));
        }
        String manager = call.query("fieldManager");
        return switch (call.verb()) {
            case "get" -> response(200, Json.bytes(view(call, kind, live.get())));
            case "list" -> response(200, Json.bytes(list(call, kind)));
            case "watch" ->
                response(
                        200,
                        store.watch(
                                Integer.parseInt("0" + call.query("resourceVersion")),
                                selected(call, kind),
                                object -> view(call, kind, object)));
            case "create" ->
                response(
                        201,
                        Json.bytes(registry.create(kind, placed(call, call.body()), manager, call.isDryRun())
                                .json()));
            case "update" ->
                ok(registry.update(kind, placed(call, call.body()), call.subresource, manager, call.isDryRun()));
            case "patch" -> ok(patch(call, kind, live, manager));
            case "delete" -> ok(registry.delete(kind, live.get(), call.body(), call.isDryRun()));
            default -> throw new UnsupportedOperationException(call.toString());
        };
    }

    private KubeObject patch(ApiCall call, ServedKind kind, Supplier<KubeObject> live, String manager) {
        String type = call.request.contentType();

        JsonNode patched = switch (type) {
            case "application/merge-patch+json" -> Patches.merge(live.get().json(), call.body());

            default ->
                throw new StatusError(415, "UnsupportedMediaType", "the body of the request was in an unknown format");
        };
        return registry.update(kind, placed(call, patched), call.subresource, manager, call.isDryRun());
    }

    private JsonNode list(ApiCall call, ServedKind kind) {
        ObjectNode list = Json.object().put("apiVersion", kind.apiVersion()).put("kind", kind.kind() + "List");
        list.putObject("metadata").put("resourceVersion", "" + store.version());
        ArrayNode items = list.putArray("items");
        List<KubeObject> all = Lists.filter(store.all(kind.kind()), selected(call, kind));
        int from = Math.min(all.size(), Integer.parseInt("0" + call.query("continue")));
        int to = call.query("limit").isEmpty()
                ? all.size()
                : Math.min(all.size(), from + Integer.parseInt(call.query("limit")));
        all.subList(from, to).forEach(object -> items.add(view(call, kind, object)));
        if (to < all.size()) {
            list.withObjectProperty("metadata").put("continue", String.valueOf(to));
        }
        return list;
    }

    private static Predicate<KubeObject> selected(ApiCall call, ServedKind kind) {
        Predicate<KubeObject> inScope = object -> object.kind().equals(kind.kind())
                && object.id().group().equals(kind.group())
                && (call.namespace.isEmpty() || object.namespace().equals(call.namespace));
        return inScope.and(Selectors.of(call.query("labelSelector"), call.query("fieldSelector")));
    }

    private static JsonNode view(ApiCall call, ServedKind kind, KubeObject object) {
        return call.request.accept().contains("as=PartialObjectMetadata")
                ? Json.object()
                        .put("apiVersion", "meta.k8s.io/v1")
                        .put("kind", "PartialObjectMetadata")
                        .set("metadata", object.at("/metadata"))
                : ObjectRegistry.inVersion(kind, object).json();
    }

    /** The path decides the namespace. */
    private static KubeObject placed(ApiCall call, JsonNode body) {
        return KubeObject.of(body).edit(json -> {
            json.withObjectProperty("metadata").remove("namespace");
            if (!call.namespace.isEmpty()) {
                json.withObjectProperty("metadata").put("namespace", call.namespace);
            }
        });
    }

    private static Response ok(KubeObject object) {
        return response(200, Json.bytes(object.json()));
    }
}
