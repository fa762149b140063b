package deploy.action;

import static deploy.fake.ApiCall.deleteOf;
import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.kept;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.namespace;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.ChartObjects.statefulSet;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import deploy.util.StopSignal;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UninstallTest {
    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @Test
    void objectsGoInHelmsOrderAndTheLatestRecordLast() {
        FakeChart chart = chart(deployment("web", "v1"), service("web", 80), configMap("a", "1"), claim("data"));
        cluster.upgrade(chart).succeeds();
        cluster.upgrade(chart).succeeds();

        FakeRun run = cluster.uninstall().succeeds();

        assertThat(run.deleted())
                .containsExactly("Service/web", "Deployment/web", "PersistentVolumeClaim/data", "ConfigMap/a");
        assertThat(run.requests()).filteredOn(ApiCall::isWrite).last().matches(deleteOf(FakeCluster.recordRef(2)));
        assertThat(cluster.history()).isEmpty();
    }

    @Test
    void whatIsKeptOrNotTheReleasesStays() {
        cluster.create(configMap("foreign", "1"));
        cluster.upgrade(chart(
                                statefulSet("db", "v1"),
                                kept(configMap("kept", "1")),
                                configMap("moved", "1"),
                                configMap("replaced", "1"))
                        .withCrds(crd("Widget")))
                .succeeds();
        cluster.run(chart(configMap("moved", "2")), "install", "other", "repo/chart", "--take-ownership")
                .succeeds();
        cluster.delete("ConfigMap/replaced");
        cluster.create(configMap("replaced", "theirs"));

        FakeRun run = cluster.uninstall().succeeds();

        assertThat(run.deleted()).containsExactly("StatefulSet/db");
        assertThat(run.stdout()).contains("[ConfigMap] kept");
        assertThat(cluster.has("PersistentVolumeClaim/data-db-0")).isTrue();
    }

    @Test
    void itCoversTheDeployedRevisionAndLaterFailedOnes() {
        cluster.upgrade(chart(configMap("first", "1"))).succeeds();
        cluster.upgrade(chart(configMap("second", "1"), deployment("web", "broken")))
                .fails();

        cluster.uninstall().succeeds();

        assertThat(cluster.objects()).isEmpty();
    }

    @Test
    void anObjectThatIsMarkedDuringASlowPlanIsKept() {
        cluster.upgrade(chart(configMap("a", "1"), namespace("other"))).succeeds();
        // The Namespace's content is listed after the release's objects have been read.
        cluster.once(
                call -> call.verb().equals("list") && call.url().contains("/namespaces/other/"),
                RequestFault.precededBy(() -> {
                    cluster.edit("ConfigMap/a", "kubectl", "metadata: {annotations: {helm.sh/resource-policy: keep}}");
                    new StopSignal().sleep(Duration.ofMillis(2100));
                }));

        assertThat(cluster.uninstall().succeeds().deleted()).containsExactly("Namespace/other");
    }

    @Test
    void namespacesGoThoughAKindCannotBeListedAcrossTheCluster() {
        cluster.upgrade(chart(namespace("a"), namespace("b"))).succeeds();
        cluster.always(
                call -> call.url().startsWith("/api/v1/configmaps?"),
                RequestFault.status(405, "MethodNotAllowed", "a namespace is required"));

        assertThat(cluster.uninstall().succeeds().deleted()).contains("Namespace/a", "Namespace/b");
    }

    @Test
    void keepHistoryAllowsARollback() {
        cluster.upgrade(chart(configMap("a", "1"))).succeeds();

        cluster.uninstall("--keep-history").succeeds();
        assertThat(cluster.objects()).isEmpty();
        assertThat(cluster.history()).containsExactly("1 uninstalled");

        cluster.rollback("1").succeeds();
        assertThat(cluster.objects()).containsExactly("ConfigMap/a");
    }

    @Test
    void cascadeOrphanLeavesThePods() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();

        cluster.uninstall("--cascade=orphan").succeeds();

        assertThat(cluster.objects()).isEmpty();
        assertThat(cluster.all("Pod")).hasSize(1);
    }

    @Test
    void waitOutlastsAFinalizer() {
        cluster.upgrade(chart(merged(configMap("a", "1"), "metadata: {finalizers: [example.com/hold]}")))
                .succeeds();

        FakeRun run = cluster.start(chart(), "uninstall", FakeCluster.RELEASE, "--wait")
                .awaitOutput("Waiting for");
        assertThat(cluster.history()).containsExactly("1 uninstalling");
        cluster.edit("ConfigMap/a", "operator", "metadata: {finalizers: null}");

        run.succeeds();
        assertThat(cluster.objects()).isEmpty();
    }

    @Test
    void aRefusedDeletionKeepsTheRecordForASecondTry() {
        cluster.upgrade(chart(configMap("a", "1"), configMap("b", "1"))).succeeds();
        cluster.once(deleteOf("ConfigMap/a"), RequestFault.refuse("not today"));

        assertThat(cluster.uninstall().fails().says("not today").deleted()).containsExactly("ConfigMap/b");

        assertThat(cluster.uninstall().succeeds().deleted()).containsExactly("ConfigMap/a");
        assertThat(cluster.history()).isEmpty();
    }

    @Test
    void aMissingReleaseFailsUnlessIgnored() {
        cluster.uninstall().fails().says("release: not found");
        cluster.uninstall("--ignore-not-found").succeeds();
    }
}
