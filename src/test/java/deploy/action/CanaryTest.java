package deploy.action;

import static deploy.fake.ApiCall.writeOf;
import static deploy.fake.ChartObjects.annotated;
import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.mounting;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import deploy.util.Json;
import deploy.util.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** --canary in whole runs. */
class CanaryTest {
    private static final String CANARY = "--canary=100ms";
    private static final String POD = "Pod/web-canary-2";
    private static final String FRONT = service("web", 80);
    private static final String V2 = deployment("web", "v2");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @TempDir
    Path folder;

    private static JsonNode created(FakeRun run, String ref) {
        return Lists.first(run.requests(), writeOf(ref)).orElseThrow().body();
    }

    @Test
    void itRunsAfterThePreHooksAndIsGoneBeforeTheDeploymentChanges() {
        assertThat(cluster.upgrade(chart(deployment("web", "v1"), FRONT), CANARY)
                        .succeeds()
                        .written())
                .doesNotContain("Pod/web-canary-1");

        FakeRun run = cluster.upgrade(chart(V2, FRONT, hook("pre-upgrade", job("migrate", "v1"))), CANARY)
                .succeeds()
                .says("The canary of Deployment/web has passed");

        assertThat(run.changes())
                .containsExactly("write Job/migrate", "write " + POD, "delete " + POD, "write Deployment/web");
        JsonNode pod = created(run, POD);
        assertThat(Json.strings(pod, "/metadata/labels"))
                .containsOnly(Map.entry("app", "web"), Map.entry("deploy/canary", "r"));
        assertThat(Json.text(pod, "/spec/readinessGates/0/conditionType")).isEqualTo("deploy/canary");
        assertThat(Json.text(pod, "/metadata/ownerReferences/0/uid"))
                .isEqualTo(cluster.get("Deployment/web").uid());
        assertThat(Json.number(pod, "/spec/activeDeadlineSeconds", 0)).isPositive();
    }

    @ParameterizedTest
    @CsvSource({"broken, InvalidImageName", "errors, answered 500"})
    void ifItFailsNothingThatServesHasChanged(String image, String cause) {
        cluster.upgrade(chart(
                        reading("login", "password", deployment("web", "v1")),
                        FRONT,
                        secret("login", "old-one"),
                        configMap("gone", "a")))
                .succeeds();
        FakeChart next =
                chart(reading("login", "password", deployment("web", image)), FRONT, secret("login", "new-one"));

        FakeRun run = cluster.upgrade(next, CANARY, "--check=service/web/", "--atomic")
                .fails()
                .says("the canary failed", cause, "v1 -> " + image, "Nothing was changed");

        assertThat(run.written()).containsExactly("Secret/login-canary-2", POD);
        assertThat(run.deleted()).containsExactlyInAnyOrder("Secret/login-canary-2", POD);
        assertThat(created(run, POD).findValuesAsString("name"))
                .contains("login-canary-2")
                .doesNotContain("login");
        assertThat(Json.text(created(run, "Secret/login-canary-2"), "/data/password"))
                .isEqualTo("bmV3LW9uZQ==");
    }

    @Test
    void changedSettingsAloneAreTriedBeforeRunningPodsSeeThem() {
        Function<String, FakeChart> version = word -> chart(
                reading("login", "password", deployment("web", "v1")),
                deployment("other", "v1"),
                FRONT,
                secret("login", word));
        cluster.upgrade(version.apply("old-one")).succeeds();
        cluster.serve((pod, port, request) -> pod.name().contains("canary") ? "500 wrong password" : "200 ok");

        FakeRun run = cluster.upgrade(version.apply("new-one"), CANARY, "--check=service/web/")
                .fails()
                .says("the canary failed", "Nothing was changed");

        assertThat(run.written()).containsExactly("Secret/login-canary-2", POD);
    }

    @Test
    void whatIsNewAndLeavesRunningPodsAloneComesFirst() {
        cluster.upgrade(chart(deployment("web", "v1"), FRONT)).succeeds();
        String isolation = object("networking.k8s.io/v1", "NetworkPolicy", "all", "spec: {podSelector: {}}");

        FakeRun run = cluster.upgrade(
                        chart(
                                V2,
                                FRONT,
                                isolation,
                                configMap("next", "a"),
                                service("cache", 6379),
                                deployment("cache", "v1")),
                        CANARY)
                .succeeds();

        assertThat(run.written())
                .containsExactly(
                        "ConfigMap/next",
                        "Service/cache",
                        "Deployment/cache",
                        POD,
                        "NetworkPolicy/all",
                        "Deployment/web");
    }

    @Test
    void aRenamedDeploymentBehindTheSameServiceGetsOne() {
        cluster.upgrade(chart(deployment("web", "v1"), FRONT)).succeeds();

        FakeRun run = cluster.upgrade(
                        chart(merged(deployment("web", "broken"), "metadata: {name: shop}"), FRONT), CANARY)
                .fails();

        assertThat(run.changes()).containsExactly("write Pod/shop-canary-2", "delete Pod/shop-canary-2");
    }

    @Test
    void severalRunSideBySideAndThePolicyTurnsOneOff() throws IOException {
        Function<String, FakeChart> all = image -> chart(
                deployment("a", image), deployment("b", image), deployment("queue", image), deployment("same", "v1"));
        cluster.upgrade(all.apply("v1")).succeeds();
        Path policy = Files.writeString(folder.resolve("policy.yaml"), "resources: [{name: queue, canary: 0}]");

        List<String> changes = cluster.upgrade(all.apply("v2"), CANARY, "--policy=" + policy)
                .succeeds()
                .changes();

        assertThat(changes.subList(0, 2)).containsExactlyInAnyOrder("write Pod/a-canary-2", "write Pod/b-canary-2");
        assertThat(changes).noneMatch(change -> change.matches(".*(queue|same)-canary.*"));
    }

    static Stream<Arguments> apart() {
        return Stream.of(
                Arguments.of(merged(V2, "spec: {strategy: {type: Recreate}}"), "its strategy is Recreate"),
                Arguments.of(merged(V2, "spec: {template: {spec: {hostNetwork: true}}}"), "a host port"),
                Arguments.of(mounting("data", V2), "PersistentVolumeClaim/data, which cannot be shared"));
    }

    @ParameterizedTest
    @MethodSource("apart")
    void whereTwoVersionsMustNotOverlapItIsSkippedWithTheReason(String next, String why) {
        cluster.upgrade(chart(deployment("web", "v1"), claim("data"))).succeeds();

        assertThat(cluster.upgrade(chart(next, claim("data")), CANARY)
                        .succeeds()
                        .says("Deployment/web gets no canary", why)
                        .written())
                .doesNotContain(POD);
    }

    static Stream<String> routersThatIgnoreTheGate() {
        return Stream.of(
                merged(FRONT, "spec: {publishNotReadyAddresses: true}"),
                annotated(FRONT, "cloud.google.com/neg-status", "x"));
    }

    @ParameterizedTest
    @MethodSource("routersThatIgnoreTheGate")
    void itStaysOutOfAServiceThatIgnoresTheGateAndIsStillChecked(String service) {
        cluster.upgrade(chart(deployment("web", "v1"), service)).succeeds();

        FakeRun run = cluster.upgrade(chart(deployment("web", "errors"), service), CANARY, "--check=service/web/")
                .fails()
                .says("lacks the label app", "answered 500");

        assertThat(Json.strings(created(run, POD), "/metadata/labels")).containsOnlyKeys("deploy/canary");
    }

    @Test
    void soDoesItForATargetGroupBindingOrWhereRbacHidesOne() {
        cluster.create(crd("TargetGroupBinding")
                .replace("example.com", "elbv2.k8s.aws")
                .replace("name: v1", "name: v1beta1"));
        cluster.upgrade(chart(deployment("web", "v1"), FRONT)).succeeds();
        assertThat(cluster.plan(chart(V2, FRONT), CANARY).succeeds().stdout())
                .contains("> " + POD + ": canary")
                .doesNotContain("lacks");

        cluster.create(object(
                "elbv2.k8s.aws/v1beta1",
                "TargetGroupBinding",
                "tg",
                "spec: {targetType: ip, serviceRef: {name: web}}"));
        assertThat(cluster.plan(chart(V2, FRONT), CANARY).stdout())
                .contains("lacks the label app, since TargetGroupBinding/tg");
        cluster.deny("list", "TargetGroupBinding");
        assertThat(cluster.plan(chart(V2, FRONT), CANARY).stdout()).contains("lacks the label app, since RBAC hides");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            multicluster.x-k8s.io/v1alpha1          | ServiceExport     | web   | true  | {}
            multicluster.x-k8s.io/v1alpha1          | ServiceExport     | other | false | {}
            application-networking.k8s.aws/v1alpha1 | TargetGroupPolicy | any   | true  | {}
            appmesh.k8s.aws/v1beta2 | VirtualNode | a | true  | {podSelector: {matchLabels: {app: web}}, serviceDiscovery: {awsCloudMap: {serviceName: web}}}
            appmesh.k8s.aws/v1beta2 | VirtualNode | a | false | {podSelector: {matchLabels: {app: db}}, serviceDiscovery: {awsCloudMap: {serviceName: db}}}
            appmesh.k8s.aws/v1beta2 | VirtualNode | a | false | {podSelector: {matchLabels: {app: web}}, serviceDiscovery: {dns: {hostname: web}}}
            """)
    void soDoesItForLatticeAndCloudMap(String api, String kind, String name, boolean lacksLabel, String spec) {
        cluster.create(crd(kind)
                .replace("example.com", api.replaceFirst("/.*", ""))
                .replace("name: v1", "name: " + api.replaceFirst(".*/", "")));
        cluster.create(object(api, kind, name, "spec: " + spec));
        cluster.upgrade(chart(deployment("web", "v1"), FRONT)).succeeds();

        FakeRun run = cluster.upgrade(chart(V2, FRONT), CANARY).succeeds();

        assertThat(created(run, POD).at("/metadata/labels").has("app")).isEqualTo(!lacksLabel);
    }

    @Test
    void ifANetworkPolicyNeedsThatLabelThereIsNoCanary() {
        String service = merged(FRONT, "spec: {publishNotReadyAddresses: true}");
        cluster.create(
                object(
                        "networking.k8s.io/v1",
                        "NetworkPolicy",
                        "db",
                        "spec: {podSelector: {matchLabels: {app: db}}, ingress: [{from: [{podSelector: {matchLabels: {app: web}}}]}]}"));
        cluster.upgrade(chart(deployment("web", "v1"), service)).succeeds();

        cluster.upgrade(chart(V2, service), CANARY)
                .succeeds()
                .says("gets no canary", "NetworkPolicy/db needs the label app");
    }

    @ParameterizedTest
    @CsvSource({"cpu, false", "memory, true"})
    void anAutoscalerThatWouldCountItDoesNotSelectIt(String resource, boolean lacksLabel) {
        String autoscaler = object(
                "autoscaling/v2",
                "HorizontalPodAutoscaler",
                "web",
                "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3, metrics: [{type: Resource, resource: {name: "
                        + resource + "}}]}");
        cluster.upgrade(chart(deployment("web", "v1"), autoscaler)).succeeds();

        assertThat(cluster.plan(chart(V2, autoscaler), CANARY)
                        .succeeds()
                        .stdout()
                        .contains("lacks the label app"))
                .isEqualTo(lacksLabel);
    }

    private static RequestFault overQuota() {
        return RequestFault.status(403, "Forbidden", "pods \"x\" is forbidden: exceeded quota: q, requested: pods=1");
    }

    @ParameterizedTest
    @ValueSource(strings = {POD, "Secret/login-canary-2"})
    void aFullQuotaSkipsItAndFailsNoGoodRelease(String refused) {
        Function<String, FakeChart> version = word ->
                chart(reading("login", "password", deployment("web", word)), secret("login", "password-" + word));
        cluster.upgrade(version.apply("v1")).succeeds();
        cluster.always(writeOf(refused), overQuota());

        cluster.upgrade(version.apply("v2"), CANARY, "--timeout=2s")
                .succeeds()
                .says("Deployment/web gets no canary: a ResourceQuota has no room");

        assertThat(List.of(POD, "Secret/login-canary-2")).noneMatch(cluster::has);
    }

    @Test
    void underAQuotaTheRolloutWaitsUntilItHasGone() {
        cluster.create(object("v1", "ResourceQuota", "q", "spec: {hard: {pods: 2}}"));
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        cluster.once(
                writeOf(POD),
                RequestFault.followedBy(() -> cluster.edit(POD, "test", "metadata: {finalizers: [example.com/slow]}")));
        FakeRun run = cluster.startUpgrade(chart(V2), CANARY).awaitOutput("Waiting for the old " + POD);
        assertThat(run.written()).doesNotContain("Deployment/web");

        cluster.edit(POD, "test", "metadata: {finalizers: null}");

        assertThat(run.succeeds().written()).contains("Deployment/web");
    }

    @ParameterizedTest
    @CsvSource({"1, true", "900, false"})
    void fullNodesSkipItUnlessTheNewVersionRequestsOtherAmounts(int cpu, boolean skipped) {
        String spec =
                "spec: {template: {spec: {containers: [{name: app, image: %s, resources: {requests: {cpu: '%d'}}}]}}}";
        cluster.upgrade(chart(merged(V2, spec.formatted("v1", 1)))).succeeds();
        FakeRun run = cluster.upgrade(
                chart(merged(V2, spec.formatted("crowded", cpu))), CANARY, "--timeout=4s", "--wait=false");

        if (skipped) {
            run.succeeds().says("Deployment/web gets no canary: no node has room");
        } else {
            run.fails().says("the canary failed", "Insufficient cpu");
        }
    }

    @Test
    void withoutTheRightToCreatePodsItIsRefusedBeforeTheHooks() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        cluster.deny("create", "Pod");

        assertThat(cluster.upgrade(chart(V2, hook("pre-upgrade", job("migrate", "v1"))), CANARY)
                        .fails()
                        .says("--canary needs create")
                        .changes())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"upgrade r repo/chart", "rollback r", "uninstall r"})
    void theNextRunRemovesWhatAKilledOneLeft(String command) {
        Function<String, FakeChart> version = word ->
                chart(reading("login", "password", deployment("web", word)), secret("login", "password-" + word));
        cluster.upgrade(version.apply("v1")).succeeds();
        cluster.once(writeOf(POD), RequestFault.kill().afterTakingEffect());
        cluster.upgrade(version.apply("v2"), "--canary=1h");
        assertThat(cluster.has(POD)).isTrue();

        cluster.run(version.apply("v3"), command.split(" ")).succeeds();

        assertThat(List.of(POD, "Secret/login-canary-2")).noneMatch(cluster::has);
    }

    @Test
    void oneThatASuccessfulRunCouldNotDeleteGoesWithTheNextRunThatHasTheFlag() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        cluster.deny("delete", "Pod");
        cluster.upgrade(chart(V2), CANARY).succeeds().says("could not delete " + POD);
        cluster.clearFaults();

        cluster.upgrade(chart(V2), CANARY).succeeds();

        assertThat(cluster.has(POD)).isFalse();
    }

    @Test
    void aSignalRemovesItToo() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        FakeRun run = cluster.startUpgrade(chart(V2), "--canary=1h").awaitOutput("Observing " + POD);

        run.signal("SIGTERM");

        assertThat(run.fails().changes()).containsExactly("write " + POD, "delete " + POD);
    }
}
