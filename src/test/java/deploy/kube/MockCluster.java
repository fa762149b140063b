package deploy.kube;

import deploy.kube.config.Connection;
import deploy.kube.config.KubeOptions;
import deploy.report.Events;
import deploy.util.Json;
import deploy.util.StopSignal;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.MockWebServer;
import io.fabric8.mockwebserver.http.Dispatcher;
import io.fabric8.mockwebserver.http.MockResponse;
import io.fabric8.mockwebserver.http.RecordedRequest;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** fabric8's mock API server behind a real connection. It stores objects, unless the test answers in its place. */
public final class MockCluster implements BeforeEachCallback, AfterEachCallback {
    private static final Logger SERVER_LOG = Logger.getLogger(MockWebServer.class.getName());

    public final List<String> requests = new CopyOnWriteArrayList<>();
    private final KubernetesCrudDispatcher store = new KubernetesCrudDispatcher();
    private volatile Function<RecordedRequest, MockResponse> answer = store::dispatch;
    private KubernetesMockServer server;
    private Connection connection;

    @Override
    public void beforeEach(ExtensionContext test) {
        SERVER_LOG.setLevel(Level.WARNING);
        Dispatcher dispatcher = new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
                requests.add(request.getMethod() + " " + request.getPath());
                return answer.apply(request);
            }
        };
        server = new KubernetesMockServer(
                new io.fabric8.mockwebserver.Context(), new MockWebServer(), new HashMap<>(), dispatcher, false);
        server.init(InetAddress.getLoopbackAddress(), 0);
        String url = "http://127.0.0.1:" + server.getPort();
        connection = Connection.open(
                new KubeOptions("/dev/null", "", "", url, "", "", "", List.of(), "", false),
                Map.of(),
                new Events(List.of()));
    }

    @Override
    public void afterEach(ExtensionContext test) {
        connection.close();
        server.destroy();
    }

    public void answer(Function<RecordedRequest, MockResponse> how) {
        answer = how;
    }

    public MockResponse stored(RecordedRequest request) {
        return store.dispatch(request);
    }

    /** Of a new run. */
    public RunContext context(Duration timeout) {
        return context(timeout, Clock.systemUTC());
    }

    public RunContext context(Duration timeout, Clock clock) {
        Events events = new Events(List.of());
        return RunContext.of(connection, new Throttle(0, 0), events, new StopSignal(), clock, timeout);
    }

    public static MockResponse status(int code, String message) {
        return new MockResponse()
                .setResponseCode(code)
                .setBody(Json.object().put("message", message).toString());
    }

    public static MockResponse ok(String body) {
        return new MockResponse().setResponseCode(200).setBody(body);
    }
}
