package deploy.action;

import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.statefulSet;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.PodOutcome;
import deploy.model.KubeObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The warnings of a targetPort, a class and a degraded StatefulSet, and the healthy upgrades that get none. */
class OutageWarningsTest {
    private static final String WEB = deployment("web", "v1");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private void warns(FakeChart next, String warning) {
        assertThat(cluster.plan(next).succeeds().stderr()).contains(warning);
        assertThat(cluster.upgrade(next, "--wait=false").succeeds().stderr()).containsOnlyOnce(warning);
    }

    private void isSilentAndListsNothing(FakeChart next) {
        FakeRun run = cluster.plan(next).succeeds();
        assertThat(run.stderr()).doesNotContainIgnoringCase("warning");
        assertThat(run.requests())
                .noneMatch(call -> call.kind().endsWith("Class")
                        && !call.isDryRun()
                        && call.name().equals("old"));
        assertThat(run.requests())
                .noneMatch(call -> call.verb().equals("list") && call.kind().matches("Pod|ControllerRevision"));
    }

    private static String front(String ports) {
        return object("v1", "Service", "front", "spec: {selector: {app: web}, ports: [%s]}".formatted(ports));
    }

    private static String web(String container) {
        return merged(WEB, "spec: {template: {spec: {containers: [{name: main, %s}]}}}".formatted(container));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"{port: 80, targetPort: 8080}", "{port: 8080}"})
    void aTargetPortThatNoPodHasIsWarnedOf(String ports) {
        cluster.upgrade(chart(WEB, front("{port: 80}"))).succeeds();

        warns(chart(deployment("web", "v2"), front(ports)), "Service/front: its targetPort moves from 80 to 8080");
    }

    @Test
    void aTargetPortMayMoveWithThePodsOrBeAdded() {
        cluster.upgrade(chart(WEB, front("{name: a, port: 80}"))).succeeds();
        String moved = front("{name: a, port: 80, targetPort: 8080}");

        isSilentAndListsNothing(chart(web("image: v1, ports: [{containerPort: 8080}]"), moved));
        isSilentAndListsNothing(chart(web("image: v1, livenessProbe: {httpGet: {port: 8080}}"), moved));
        isSilentAndListsNothing(chart(WEB, front("{name: a, port: 80}, {name: b, port: 9090}")));
        isSilentAndListsNothing(chart(WEB, front("{name: a, port: 81, targetPort: 80}")));
    }

    @Test
    void anInjectedSidecarsPortCounts() {
        cluster.upgrade(chart(WEB, front("{port: 80}"))).succeeds();
        cluster.edit(
                "Pod/" + cluster.all("Pod").get(0).name(),
                "injector",
                "spec: {initContainers: [{name: proxy, image: v1, ports: [{containerPort: 4180}]}]}");

        assertThat(cluster.upgrade(chart(WEB, front("{port: 80, targetPort: 4180}")), "--wait=false")
                        .succeeds()
                        .stderr())
                .doesNotContain("targetPort");
    }

    @Test
    void anUndeclaredPortIsTakenToMoveOnlyIfThePodsChange() {
        cluster.upgrade(chart(web("image: v1"), front("{port: 80}"))).succeeds();

        assertThat(cluster.plan(chart(web("image: v2"), front("{port: 8080}")))
                        .succeeds()
                        .stderr())
                .doesNotContain("targetPort");
        warns(chart(web("image: v1"), front("{port: 8080}")), "moves from 80 to 8080");
    }

    @ParameterizedTest
    @CsvSource({
        "networking.k8s.io/v1, Ingress, ingressClassName",
        "gateway.networking.k8s.io/v1, Gateway, gatewayClassName"
    })
    void aMoveToAMissingClassIsWarnedOf(String api, String kind, String field) {
        cluster.create(crd("Gateway")
                .replace("example.com", "gateway.networking.k8s.io")
                .replace("gatewaies", "gateways"));
        cluster.create(crd("GatewayClass")
                .replace("example.com", "gateway.networking.k8s.io")
                .replace("Namespaced", "Cluster"));
        cluster.create(object(api, kind + "Class", "installed", ""));
        String door = object(api, kind, "door", "spec: {%s: %%s}".formatted(field));
        cluster.upgrade(chart(door.formatted("old")), "--wait=false").succeeds();

        isSilentAndListsNothing(chart(door.formatted("old"), WEB));
        isSilentAndListsNothing(chart(door.formatted("installed")));
        isSilentAndListsNothing(chart(door.formatted("own"), object(api, kind + "Class", "own", "")));
        warns(chart(door.formatted("typo")), kind + "/door: it moves to " + kind + "Class/typo, which does not exist");
    }

    private static String members(String image, String spec) {
        return merged(merged(statefulSet("db", image), "spec: {replicas: 3}"), "spec: {%s}".formatted(spec));
    }

    private void breakMember(String pod) {
        cluster.edit("Pod/" + pod, "test", "spec: {containers: [{name: main, image: corrupt}]}");
        cluster.setOutcome("corrupt", PodOutcome.SLOW);
    }

    @Test
    void aRollWithAMemberDownIsWarnedOf() {
        cluster.upgrade(chart(members("v1", ""))).succeeds();
        isSilentAndListsNothing(chart(members("v2", "")));
        breakMember("db-0");

        isSilentAndListsNothing(chart(members("v1", "minReadySeconds: 1")));
        isSilentAndListsNothing(chart(members("v2", "updateStrategy: {type: OnDelete}")));
        warns(chart(members("v2", "")), "StatefulSet/db: it is rolled while db-0 is down (2/3 ready)");
    }

    @Test
    void aMemberThatIsScaledAwayIsNotMissed() {
        cluster.upgrade(chart(members("v1", ""))).succeeds();
        breakMember("db-2");

        assertThat(cluster.plan(chart(members("v2", "replicas: 2"))).succeeds().stderr())
                .doesNotContain("is down");
    }

    @Test
    void aRollbackIsWarnedOfOnlyIfItReplacesAReadyPod() {
        cluster.upgrade(chart(members("v1", ""))).succeeds();
        cluster.upgrade(chart(members("v2", ""))).succeeds();
        KubeObject good = cluster.get("StatefulSet/db");
        cluster.create(merged(
                object("apps/v1", "ControllerRevision", good.text("/status/updateRevision"), ""),
                "{metadata: {labels: {app: db}}, data: {spec: {template: %s}}}".formatted(good.at("/spec/template"))));
        cluster.upgrade(chart(members("slow", "")), "--wait=false").succeeds();

        assertThat(cluster.rollback("2", "--dry-run").succeeds().stderr()).doesNotContain("is down");
        cluster.rollback("1", "--wait=false").succeeds().says("it is rolled while db-2 is down");
    }
}
