package deploy.action;

import static deploy.fake.ApiCall.writeOf;
import static deploy.fake.ChartObjects.annotated;
import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.inNamespace;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.namespace;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.ChartObjects.statefulSet;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class InstallAndUpgradeTest {
    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @Test
    void installCreatesObjectsInHelmsOrderAndMarksThem() {
        FakeRun run = cluster.upgrade(
                        chart(deployment("web", "v1"), service("web", 80), configMap("a", "1"), secret("s", "hunter2")))
                .succeeds();

        assertThat(run.written()).containsExactly("Secret/s", "ConfigMap/a", "Service/web", "Deployment/web");
        assertThat(cluster.history()).containsExactly("1 deployed");
        KubeObject web = cluster.get("Deployment/web");
        assertThat(web.labels()).containsEntry("app.kubernetes.io/managed-by", "Helm");
        assertThat(web.annotations())
                .containsEntry("meta.helm.sh/release-name", FakeCluster.RELEASE)
                .containsEntry("meta.helm.sh/release-namespace", FakeCluster.NAMESPACE);
    }

    @Test
    void upgradeChangesObjectsInPlace() {
        cluster.upgrade(chart(deployment("web", "v1"), statefulSet("db", "v1"))).succeeds();

        FakeRun run = cluster.upgrade(chart(deployment("web", "v2"), statefulSet("db", "v2")))
                .succeeds();

        assertThat(run.deleted()).isEmpty();
        assertThat(cluster.all("Pod"))
                .extracting(pod -> pod.text("/spec/containers/0/image"))
                .containsExactly("v2", "v2");
        assertThat(cluster.history()).containsExactly("1 superseded", "2 deployed");
    }

    @Test
    void unchangedObjectsKeepTheirResourceVersion() {
        FakeChart chart = chart(deployment("web", "v1"), service("web", 80), secret("s", "hunter2"), claim("data"));
        cluster.upgrade(chart).succeeds();
        List<KubeObject> before = cluster.objects().stream().map(cluster::get).toList();

        cluster.upgrade(chart).succeeds();

        assertThat(cluster.objects().stream().map(cluster::get)).isEqualTo(before);
    }

    @Test
    void droppedFieldsGoAndUndeclaredOnesStay() {
        cluster.upgrade(chart(merged(configMap("a", "1"), "data: {dropped: x}")))
                .succeeds();
        cluster.edit("ConfigMap/a", "operator", "data: {added: z}");

        cluster.upgrade(chart(configMap("a", "2"))).succeeds();

        assertThat(Json.strings(cluster.get("ConfigMap/a").json(), "/data"))
                .isEqualTo(Map.of("value", "2", "added", "z"));
    }

    @Test
    void aManualEditIsOverwrittenWithAWarning() {
        cluster.upgrade(chart(configMap("a", "1"))).succeeds();
        cluster.edit("ConfigMap/a", "kubectl-edit", "data: {value: edited}");

        cluster.upgrade(chart(configMap("a", "1"))).succeeds().says("Warning", "kubectl-edit");

        assertThat(cluster.get("ConfigMap/a").text("/data/value")).isEqualTo("1");
    }

    @Test
    void anObjectDeletedByHandComesBack() {
        cluster.upgrade(chart(configMap("a", "1"))).succeeds();
        cluster.delete("ConfigMap/a");

        assertThat(cluster.upgrade(chart(configMap("a", "1"))).succeeds().written())
                .containsExactly("ConfigMap/a");
    }

    @Test
    void templatesSeeTheOperationAndTheRevision() {
        FakeChart chart = chart(release -> List.of(configMap("a", release.isInstall() + " " + release.revision())));

        cluster.upgrade(chart).succeeds();
        assertThat(cluster.get("ConfigMap/a").text("/data/value")).isEqualTo("true 1");
        cluster.upgrade(chart).succeeds();
        assertThat(cluster.get("ConfigMap/a").text("/data/value")).isEqualTo("false 2");
    }

    @Test
    void aForeignObjectStopsTheRunBeforeItsHooks() {
        cluster.create(configMap("theirs", "theirs"));

        FakeRun run = cluster.upgrade(
                chart(hook("pre-install", job("migrate", "v1")), configMap("a", "1"), configMap("theirs", "ours")));

        run.fails().says("ConfigMap/theirs", "invalid ownership metadata");
        assertThat(run.changes()).isEmpty();
        assertThat(cluster.history()).isEmpty();
    }

    @Test
    void anotherReleasesObjectIsForeign() {
        cluster.run(chart(configMap("a", "theirs")), "install", "other", "repo/chart")
                .succeeds();

        assertThat(cluster.upgrade(chart(configMap("a", "ours")))
                        .fails()
                        .says("invalid ownership metadata")
                        .changes())
                .isEmpty();
    }

    @Test
    void takeOwnershipAdoptsInPlace() {
        cluster.create(configMap("a", "theirs"));

        cluster.upgrade(chart(configMap("a", "ours")), "--take-ownership").succeeds();

        assertThat(cluster.deleted()).isEmpty();
        assertThat(cluster.get("ConfigMap/a").text("/data/value")).isEqualTo("ours");
        assertThat(cluster.get("ConfigMap/a").annotation("meta.helm.sh/release-name"))
                .isEqualTo(FakeCluster.RELEASE);
    }

    @Test
    void anObjectWithTheReleasesMarksIsAdopted() {
        cluster.create(merged(configMap("a", "theirs"), """
                metadata:
                  labels: {app.kubernetes.io/managed-by: Helm}
                  annotations: {meta.helm.sh/release-name: r, meta.helm.sh/release-namespace: apps}
                """));

        cluster.upgrade(chart(configMap("a", "ours"))).succeeds();

        assertThat(cluster.get("ConfigMap/a").text("/data/value")).isEqualTo("ours");
    }

    @Test
    void everyRefusalIsListedAndNothingIsApplied() {
        String frozen = "immutable: true";
        cluster.upgrade(chart(configMap("a", "1"), merged(configMap("frozen", "1"), frozen), configMap("old", "1")))
                .succeeds();

        FakeRun run = cluster.upgrade(
                chart(configMap("a", "2"), merged(configMap("frozen", "2"), frozen), service("web", 99999)));

        run.fails().says("field is immutable", "must be between 1 and 65535");
        assertThat(run.changes()).isEmpty();
    }

    @Test
    void recreateOnImmutableReplacesAnObject() {
        cluster.upgrade(chart(merged(configMap("a", "1"), "immutable: true"))).succeeds();

        FakeRun run = cluster.upgrade(chart(merged(configMap("a", "2"), "immutable: true")), "--recreate-on-immutable");

        assertThat(run.succeeds().changes()).containsExactly("delete ConfigMap/a", "write ConfigMap/a");
    }

    @Test
    void aServiceIsNotRecreatedWithAnAddressThatAnotherHoldsInClusterIpAlone() {
        cluster.create(merged(service("other", 80), "spec: {clusterIP: 10.96.9.9}"));
        cluster.upgrade(chart(service("web", 80))).succeeds();

        FakeRun run = cluster.upgrade(
                chart(merged(service("web", 80), "spec: {clusterIP: 10.96.9.9}")), "--recreate-on-immutable");

        assertThat(run.fails().says("already allocated to Service/other").changes())
                .isEmpty();
    }

    @Test
    void recreateOnImmutableSparesABoundClaim() {
        cluster.upgrade(chart(claim("data"))).succeeds();

        cluster.upgrade(chart(merged(claim("data"), "spec: {accessModes: [ReadWriteMany]}")), "--recreate-on-immutable")
                .fails();

        assertThat(cluster.deleted()).isEmpty();
    }

    @Test
    void crdsAndNamespacesGoInBeforeWhatNeedsThem() {
        FakeRun run = cluster.upgrade(chart(
                        custom("Widget", "w"),
                        custom("Gadget", "g"),
                        crd("Gadget"),
                        inNamespace("extra", configMap("a", "1")),
                        namespace("extra"))
                .withCrds(crd("Widget")));

        assertThat(run.succeeds().written())
                .containsSubsequence("CustomResourceDefinition/widgets.example.com", "Widget/w")
                .containsSubsequence("CustomResourceDefinition/gadgets.example.com", "Gadget/g")
                .containsSubsequence("Namespace/extra", "ConfigMap/extra/a");
    }

    @Test
    void anUnknownKindChangesNothing() {
        FakeRun run = cluster.upgrade(chart(configMap("a", "1"), custom("Widget", "w")));

        assertThat(run.fails().says("no matches for kind \"Widget\"").changes()).isEmpty();
    }

    @Test
    void aLaterWeightWaitsForAnEarlierOneToBeReady() {
        FakeRun run = cluster.upgrade(
                chart(configMap("late", "1"), annotated(deployment("db", "broken"), "werf.io/weight", "-1")));

        assertThat(run.fails().written()).containsExactly("Deployment/db");
    }

    @Test
    void aBrokenWorkloadFailsTheRevisionAndLeavesTheLastOneDeployed() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();

        cluster.upgrade(chart(deployment("web", "broken"))).fails().says("UPGRADE FAILED", "InvalidImageName");

        assertThat(cluster.history()).containsExactly("1 deployed", "2 failed");
    }

    @Test
    void aWriteWhoseAnswerIsLostIsRetried() {
        cluster.once(writeOf("ConfigMap/a"), RequestFault.cut().afterTakingEffect());
        cluster.once(writeOf(FakeCluster.recordRef(1)), RequestFault.cut().afterTakingEffect());

        cluster.upgrade(chart(configMap("a", "1"))).succeeds();

        assertThat(cluster.history()).containsExactly("1 deployed");
    }

    @Test
    void planAndDryRunWriteNothing() {
        cluster.upgrade(chart(configMap("a", "1"), configMap("old", "1"))).succeeds();
        FakeChart next = chart(configMap("a", "2"), hook("pre-upgrade", job("migrate", "v1")));

        for (FakeRun run : List.of(
                cluster.plan(next),
                cluster.upgrade(next, "--dry-run=server"),
                cluster.rollback("1", "--dry-run"),
                cluster.uninstall("--dry-run"))) {
            assertThat(run.succeeds().requests()).noneMatch(ApiCall::isWrite);
        }
    }
}
