package deploy.action;

import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.PodOutcome;
import deploy.fake.RequestFault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A Service that would lose its endpoints, and the healthy releases that look like it. */
class ServiceChecksTest {
    private static final String WEB = web("blue", "http");
    private static final String FRONT = front("app: web, tier: blue", "http");
    private static final String TYPO = front("app: wbe", "http");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private static String web(String tier, String port) {
        return merged(deployment("web", "v1"), """
                spec:
                  template:
                    metadata: {labels: {tier: %s}}
                    spec: {containers: [{name: main, image: v1, ports: [{name: %s, containerPort: 80}]}]}
                """.formatted(tier, port));
    }

    private static String front(String selector, String target) {
        return object(
                "v1",
                "Service",
                "front",
                "spec: {selector: {%s}, ports: [{port: 80, targetPort: %s}]}".formatted(selector, target));
    }

    @BeforeEach
    void install() {
        cluster.upgrade(chart(WEB, FRONT)).succeeds();
    }

    private void answerAccessReviews(boolean allowed) {
        cluster.always(
                call -> call.toString().contains("accessreviews"),
                RequestFault.answer("{\"metadata\": {}, \"status\": {\"allowed\": %s}}".formatted(allowed)));
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                arguments("no pod would match its selector app=wbe", chart(WEB, TYPO)),
                arguments("no pod would match its selector ap=web", chart(WEB, front("ap: web", "http"))),
                arguments("tier=blue", chart(web("green", "http"), FRONT)),
                arguments("a port named htpp", chart(WEB, front("app: web", "htpp"))),
                arguments("a port named http", chart(web("blue", "www"), FRONT)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void aCertainLossIsRefusedWithNothingChanged(String why, FakeChart next) {
        answerAccessReviews(false);
        cluster.plan(next).fails().says(why);

        FakeRun run = cluster.upgrade(next)
                .fails()
                .says("Service/front: it would lose all its endpoints while Deployment/web stays", why);

        assertThat(run.changes()).isEmpty();
        run.says("add --skip Service/front");
        cluster.upgrade(next, "--skip", "Service/front").succeeds();
    }

    @Test
    void aHeadlessServiceKeepsItsAddressesWithoutItsPort() {
        String peers = merged(FRONT, "{metadata: {name: peers}, spec: {clusterIP: None}}");
        cluster.upgrade(chart(WEB, peers)).succeeds();

        cluster.plan(chart(web("green", "http"), peers)).fails().says("tier=blue");
        cluster.upgrade(chart(web("blue", "www"), peers)).succeeds().says("one of its ports would have no endpoints");
    }

    @Test
    void aSidecarThatIsSwitchedOffMayLeaveItsServiceBehind() {
        String exporter = """
                spec:
                  template:
                    spec:
                      containers:
                        - {name: main, image: v1, ports: [{name: http, containerPort: 80}]}
                        - {name: exporter, image: v1, ports: [{name: metrics, containerPort: 9100}]}
                """;
        cluster.upgrade(chart(merged(WEB, exporter), front("app: web", "metrics")))
                .succeeds();

        cluster.upgrade(chart(WEB, front("app: web", "metrics"))).succeeds().says("it would lose all its endpoints");
    }

    @Test
    void aServiceMayHandItsPodsToAnother() {
        String live = merged(FRONT, "metadata: {name: live}");
        cluster.upgrade(chart(WEB, FRONT, live.replace("blue", "green"))).succeeds();

        cluster.upgrade(chart(WEB, FRONT.replace("blue", "green"), live))
                .succeeds()
                .says("Service/front: it would lose");
    }

    @Test
    void podsMayLeaveOneOfTwoServicesAsAPromotedCanaryDoes() {
        String all = merged(front("app: web", "http"), "metadata: {name: all}");
        cluster.upgrade(chart(WEB, FRONT, all)).succeeds();

        cluster.plan(chart(WEB, TYPO, all)).fails();
        cluster.upgrade(chart(web("green", "http"), FRONT, all)).succeeds().says("Service/front: it would lose");
    }

    @Test
    void pointingAtAnotherReleasesDaemonSetWithoutPodsIsFine() {
        cluster.create(merged(deployment("edge", "v1"), "kind: DaemonSet"));

        assertThat(cluster.upgrade(chart(WEB, front("app: edge", "80")))
                        .succeeds()
                        .stderr())
                .doesNotContain("endpoints");
    }

    @Test
    void podsMayLabelThemselvesThroughARoleFromOutsideTheRelease() {
        answerAccessReviews(true);

        cluster.upgrade(chart(WEB, front("app: web, role: leader", "http")))
                .succeeds()
                .says("it would lose all");
    }

    @Test
    void withoutATrialPodAWebhookMayAddAPortThatNoTemplateHad() {
        FakeChart next = chart(web("blue", "www"), front("app: web", "proxy"));
        cluster.plan(next).fails();
        cluster.deny("create", "Pod");

        cluster.plan(chart(web("blue", "www"), FRONT)).fails();
        cluster.upgrade(next).succeeds().says("it would lose all its endpoints");
    }

    @Test
    void aSelectorCountsAsAdmissionLeavesIt() {
        cluster.always(
                call -> call.isDryRun() && call.kind().equals("Service"),
                RequestFault.answer(cluster.get("Service/front").json().toString()));

        cluster.plan(chart(WEB, TYPO)).succeeds();
    }

    static Stream<Arguments> healthy() {
        String sidecar = """
                spec:
                  template:
                    spec:
                      initContainers:
                        - {name: proxy, image: v1, restartPolicy: Always, ports: [{name: tls, containerPort: 443}]}
                """;
        return Stream.of(
                arguments("labels move too", chart(web("green", "www"), front("app: web, tier: green", "www"))),
                arguments("zero replicas", chart(merged(WEB, "spec: {replicas: 0}"), TYPO)),
                arguments("the workload goes", chart(TYPO)),
                arguments("a new workload", chart(WEB, deployment("green", "v1"), front("app: green", "80"))),
                arguments("a sidecar's port", chart(merged(WEB, sidecar), front("app: web", "tls"))),
                arguments("no selector", chart(WEB, merged(FRONT, "spec: {selector: null}"))),
                arguments("an alias", chart(WEB, merged(TYPO, "spec: {type: ExternalName, externalName: a.test}"))),
                arguments("a new Service", chart(WEB, FRONT, merged(TYPO, "metadata: {name: back}"))),
                arguments("one pod by name", chart(WEB, front("statefulset.kubernetes.io/pod-name: web-2", "80"))),
                arguments("old pods stay", chart(merged(web("green", "http"), "spec: {paused: true}"), FRONT)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("healthy")
    void aHealthyChangePassesWithoutAWord(String name, FakeChart next) {
        assertThat(cluster.upgrade(next, "--wait=false").succeeds().stderr()).doesNotContain("endpoints");
    }

    static Stream<Arguments> doubts() {
        String injected = merged(WEB, "spec: {template: {metadata: {annotations: {mesh.io/inject: 'true'}}}}");
        String role = object(
                "rbac.authorization.k8s.io/v1",
                "Role",
                "elect",
                "rules: [{apiGroups: [''], resources: [pods], verbs: [patch]}]");
        return Stream.of(
                arguments("an operator", chart(WEB, TYPO, crd("Widget"), custom("Widget", "w"))),
                arguments(
                        "a hook that deploys",
                        chart(WEB, TYPO, role.replace("patch", "create"), hook("post-upgrade", job("start", "v1")))),
                arguments("an injected port", chart(injected, front("app: web", "proxy"))),
                arguments("pods that label themselves", chart(WEB, role, front("app: web, role: leader", "http"))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("doubts")
    void aLossThatSomethingMayMendOnlyWarns(String name, FakeChart next) {
        cluster.upgrade(next).succeeds().says("Service/front: it would lose all its endpoints");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void pointingAtAnotherReleasesWorkloadIsFine(int replicas) {
        cluster.create(merged(deployment("green", "v1"), "spec: {replicas: %d}".formatted(replicas)));

        FakeRun run = cluster.upgrade(chart(WEB, front("app: green", "80"))).succeeds();

        assertThat(run.stderr()).doesNotContain("endpoints");
    }

    @Test
    void whatWasAddedToTheRunningPodsIsExpectedOfTheNextOnes() {
        cluster.edit("Pod/" + cluster.all("Pod").get(0).name(), "injector", """
                metadata: {labels: {mesh: joined}}
                spec: {initContainers: [{name: proxy, image: v1, ports: [{name: proxy, containerPort: 81}]}]}
                """);

        FakeRun run = cluster.upgrade(chart(web("green", "http"), front("tier: green, mesh: joined", "proxy")));

        assertThat(run.succeeds().stderr()).doesNotContain("endpoints");
    }

    @Test
    void whatAWebhookAddsToTheTrialPodCounts() {
        cluster.always(call -> call.isDryRun() && call.kind().equals("Pod"), RequestFault.answer("""
                {"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": "apps", "labels": {"mesh": "joined"}}}
                """));

        cluster.upgrade(chart(web("blue", "www"), front("mesh: joined", "80"))).succeeds();
    }

    @Test
    void aRolloutsHashInTheSelectorIsNoLoss() {
        cluster.edit("Pod/" + cluster.all("Pod").get(0).name(), "rollouts", """
                metadata: {labels: {rollouts-pod-template-hash: abc}}
                """);
        cluster.edit("Service/front", "rollouts", "spec: {selector: {rollouts-pod-template-hash: abc}}");

        cluster.plan(chart(WEB, TYPO)).fails();
        cluster.upgrade(chart(web("green", "http"), front("app: web, tier: green", "http")))
                .succeeds();
    }

    @Test
    void aRolloutMayLabelItsStablePods() {
        cluster.create(crd("Rollout").replace("example.com", "argoproj.io"));
        String rollout = merged(WEB, "{apiVersion: argoproj.io/v1, kind: Rollout, metadata: {name: shop}}");
        cluster.upgrade(chart(rollout, FRONT), "--wait=false").succeeds();
        cluster.create(object(
                "v1", "Pod", "shop-abc-1", "spec: {containers: [{name: main, image: v1, ports: [{name: http}]}]}"));
        cluster.edit("Pod/shop-abc-1", "rollouts", """
                metadata:
                  labels: {app: web, tier: blue, rollouts-pod-template-hash: abc}
                  ownerReferences: [{kind: ReplicaSet, name: shop-abc, uid: %s}]
                """.formatted(
                        cluster.get("Rollout/shop").uid()));
        String labelling = merged(rollout, "spec: {strategy: {canary: {stableMetadata: {labels: {role: stable}}}}}");
        String stable = front("app: web, role: stable", "http");

        answerAccessReviews(false);
        cluster.plan(chart(rollout, stable)).fails().says("while Rollout/shop stays");
        cluster.plan(chart(labelling, stable)).succeeds();
    }

    @Test
    void aServiceWithoutEndpointsHasNoneToLose() {
        cluster.setOutcome("v1", PodOutcome.SLOW);

        cluster.upgrade(chart(WEB, TYPO), "--wait=false").succeeds();
    }

    @Test
    void losingOneOfSeveralPortsWarns() {
        String both = merged(FRONT, "spec: {ports: [{name: a, port: 80, targetPort: http}, {name: b, port: 81}]}");
        cluster.upgrade(chart(WEB, both)).succeeds();

        cluster.upgrade(chart(web("blue", "www"), both)).succeeds().says("one of its ports would have no endpoints");
    }

    @Test
    void anotherReleasesServiceIsWarnedOf() {
        cluster.create(merged(FRONT, "metadata: {name: theirs}"));

        cluster.upgrade(chart(web("green", "http"))).succeeds().says("Service/theirs: it would lose all its endpoints");
    }

    @Test
    void theRefusalComesBeforeAHookThatCannotCureIt() {
        answerAccessReviews(false);

        FakeRun run = cluster.upgrade(chart(WEB, TYPO, hook("pre-upgrade", job("migrate", "v1"))));

        assertThat(run.fails().changes()).isEmpty();
    }

    @Test
    void aHookThatMayCureItRunsAndTheCheckIsRepeated() {
        FakeRun run = cluster.upgrade(chart(WEB, TYPO, hook("pre-upgrade", job("migrate", "v1"))));

        assertThat(run.fails().says("app=wbe").written()).containsExactly("Job/migrate");
    }

    @Test
    void withoutTheRightToListPodsThereIsNoCheck() {
        cluster.deny("list", "Pod");

        cluster.upgrade(chart(WEB, TYPO), "--wait=false").succeeds();
    }

    @ParameterizedTest
    @ValueSource(strings = {"front", "web"})
    void skipTurnsItOffAndNoRollbackIsChecked(String name, @TempDir Path folder) throws IOException {
        Path policy = Files.writeString(folder.resolve("p"), "resources: [{name: %s, skip: true}]".formatted(name));
        cluster.upgrade(chart(WEB, TYPO), "--policy=" + policy).succeeds();
        cluster.upgrade(chart(WEB, FRONT)).succeeds();

        cluster.rollback("2").succeeds();

        assertThat(cluster.get("Service/front").text("/spec/selector/app")).isEqualTo("wbe");
    }

    @Test
    void aChangeOfImageListsNoPod() {
        FakeRun run = cluster.plan(chart(WEB.replace("\"image\" : \"v1\"", "\"image\" : \"v2\""), FRONT));

        assertThat(run.succeeds().stdout()).contains("v2");
        assertThat(run.requests())
                .noneMatch(call -> call.verb().equals("list") && call.kind().matches("Pod|Service"));
    }
}
