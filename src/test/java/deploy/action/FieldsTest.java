package deploy.action;

import static deploy.fake.ApiCall.writeOf;
import static deploy.fake.ChartObjects.annotated;
import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The three-way decision, through whole commands. DecisionTest has its table. */
class FieldsTest {
    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @TempDir
    Path folder;

    @Test
    void anUnchangedObjectGetsNoWriteAndNoDryRun() {
        FakeChart chart = chart(
                deployment("web", "v1"),
                service("web", 80),
                secret("login", "sesame"),
                crd("Widget"),
                custom("Widget", "w"));
        cluster.upgrade(chart).succeeds();

        assertThat(cluster.upgrade(chart).succeeds().requests())
                .filteredOn(call -> !call.isRecord())
                .allMatch(call -> call.verb().matches("get|list|watch"));
    }

    @Test
    void aControllersKeyStaysInASelectorThatTheChartChanges() {
        cluster.upgrade(chart(service("web", 80))).succeeds();
        cluster.edit("Service/web", "rollouts-controller", "spec: {selector: {hash: stable}}");

        cluster.upgrade(chart(merged(service("web", 80), "spec: {selector: {tier: front}}")))
                .succeeds();

        assertThat(cluster.get("Service/web").at("/spec/selector").propertyNames())
                .containsExactlyInAnyOrder("app", "hash", "tier");
    }

    @Test
    void aFieldThatOnlyATrimmedFailedRevisionDeclaredIsRemoved() {
        cluster.upgrade(chart(configMap("a", "1"), deployment("web", "v1"))).succeeds();
        cluster.upgrade(
                        chart(merged(configMap("a", "1"), "data: {extra: x}"), deployment("web", "broken")),
                        "--history-max=2")
                .fails();
        cluster.upgrade(chart(configMap("a", "1"), hook("pre-upgrade", job("stop", "broken"))), "--history-max=2")
                .fails();

        cluster.upgrade(chart(configMap("a", "1")), "--history-max=2").succeeds();

        assertThat(cluster.get("ConfigMap/a").at("/data").propertyNames()).containsExactly("value");
    }

    @Test
    void anEditBetweenThePlanAndTheWriteIsNotLost() {
        cluster.upgrade(chart(service("web", 80))).succeeds();
        cluster.once(
                writeOf("Service/web"),
                RequestFault.precededBy(
                        () -> cluster.edit("Service/web", "mesh", "spec: {ports: [{port: 80}, {port: 15090}]}")));

        cluster.upgrade(chart(service("web", 81))).succeeds();

        assertThat(cluster.get("Service/web").items("/spec/ports"))
                .map(port -> port.path("port").asInt())
                .containsExactly(81, 15090);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kubectl-edit | {metadata: {labels: {team: null}}} | metadata.labels.team (changed or removed in the cluster)
            kubectl-edit | {spec: {minReadySeconds: null}}    | spec.minReadySeconds (changed or removed in the cluster)
            kubectl-edit | {spec: {template: {spec: {containers: [{name: main, image: v1}]}}}} | containers[main].readinessProbe (changed
            k9s          | {spec: {replicas: 5}}              | spec.replicas (set by k9s)
            """)
    void withoutForcedConflictsAnEditThatKubectlDoesNotOwnIsProtectedToo(String manager, String edit, String conflict) {
        String web = merged(
                deployment("web", "v1"), "{metadata: {labels: {team: a}}, spec: {replicas: 2, minReadySeconds: 1}}");
        cluster.upgrade(chart(web), "--wait=false").succeeds();
        cluster.edit("Deployment/web", manager, edit);

        FakeRun run = cluster.upgrade(chart(web), "--force-conflicts=false");

        assertThat(run.fails().says("Deployment/web: conflict", conflict).changes())
                .isEmpty();
        cluster.upgrade(chart(web), "--wait=false").succeeds().says("the chart overwrites", conflict);
    }

    @ParameterizedTest
    @CsvSource({"v1, 0", "broken, 1"})
    void withoutForcedConflictsWhatAHookRemovesIsPutBackByTheUpgradeOrItsUndo(String image, int exitCode) {
        String web = merged(deployment("web", "v1"), "metadata: {labels: {serving: 'true'}}");
        cluster.upgrade(chart(web)).succeeds();
        cluster.once(
                ApiCall.writeOf("Job/migrate"),
                RequestFault.precededBy(
                        () -> cluster.edit("Deployment/web", "kubectl-label", "metadata: {labels: {serving: null}}")));

        FakeRun run = cluster.upgrade(
                chart(web, hook("pre-upgrade", job("migrate", image))), "--force-conflicts=false", "--atomic");

        assertThat(run.exitCode()).isEqualTo(exitCode);
        assertThat(cluster.get("Deployment/web").label("serving")).isEqualTo("true");
    }

    @Test
    void withoutForcedConflictsAnObjectIsNotRecreatedOverAnEdit() {
        String frozen = configMap("a", "1") + "immutable: true";
        cluster.upgrade(chart(frozen)).succeeds();
        cluster.edit("ConfigMap/a", "kubectl-label", "metadata: {labels: {audited: 'true'}}");

        cluster.upgrade(chart(frozen.replace("'1'", "'2'")), "--recreate-on-immutable", "--force-conflicts=false")
                .fails()
                .says("metadata.labels.audited (set by kubectl-label)");
    }

    @Test
    void withoutForcedConflictsAPersonsEditStopsTheUpgradeAndAControllersDoesNot() {
        cluster.upgrade(chart(configMap("a", "1"), configMap("b", "1"))).succeeds();
        cluster.edit("ConfigMap/b", "operator", "data: {value: tuned}");
        cluster.upgrade(chart(configMap("a", "1"), configMap("b", "1")), "--force-conflicts=false")
                .succeeds();
        cluster.edit("ConfigMap/a", "kubectl-edit", "data: {value: hotfix}");

        FakeRun run = cluster.upgrade(chart(configMap("a", "1"), configMap("b", "2")), "--force-conflicts=false");

        assertThat(run.fails()
                        .says("ConfigMap/a: conflict", "data.value (set by kubectl-edit)")
                        .changes())
                .isEmpty();
    }

    @Test
    void aRollbackKnowsTheIgnoredFieldsOfTheRevisionThatItRestores() throws IOException {
        String policy = "--policy="
                + Files.writeString(
                        folder.resolve("policy.yaml"),
                        "resources: [{kind: Secret, ignoreFields: [stringData.password]}]");
        cluster.upgrade(chart(secret("login", "first"), configMap("a", "1")), policy)
                .succeeds();
        cluster.edit("Secret/login", "kubectl-edit", "stringData: {password: rotated}");

        assertThat(cluster.upgrade(chart(secret("login", "second"), configMap("a", "2")), policy)
                        .succeeds()
                        .written())
                .containsExactly("ConfigMap/a");
        assertThat(cluster.rollback("1").succeeds().written()).containsExactly("ConfigMap/a");
    }

    @Test
    void forceKeepsTheHashThatArgoRolloutsPutsInASelector() {
        cluster.upgrade(chart(service("web", 80))).succeeds();
        cluster.edit("Service/web", "rollouts-controller", "spec: {selector: {rollouts-pod-template-hash: abc}}");

        cluster.upgrade(chart(service("web", 81)), "--force").succeeds();

        assertThat(cluster.get("Service/web").text("/spec/selector/rollouts-pod-template-hash"))
                .isEqualTo("abc");
    }

    @Test
    void anUpgradeNamesWhatAPersonAddedAndLeavesIt() {
        cluster.upgrade(chart(service("web", 80))).succeeds();
        cluster.edit("Service/web", "kubectl-edit", "metadata: {labels: {debug: 'on'}}");

        cluster.upgrade(chart(service("web", 80)))
                .succeeds()
                .says("Service/web keeps what the chart does not declare: metadata.labels.debug (set by kubectl-edit)");
    }

    @Test
    void aDeploymentThatARolloutHasTakenOverKeepsItsReplicaCount() {
        String web = merged(deployment("web", "v1"), "spec: {replicas: 2}");
        String rollout = object(
                "argoproj.io/v1alpha1",
                "Rollout",
                "web",
                "spec: {workloadRef: {kind: Deployment, name: web, scaleDown: onsuccess}}");
        String rollouts = crd("Rollout").replace("example.com", "argoproj.io").replace("name: v1", "name: v1alpha1");
        cluster.upgrade(chart(rollouts, web, rollout), "--wait=false").succeeds();
        cluster.edit("Deployment/web", "rollouts-controller", "spec: {replicas: 0}");

        assertThat(cluster.upgrade(chart(rollouts, web, rollout), "--wait=false")
                        .succeeds()
                        .changes())
                .isEmpty();
        assertThat(cluster.upgrade(chart(rollouts, web), "--wait=false", "--timeout=1s")
                        .succeeds()
                        .written())
                .containsExactly("Rollout/web", "Deployment/web");
    }

    @Test
    void forceLeavesAClaimItsVolume() {
        cluster.upgrade(chart(claim("data"))).succeeds();
        String volume = cluster.get("PersistentVolumeClaim/data").text("/spec/volumeName");

        cluster.upgrade(chart(annotated(claim("data"), "note", "x")), "--force").succeeds();

        assertThat(cluster.get("PersistentVolumeClaim/data").text("/spec/volumeName"))
                .isEqualTo(volume)
                .isNotEmpty();
    }
}
