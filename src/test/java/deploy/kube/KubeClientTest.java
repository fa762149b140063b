package deploy.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.kube.ApiException.Reason;
import deploy.kube.Transport.Request;
import deploy.kube.Transport.Response;
import deploy.model.KubeObject;
import deploy.report.Events;
import deploy.util.Json;
import deploy.util.StopSignal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class KubeClientTest {
    private static final ApiResource QUOTAS = new ApiResource("v1", "ResourceQuota", "resourcequotas", true, true);
    private static final String OBJECT = "{\"metadata\":{\"name\":\"q\",\"namespace\":\"shop\"}}";
    private static final KubeObject TARGET = KubeObject.of(Json.parse(OBJECT));
    private static final String QUOTA_CONFLICT = """
            {"reason":"Conflict","message":"modified","details":{"kind":"resourcequotas","name":"q"}}""";

    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private Throttle throttle = new Throttle(0, 0);

    @Test
    void sendsMergePatchesAsHelmsFieldManager() {
        KubeClient client = context(request -> response(200, OBJECT)).cluster();

        client.writer().mergePatch(QUOTAS, TARGET, Json.object().putNull("spec"));
        client.dryRun().mergePatchStatus(QUOTAS, TARGET, Json.object());

        assertThat(requests)
                .extracting(Request::path)
                .containsExactly(
                        "/api/v1/namespaces/shop/resourcequotas/q?fieldManager=helm",
                        "/api/v1/namespaces/shop/resourcequotas/q/status?fieldManager=helm&dryRun=All");
        assertThat(requests).extracting(Request::contentType).containsOnly("application/merge-patch+json");
        assertThat(requests.get(0).body()).asString(UTF_8).isEqualTo("{\"spec\":null}");
    }

    @Test
    void listsWholeObjectsThroughAProxyThatRefusesListsOfMetadata() {
        KubeClient client = context(request -> request.accept().contains("PartialObjectMetadata")
                        ? response(400, "{\"message\":\"unexpected type\"}")
                        : response(200, "{\"items\":[" + OBJECT + "]}"))
                .cluster();

        assertThat(client.listMetadata(QUOTAS, "shop", Selector.ALL))
                .extracting(KubeObject::name)
                .containsExactly("q");
    }

    @Test
    void listsAcrossNamespaces() {
        KubeClient client = context(request -> response(200, "{\"items\":[" + OBJECT + "]}"))
                .cluster();

        assertThat(client.listAllNamespaces(QUOTAS, Selector.ALL))
                .extracting(KubeObject::kind)
                .containsExactly("ResourceQuota");
        assertThat(requests.get(0).path()).isEqualTo("/api/v1/resourcequotas?limit=200");
    }

    @Test
    void resendsAfterQuotaAdmissionsOwnConflict() {
        KubeClient client = context(
                        request -> requests.size() == 1 ? response(409, QUOTA_CONFLICT) : response(200, OBJECT))
                .cluster();

        client.writer().mergePatch(ApiResource.PODS, TARGET, staleVersion());

        assertThat(requests).hasSize(2);
    }

    @Test
    void doesNotResendAStaleWriteToAQuota() {
        KubeClient client = context(request -> response(409, QUOTA_CONFLICT)).cluster();

        assertThatThrownBy(() -> client.writer().mergePatch(QUOTAS, TARGET, staleVersion()))
                .isInstanceOfSatisfying(
                        ApiException.class, e -> assertThat(e.reason()).isEqualTo(Reason.CONFLICT));
        assertThatThrownBy(() -> client.writer().mergePatchStatus(QUOTAS, TARGET, staleVersion()))
                .hasMessage("modified");
        assertThat(requests).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "[]", "7", "{}", "<html>", "{\"items\":[1]}"})
    void aSuccessWithAnUnusableBodyIsAnApiException(String body) {
        KubeClient client = context(request -> response(200, body)).cluster();

        assertThatThrownBy(() -> client.get(QUOTAS, "shop", "q")).isInstanceOf(ApiException.class);
        assertThatThrownBy(() -> client.writer().create(QUOTAS, TARGET)).isInstanceOf(ApiException.class);
        assertThatThrownBy(() -> client.list(QUOTAS, "shop", Selector.ALL)).isInstanceOf(ApiException.class);
    }

    @Test
    void refusesAnEndlessBody() {
        KubeClient client = context(request -> new Response(200, endless(), List.of(), Optional.empty()))
                .cluster();

        assertThatThrownBy(() -> client.find("/version")).hasMessageEndingWith("is larger than 256 MiB");
        assertThat(requests).hasSize(1);
    }

    @Test
    void refusesAnEndlessWatchEvent() {
        assertThatThrownBy(() -> Streams.forEachLine(endless(), line -> {})).hasMessageEndingWith("larger than 32 MiB");
    }

    @Test
    void watchesAndReleaseRecordsCountAgainstTheRate() throws IOException {
        throttle = new Throttle(1, 2, () -> 0);
        KubeClient client = context(request -> response(200, OBJECT)).cluster();

        client.watch(QUOTAS, "shop", Selector.ALL, "1").close();
        client.withPriority().writer().replace(ApiResource.SECRETS, TARGET);

        assertThat(throttle.reserve()).isEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void aPriorityRequestWaitsOneTurnHoweverLongTheQueueIs() {
        throttle = new Throttle(2, 1, () -> 0);
        for (int i = 0; i < 100; i++) {
            throttle.reserve();
        }

        assertThat(throttle.reserveWithPriority()).isEqualTo(Duration.ofMillis(500));
        assertThat(throttle.reserve()).isEqualTo(Duration.ofMillis(50_500));
    }

    @Test
    void discoveryPrefersTheResourceThatHasTheVerbs() {
        Discovery discovery = context(request -> response(200, """
                {"resources":[{"name":"processedtemplates","kind":"Template","verbs":["create"]},
                              {"name":"templates","kind":"Template","verbs":["create","get","patch"]}]}""")).discovery();

        assertThat(discovery.find("template.openshift.io/v1", "Template"))
                .map(ApiResource::plural)
                .contains("templates");
    }

    @Test
    void discoveryListsEachNamespacedKindOnceAndNamesWhatIsDown() {
        String listable = "{\"name\":\"%s\",\"kind\":\"%s\",\"namespaced\":true,\"verbs\":[\"list\"]}";
        Map<String, String> served = Map.of(
                "/apis",
                """
                {"groups":[{"versions":[{"groupVersion":"a.io/v2"},{"groupVersion":"a.io/v1"}]},
                           {"versions":[{"groupVersion":"down.io/v1"}]}]}""",
                "/api/v1",
                """
                {"resources":[{"name":"nodes","kind":"Node","verbs":["list"]},
                              {"name":"bindings","kind":"Binding","namespaced":true,"verbs":["create"]}]}""",
                "/apis/a.io/v2",
                "{\"resources\":[" + listable.formatted("as", "A") + "]}",
                "/apis/a.io/v1",
                "{\"resources\":[" + listable.formatted("as", "A") + "," + listable.formatted("bs", "B") + "]}");
        List<String> down = new CopyOnWriteArrayList<>();
        Discovery discovery = context(request -> {
                    if (served.containsKey(request.path())) {
                        return response(200, served.get(request.path()));
                    }
                    down.add(request.path());
                    return response(503, "");
                })
                .discovery();

        assertThat(discovery.namespacedResources())
                .extracting(ApiResource::clusterPath)
                .containsExactly("/apis/a.io/v2/as", "/apis/a.io/v1/bs");
        assertThat(down).containsExactly("/apis/down.io/v1");
    }

    private static ObjectNode staleVersion() {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("resourceVersion", "1");
        return patch;
    }

    private static Response response(int status, String body) {
        return new Response(status, new ByteArrayInputStream(body.getBytes(UTF_8)), List.of(), Optional.empty());
    }

    private static InputStream endless() {
        return new InputStream() {
            @Override
            public int read() {
                return ' ';
            }

            @Override
            public int read(byte[] buffer, int offset, int length) {
                Arrays.fill(buffer, offset, offset + length, (byte) ' ');
                return length;
            }
        };
    }

    private RunContext context(Function<Request, Response> server) {
        Transport transport = new Transport() {
            @Override
            public Response send(Request request) {
                requests.add(request);
                return server.apply(request);
            }

            @Override
            public Response stream(Request request) {
                return send(request);
            }

            @Override
            public void close() {}
        };
        return RunContext.of(
                transport,
                throttle,
                new Events(List.of()),
                new StopSignal(),
                Clock.systemUTC(),
                Duration.ofSeconds(30));
    }
}
