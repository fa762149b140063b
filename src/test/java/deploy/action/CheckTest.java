package deploy.action;

import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.FakeTunnel;
import deploy.fake.PodOutcome;
import deploy.fake.RequestFault;
import deploy.health.ServiceBackend;
import deploy.model.KubeObject;
import deploy.policy.Check;
import deploy.util.Json;
import deploy.util.Lists;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** --check and --check-command in whole runs. */
class CheckTest {
    private static final String CHECK = "--check=service/web/orders";
    private static final String FRONT = merged(service("web", 80), "spec: {ports: [{port: 80, targetPort: 8080}]}");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @TempDir
    Path folder;

    private final List<String> asked = new CopyOnWriteArrayList<>();

    private static FakeChart shop(String image, String... more) {
        return chart(Lists.concat(List.of(deployment("web", image), FRONT), List.of(more))
                .toArray(String[]::new));
    }

    private String policy(String text) throws IOException {
        return "--policy=" + Files.writeString(folder.resolve("policy.yaml"), text);
    }

    @BeforeEach
    void recordRequests() {
        cluster.serve((pod, port, request) -> {
            asked.add(pod.text("/spec/containers/0/image") + " " + port + " " + request);
            return FakeTunnel.Server.BY_IMAGE.answer(pod, port, request);
        });
    }

    @Test
    void onlyNewPodsAreAskedAtTheTargetPortSoAnUpgradeMayMendTheOldVersion() {
        cluster.upgrade(shop("errors")).succeeds();

        cluster.upgrade(shop("v2"), CHECK, "--wait=false").succeeds().says("Check/service/web/orders: passed on 1 pod");

        assertThat(asked)
                .singleElement()
                .asString()
                .startsWith("v2 8080 GET /orders HTTP/1.1")
                .contains("Host: web\r\n");
    }

    @Test
    void aFailureShowsThePodThePortThePathTheStatusAndTheBodyAndTheUndoIsChecked() throws IOException {
        cluster.upgrade(shop("v1")).succeeds();
        Path report = folder.resolve("report.json");

        cluster.upgrade(shop("errors"), CHECK, "--atomic", "--report=" + report)
                .fails()
                .says(
                        "pod web-",
                        "GET /orders on port 8080 answered 500: the database is gone",
                        "v1 -> errors",
                        "is healthy: its checks have passed");

        JsonNode json = Json.parse(Files.readString(report));
        assertThat(Json.text(Json.itemWith(json.path("resources"), "/kind", "Check"), "/verdict"))
                .isEqualTo("failed");
        assertThat(Json.text(Json.itemWith(json.at("/rollback/resources"), "/kind", "Check"), "/verdict"))
                .isEqualTo("passed");
    }

    @Test
    void anUndoThatFailsItsCheckIsCompleteButNotHealthy() {
        cluster.upgrade(shop("errors-1")).succeeds();

        FakeRun run = cluster.upgrade(shop("errors-2"), CHECK, "--atomic")
                .fails()
                .says("now runs, but fails Check/service/web/orders");

        assertThat(run.stderr()).doesNotContain("healthy");
        assertThat(cluster.history()).endsWith("3 deployed");
    }

    @Test
    void theFirstBadPodFailsTheRunWhileTheReleaseIsStillNotReady() throws IOException {
        cluster.upgrade(shop("v1")).succeeds();
        String never = policy("resources: [{kind: Deployment, ready: 'jsonpath={.status.never}'}]");

        cluster.upgrade(shop("errors"), CHECK, never, "--timeout=1h").fails().says("answered 500");
    }

    @Test
    void aFailureIsPutOffWhileAnotherWorkloadStarts() {
        cluster.upgrade(shop("v1")).succeeds();
        AtomicBoolean databaseIsUp = new AtomicBoolean();
        cluster.serve((pod, port, request) -> asked.add("") && databaseIsUp.get() ? "200 ok" : "500 no database");
        FakeRun run = cluster.startUpgrade(shop("v2", deployment("db", "slow")), CHECK)
                .await(() -> asked.size() > 3);

        databaseIsUp.set(true);
        cluster.setOutcome("slow", PodOutcome.HEALTHY);

        run.succeeds();
    }

    @Test
    void aNamedPortThatThePodsWouldLoseIsRefusedBeforeAnythingChanges() {
        String service =
                merged(FRONT, "spec: {ports: [{name: http, port: 80, targetPort: web}, {name: other, port: 90}]}");
        String spec =
                "spec: {template: {spec: {containers: [{name: app, image: v1, ports: [{name: %s, containerPort: 8080}]}]}}}";
        cluster.upgrade(chart(merged(deployment("web", "v1"), spec.formatted("web")), service), CHECK)
                .succeeds();

        FakeRun run = cluster.upgrade(chart(merged(deployment("web", "v1"), spec.formatted("renamed")), service), CHECK)
                .fails()
                .says("no pod behind Service/web would have a port named web");

        assertThat(run.changes()).isEmpty();
    }

    @Test
    void aRollbackThatACheckRefusesSaysThatItDidNothingAndHowToGoOn() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        cluster.upgrade(shop("v2")).succeeds();

        cluster.rollback("1", CHECK).fails().says("nothing was changed", "leave it out of --check, DEPLOY_CHECK");

        assertThat(cluster.history()).hasSize(2);
    }

    @Test
    void aHeaderFromTheEnvironmentIsMaskedWhateverItsName() throws IOException {
        cluster.setVariable("SHOP", "abcd1234efgh5678");
        String flag = policy("checks: [{check: service/web, headers: {X-Shop: '${SHOP}'}}]");
        cluster.serve((pod, port, request) -> "500 " + request.replaceAll("(?s).*(X-Shop: \\S+).*", "$1"));

        cluster.upgrade(shop("v1"), flag).fails().says("answered 500: X-Shop: ***");
    }

    @ParameterizedTest
    @CsvSource({"https, true", "https-web, true", "http-web, false", "httpserver, false"})
    void aPortWhoseNameSaysHttpsIsAskedOverTls(String name, boolean https) {
        cluster.create(merged(FRONT, "spec: {ports: [{port: 8443, name: " + name + "}]}"));
        KubeObject service = cluster.get("Service/web");

        assertThat(ServiceBackend.of(service, (Check.OfService) Check.parse("service/web/"))
                        .https())
                .isEqualTo(https);
    }

    @Test
    void twoFailedTriesAreABlip() {
        cluster.serve((pod, port, request) -> asked.add("") && asked.size() > 2 ? "302 " : "503 busy");

        cluster.upgrade(shop("v1"), CHECK).succeeds();
    }

    @Test
    void waitAndAnUnchangedUpgradeAskThePodsThatServe() {
        cluster.upgrade(shop("errors")).succeeds();

        cluster.run(chart(), "wait", FakeCluster.RELEASE, CHECK).fails().says("answered 500");
        cluster.upgrade(shop("errors"), CHECK, "--skip-unchanged").fails().says("answered 500");
    }

    @Test
    void aServiceWithNoReadyPodFailsItsCheck() {
        cluster.upgrade(
                        chart(merged(deployment("web", "v1"), "spec: {replicas: 0}"), FRONT),
                        CHECK,
                        "--failure-grace=0s")
                .fails()
                .says("no ready pod behind Service/web");
    }

    @Test
    void thePolicySetsTheStatusTheTextAndTheHeadersAndTheBodyIsRedacted() throws IOException {
        String flag = policy(
                "checks:\n- {check: 'service/web:80/admin', status: [401], contains: denied, headers: {Host: shop.example.com, X-Api-Key: k3y-in-header}}"
                        + "\n- {check: service/none, release: other}");
        cluster.serve((pod, port, request) -> asked.add(request) ? "401 denied" : "");
        cluster.upgrade(shop("v1"), flag).succeeds();
        assertThat(asked).singleElement().asString().contains("Host: shop.example.com", "X-Api-Key: k3y-in-header");

        cluster.serve((pod, port, request) -> "401 k3y-in-header is not s3cret-value");
        cluster.upgrade(shop("v2", secret("login", "s3cret-value")), flag)
                .fails()
                .says("answered 401 without \"denied\": *** is not ***");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --check=service/wbe/orders    | there is no Service/wbe; the release has web
            --check=service/web:81/orders | Service/web has no TCP port 81; it has 80
            --check=web/orders            | expected service/NAME[:PORT]/PATH
            --check-command=              | is empty
            """)
    void aCheckThatCannotWorkIsRefusedBeforeAnythingChanges(String flag, String why) {
        assertThat(cluster.upgrade(shop("v1", hook("pre-install", job("migrate", "v1"))), flag)
                        .fails()
                        .says(why)
                        .changes())
                .isEmpty();
        assertThat(cluster.history()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            checks: [{check: service/web, command: ls}]                    | unknown key "command"
            checks: [{check: service/web, status: ok}]                     | expected an HTTP status
            checks: [{check: 'http://a/', https: true}]                    | https is only for a Service
            checks: [{check: service/web, headers: {A: '${NO_SUCH_ONE}'}}] | needs the variable NO_SUCH_ONE
            checks: service/web                                            | checks: expected a list
            """)
    void aBadCheckInThePolicyIsNamed(String text, String why) throws IOException {
        assertThat(cluster.upgrade(shop("v1"), policy(text)).fails().says(why).changes())
                .isEmpty();
    }

    @Test
    void portForwardingThatIsNotLetThroughIsRefusedByEveryCommand() {
        cluster.upgrade(shop("v1")).succeeds();
        cluster.upgrade(shop("v2")).succeeds();
        cluster.always(ApiCall::isPortForward, RequestFault.forbid());

        assertThat(cluster.upgrade(shop("v3"), CHECK)
                        .fails()
                        .says("pods/portforward")
                        .changes())
                .isEmpty();
        assertThat(cluster.rollback("1", CHECK).fails().says("pods/portforward").changes())
                .isEmpty();
        cluster.clearFaults();
        cluster.always(ApiCall::isPortForward, RequestFault.status(400, "BadRequest", "Upgrade request required"));
        cluster.plan(shop("v3"), CHECK).fails().says("perhaps by a proxy");
    }

    @Test
    void oneLostConnectionIsNoRefusalOfPortForwarding() {
        cluster.upgrade(shop("v1")).succeeds();
        cluster.once(ApiCall::isPortForward, RequestFault.cut());

        cluster.upgrade(shop("v2"), CHECK).succeeds().says("passed on 1 pod");
    }

    @Test
    void aPlanShowsTheChecksAndRunsNone() {
        Path mark = folder.resolve("ran");

        FakeRun run =
                cluster.plan(shop("v1"), CHECK, "--check-command=touch " + mark).succeeds();

        assertThat(run.stdout())
                .contains(
                        "> Check/service/web/orders: check",
                        "asks each new pod behind Service/web at port 8080",
                        "> Check/command: check");
        assertThat(mark).doesNotExist();
        assertThat(asked).isEmpty();
    }

    @Test
    void aUrlIsAskedFromHereWithItsLoginHidden() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            asked.add(exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(exchange.getRequestURI().getPath().equals("/good") ? 204 : 404, -1);
            exchange.close();
        });
        server.start();
        try {
            String url = "--check=http://bob:hunter22@127.0.0.1:"
                    + server.getAddress().getPort();
            cluster.upgrade(shop("v1"), url + "/good").succeeds();
            FakeRun run = cluster.upgrade(shop("v2"), url + "/bad").fails().says("GET answered 404");

            assertThat(run.stderr()).doesNotContain("hunter22");
            assertThat(asked).containsOnly("Basic Ym9iOmh1bnRlcjIy");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void aCommandGetsTheReleaseAndItsLastLinesAreShownRedacted() {
        String command =
                "--check-command=echo $DEPLOY_RELEASE/$DEPLOY_NAMESPACE/$DEPLOY_REVISION; echo s3cret-$(echo value) >&2; exit 3";

        cluster.upgrade(shop("v1", secret("login", "s3cret-value")), command)
                .fails()
                .says("| r/apps/1", "| ***", "exited with code 3");
    }

    @ParameterizedTest
    @CsvSource({"true, 0", "sleep 600, 1"})
    void aCommandsChildrenEndWithIt(String then, int exitCode) throws IOException {
        Path pid = folder.resolve("pid");

        FakeRun run = cluster.upgrade(
                shop("v1"), "--check-timeout=2s", "--check-command=(sleep 600 & echo $! > " + pid + "); " + then);

        assertThat(run.exitCode()).isEqualTo(exitCode);
        Optional<ProcessHandle> child =
                ProcessHandle.of(Long.parseLong(Files.readString(pid).strip()));
        // A killed process stays in the table until something reaps it, and then has no command any more.
        for (int tries = 0;
                tries < 500 && child.flatMap(each -> each.info().command()).isPresent();
                tries++) {
            LockSupport.parkNanos(10_000_000);
        }
        assertThat(child.flatMap(each -> each.info().command())).isEmpty();
    }

    @Test
    void checksRepeatDuringTheObservationEvenWithoutAWorkload() {
        String once = "--check-command=mkdir " + folder.resolve("first-time");

        cluster.upgrade(chart(configMap("a", "b")), once, "--observe=1h")
                .fails()
                .says("Check/command: passed", "exists");
    }
}
