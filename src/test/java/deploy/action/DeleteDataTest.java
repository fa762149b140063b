package deploy.action;

import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.kept;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.mounting;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.statefulSet;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.model.KubeObject;
import deploy.util.Lists;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What uninstall --delete-data takes besides the manifest. */
class DeleteDataTest {
    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private List<String> all(String kind) {
        return Lists.map(Lists.filter(cluster.all(kind), each -> !each.isTerminating()), KubeObject::name);
    }

    @Test
    void thePvcsOfEveryRevisionsStatefulSetsGoAndLookalikesStay() {
        cluster.upgrade(chart(statefulSet("old", "v1"))).succeeds();
        cluster.upgrade(chart(merged(statefulSet("db", "v1"), "spec: {replicas: 2}")))
                .succeeds();
        cluster.upgrade(chart(statefulSet("db", "v1"))).succeeds();
        List.of("data-db-backup", "data-db-7").forEach(name -> cluster.create(claim(name)));

        FakeRun dry = cluster.uninstall("--delete-data", "--dry-run").succeeds();
        assertThat(dry.changes()).isEmpty();
        assertThat(dry.stderr().lines().filter(line -> line.startsWith("Would delete Persistent")))
                .hasSize(3);
        cluster.uninstall("--delete-data", "--wait").succeeds();

        assertThat(all("PersistentVolumeClaim")).containsExactlyInAnyOrder("data-db-backup", "data-db-7");
    }

    @Test
    void aPvcStaysIfItOrItsStatefulSetIsKeptOrAnotherReleaseHasTheStatefulSet() {
        cluster.upgrade(chart(kept(statefulSet("kept", "v1")), statefulSet("moved", "v1"), statefulSet("db", "v1")))
                .succeeds();
        cluster.run(chart(statefulSet("moved", "v1")), "install", "other", "chart", "--take-ownership")
                .succeeds();
        cluster.edit(
                "PersistentVolumeClaim/data-db-0",
                "kubectl",
                "metadata: {annotations: {helm.sh/resource-policy: keep}}");

        assertThat(cluster.uninstall("--delete-data", "--dry-run").succeeds().stderr())
                .doesNotContain("Would delete Persistent");
        cluster.uninstall("--delete-data").succeeds();

        assertThat(all("PersistentVolumeClaim")).containsExactlyInAnyOrder("data-kept-0", "data-moved-0", "data-db-0");
    }

    @Test
    void aPvcThatAnotherWorkloadMountsOrAnOperatorOwnsStays() {
        cluster.upgrade(chart(
                        merged(statefulSet("db", "v1"), "spec: {replicas: 4}"),
                        mounting("data-db-0", deployment("own", "v1"))))
                .succeeds();
        cluster.run(chart(mounting("data-db-1", deployment("heir", "v1"))), "install", "other", "chart")
                .succeeds();
        cluster.create(object("v1", "Pod", "rescue", """
                spec: {containers: [{name: main, image: v1}], volumes: [{name: d, persistentVolumeClaim: {claimName: data-db-2}}]}"""));

        cluster.edit("StatefulSet/db", "kubectl", "spec: {replicas: 3}");
        cluster.create(configMap("holder", "1"));
        cluster.edit(
                "PersistentVolumeClaim/data-db-3",
                "operator",
                "metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: holder, uid: '%s'}]}"
                        .formatted(cluster.get("ConfigMap/holder").uid()));

        assertThat(cluster.uninstall("--delete-data", "--dry-run")
                        .succeeds()
                        .stderr()
                        .lines())
                .filteredOn(line -> line.startsWith("Would delete Persistent"))
                .containsExactly("Would delete PersistentVolumeClaim/data-db-0");
        cluster.uninstall("--delete-data").succeeds();

        assertThat(cluster.deleted())
                .filteredOn(each -> each.startsWith("Persistent"))
                .containsExactly("PersistentVolumeClaim/data-db-0");
    }

    @Test
    void hookObjectsGoAfterThePostDeleteHooksWithThoseThatTheseMake() {
        cluster.upgrade(chart(
                        hook("pre-install", configMap("seed", "1")),
                        hook(
                                "pre-install",
                                object("v1", "ConfigMap", "", "data: {}").replace("name: ", "generateName: made-"))))
                .succeeds();
        cluster.upgrade(chart(
                        hook("post-delete", job("farewell", "v1")),
                        hook("pre-upgrade", kept(configMap("marked", "1")))))
                .succeeds();

        cluster.uninstall("--delete-data", "--dry-run")
                .succeeds()
                .says("Would delete ConfigMap/seed", "Would delete Job/farewell");
        FakeRun run = cluster.uninstall("--delete-data").succeeds();

        assertThat(run.stderr()).containsSubsequence("Running post-delete hook", "Deleting", "ConfigMap/seed");
        assertThat(all("ConfigMap")).containsExactly("marked");
        assertThat(all("Job")).isEmpty();
    }

    @Test
    void aHookThatAnotherReleaseDeclaresAndAnObjectThatOnlyHasItsNameStay() {
        String shared = hook("pre-install", configMap("shared", "1"));
        cluster.create(configMap("mine", "1"));
        cluster.upgrade(chart(shared, hook("test", configMap("mine", "1")))).succeeds();
        cluster.run(chart(shared), "install", "other", "chart").succeeds();

        cluster.uninstall("--delete-data").succeeds();

        assertThat(all("ConfigMap")).containsExactlyInAnyOrder("shared", "mine");
    }

    @Test
    void theDataOfAReleaseThatWasUninstalledWithItsHistoryCanStillBeDeleted() {
        cluster.upgrade(chart(statefulSet("db", "v1"), hook("pre-install", configMap("seed", "1"))))
                .succeeds();
        cluster.uninstall("--keep-history").succeeds();
        assertThat(all("PersistentVolumeClaim")).hasSize(1);

        cluster.uninstall("--delete-data").succeeds();

        assertThat(Lists.concat(all("PersistentVolumeClaim"), all("ConfigMap"), cluster.history()))
                .isEmpty();
    }

    @Test
    void aRefusedDeletionKeepsTheRecordSoThatASecondTryFindsThePvc() {
        cluster.upgrade(chart(statefulSet("db", "v1"))).succeeds();
        cluster.deny("delete", "PersistentVolumeClaim");
        cluster.uninstall("--delete-data").fails().says("could not delete PersistentVolumeClaim/data-db-0");
        cluster.clearFaults();

        cluster.uninstall("--delete-data").succeeds();

        assertThat(all("PersistentVolumeClaim")).isEmpty();
    }
}
