package deploy.twin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;

import deploy.kube.Transport;
import deploy.kube.Transport.Request;
import deploy.kube.Transport.Response;
import deploy.util.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One of the two namespaces. It uses plain requests, so that a fault in the product's client cannot hide itself. */
final class TwinNamespace {
    static final String WIDGET_GROUP = "twin-" + UUID.randomUUID().toString().substring(0, 8) + ".example.com";

    /** Stands for the namespace's name in the objects that are read and written. */
    static final String PLACEHOLDER = "THE-NAMESPACE";

    private static final String JSON = "application/json";
    private static final String MARKER = "marker";
    private static final String BACKGROUND = "?propagationPolicy=Background";
    private static final List<String> HOOK_KINDS = List.of("configmap", "job");
    private static final String RBAC = "/apis/rbac.authorization.k8s.io/v1";
    private static final Map<String, String> API_PATHS = Map.ofEntries(
            entry("configmap", "/api/v1"),
            entry("secret", "/api/v1"),
            entry("service", "/api/v1"),
            entry("serviceaccount", "/api/v1"),
            entry("pod", "/api/v1"),
            entry("deployment", "/apis/apps/v1"),
            entry("statefulset", "/apis/apps/v1"),
            entry("daemonset", "/apis/apps/v1"),
            entry("job", "/apis/batch/v1"),
            entry("ingress", "/apis/networking.k8s.io/v1"),
            entry("role", RBAC),
            entry("rolebinding", RBAC),
            entry("widget", "/apis/" + WIDGET_GROUP + "/v1"));

    /** @param rendered what the hook's template saw of .Release */
    record HookRun(String object, String rendered) {
        @Override
        public String toString() {
            return object + "(" + rendered + ")";
        }
    }

    private final Transport transport;
    private final String name;
    private final Map<String, String> markerVersions = new HashMap<>();

    TwinNamespace(Transport transport, String name) {
        this.transport = transport;
        this.name = name;
        HOOK_KINDS.forEach(kind -> create(TwinChart.skeleton(kind + "/" + MARKER), MARKER));
    }

    String name() {
        return name;
    }

    NamespaceState snapshot() {
        Map<String, ObjectNode> objects = new TreeMap<>();
        List<JsonNode> records = new ArrayList<>();
        List<JsonNode> pods = new ArrayList<>();
        for (String kind : API_PATHS.keySet()) {
            JsonNode list = send("GET", path(kind) + withoutFixtures('?'), Json.object());
            for (JsonNode item : list.path("items")) {
                ObjectNode object = ((ObjectNode) item)
                        .put("apiVersion", Json.text(list, "/apiVersion"))
                        .put("kind", Json.text(list, "/kind").replace("List", ""));
                if (Json.text(object, "/type").equals("helm.sh/release.v1")) {
                    records.add(object);
                } else if (kind.equals("pod")) {
                    pods.add(object);
                } else {
                    objects.put(Trees.id(object), Trees.withoutAssignedFields(Trees.fromApi(object)));
                }
            }
        }
        return NamespaceState.of(objects, pods, records);
    }

    void create(ObjectNode object, String fieldManager) {
        String kind = Trees.id(object).split("/", -1)[0];
        send("POST", path(kind) + "?fieldManager=" + fieldManager, Trees.toApi(object));
    }

    /** Returns the new resource version. */
    String edit(String id, String fieldManager, Consumer<ObjectNode> change) {
        while (true) {
            ObjectNode object = Trees.fromApi(send("GET", path(id), Json.object()));
            change.accept(object);
            JsonNode answer = send("PUT", path(id) + "?fieldManager=" + fieldManager, Trees.toApi(object));
            if (!Json.text(answer, "/reason").equals("Conflict")) {
                return Json.text(answer, "/metadata/resourceVersion");
            }
        }
    }

    void delete(String id) {
        send("DELETE", path(id) + BACKGROUND, Json.object());
    }

    void empty() {
        API_PATHS
                .keySet()
                .forEach(kind -> send("DELETE", path(kind) + BACKGROUND + withoutFixtures('&'), Json.object()));
    }

    void startRecordingHooks() {
        HOOK_KINDS.forEach(kind -> markerVersions.put(kind, touchMarker(kind)));
    }

    /** Replays each kind's changes between two edits of its marker, which also finds hooks that are deleted by now. */
    List<HookRun> recordedHooks() throws IOException {
        Map<Long, HookRun> byVersion = new TreeMap<>();
        for (String kind : HOOK_KINDS) {
            String end = touchMarker(kind);
            String watch = path(kind) + "?watch=true&timeoutSeconds=60&resourceVersion=" + markerVersions.get(kind);
            try (BufferedReader events = new BufferedReader(new InputStreamReader(
                    transport.stream(new Request("GET", watch, JSON, JSON, new byte[0]))
                            .body(),
                    UTF_8))) {
                for (String version = ""; !version.equals(end); ) {
                    JsonNode event = Json.parse(events.readLine());
                    JsonNode object = event.path("object");
                    version = Json.text(object, "/metadata/resourceVersion");
                    String rendered = Json.text(object, "/metadata/annotations/rendered");
                    if (Json.text(event, "/type").equals("ADDED") && !rendered.isEmpty()) {
                        byVersion.put(Long.parseLong(version), new HookRun(Trees.id(object), rendered));
                    }
                }
            }
        }
        return List.copyOf(byVersion.values());
    }

    private String touchMarker(String kind) {
        return edit(
                kind + "/" + MARKER,
                MARKER,
                marker -> marker.withObject("/metadata/annotations")
                        .put(MARKER, UUID.randomUUID().toString()));
    }

    private static String withoutFixtures(char separator) {
        return separator + "fieldSelector=metadata.name!%3Dkube-root-ca.crt,metadata.name!%3Ddefault,metadata.name!%3D"
                + MARKER;
    }

    /** @param id a kind, or a kind and a name */
    private String path(String id) {
        String kind = id.split("/", -1)[0];
        return API_PATHS.get(kind) + "/namespaces/" + name + "/" + kind + (kind.endsWith("s") ? "es" : "s")
                + id.substring(kind.length());
    }

    private JsonNode send(String method, String path, JsonNode body) {
        byte[] bytes = body.isEmpty()
                ? new byte[0]
                : body.toString().replace(PLACEHOLDER, name).getBytes(UTF_8);
        try {
            Response response = transport.send(new Request(method, path, JSON, JSON, bytes));
            try (InputStream in = response.body()) {
                String answer = new String(in.readAllBytes(), UTF_8);
                if (response.status() / 100 != 2 && !(method.equals("PUT") && response.status() == 409)) {
                    throw new IllegalStateException(method + " " + path + ": " + answer);
                }
                return Json.parse(answer.replace(name, PLACEHOLDER));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
