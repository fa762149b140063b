package deploy.action;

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
import static deploy.fake.ChartObjects.mounting;
import static deploy.fake.ChartObjects.namespace;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.statefulSet;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The table of docs/reference/pruning.md, through whole commands. */
class DeletionGuardTest {
    private static final String WEB = deployment("web", "v1");
    private static final String DB = reading("login", "password", mounting("data", deployment("db", "v1")));
    private static final String CLAIM = "PersistentVolumeClaim/data";

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @TempDir
    Path folder;

    @Test
    void aBoundClaimIsKeptWithItsPasswordAndNamedOnceUntilDeleteDataIsGiven() throws IOException {
        cluster.upgrade(chart(WEB, DB, claim("data"), secret("login", "sesame")))
                .succeeds();
        Path report = folder.resolve("report.json");

        assertThat(cluster.plan(chart(WEB)).stdout())
                .contains("= " + CLAIM + ": kept", "= Secret/login: kept", "- Deployment/db: delete");
        cluster.upgrade(chart(WEB), "--report=" + report)
                .succeeds()
                .says("Warning: keeping " + CLAIM, "--delete-data", "keeping Secret/login");
        assertThat(Json.parse(Files.readString(report)).path("deleted").findValuesAsString("name"))
                .containsExactly("db");
        assertThat(Json.parse(Files.readString(report)).path("kept").findValuesAsString("name"))
                .containsExactlyInAnyOrder("data", "login");

        assertThat(cluster.upgrade(chart(WEB), "--history-max=1").succeeds().stderr())
                .doesNotContain("Warning");
        cluster.plan(chart(WEB), "--detailed-exitcode").succeeds();
        assertThat(cluster.upgrade(chart(WEB), "--delete-data").succeeds().deleted())
                .containsExactly(CLAIM, "Secret/login");
    }

    @Test
    void thePolicyOpensTheGateForOneObject() throws IOException {
        cluster.upgrade(chart(WEB, claim("data"), claim("cache"))).succeeds();
        Path policy = Files.writeString(folder.resolve("policy.yaml"), "resources: [{name: cache, deleteData: true}]");

        FakeRun run = cluster.upgrade(chart(WEB), "--policy=" + policy).succeeds();

        assertThat(run.deleted()).containsExactly("PersistentVolumeClaim/cache");
        assertThat(run.stderr()).doesNotContain("matches no object");
    }

    @Test
    void whatIsStillUsedStaysEvenWithDeleteData() {
        cluster.upgrade(chart(DB, claim("data"), secret("login", "sesame"))).succeeds();

        assertThat(cluster.upgrade(chart(DB), "--delete-data")
                        .succeeds()
                        .says("Deployment/db still uses it")
                        .deleted())
                .isEmpty();
    }

    @Test
    void anOptionalReferenceKeepsNothing() {
        String web = merged(
                WEB, "spec: {template: {spec: {volumes: [{name: v, configMap: {name: override, optional: true}}]}}}");
        cluster.upgrade(chart(web, configMap("override", "1"))).succeeds();

        assertThat(cluster.upgrade(chart(web)).succeeds().deleted()).containsExactly("ConfigMap/override");
    }

    @Test
    void aRenamedSecretOfAClaimInUseIsPruned() {
        cluster.upgrade(chart(DB, claim("data"), secret("login", "sesame"))).succeeds();

        assertThat(cluster.upgrade(chart(DB.replace("login", "login-2"), claim("data"), secret("login-2", "sesame")))
                        .succeeds()
                        .deleted())
                .containsExactly("Secret/login");
    }

    @Test
    void oneKeyIsKeptForAsLongAsItsData() {
        String shared = merged(secret("login", "sesame"), "stringData: {token: abcd, other: efgh}");
        String reduced = object("v1", "Secret", "login", "stringData: {token: abcd}");
        cluster.upgrade(chart(shared, reading("login", "password", statefulSet("db", "v1"))))
                .succeeds();
        cluster.upgrade(chart(shared)).succeeds();

        cluster.upgrade(chart(reduced)).succeeds().says("its key password");
        cluster.upgrade(chart(reduced), "--force").succeeds();
        assertThat(cluster.get("Secret/login").at("/data").propertyNames())
                .containsExactlyInAnyOrder("token", "password");

        cluster.delete("PersistentVolumeClaim/data-db-0");
        cluster.upgrade(chart(reduced)).succeeds();
        assertThat(cluster.get("Secret/login").at("/data").propertyNames()).containsExactly("token");
    }

    @Test
    void aCustomResourceThatOwnsAClaimThroughAStatefulSetIsKeptWithItsCrd() {
        cluster.upgrade(chart(WEB, crd("Widget"), custom("Widget", "w"))).succeeds();
        cluster.create(merged(
                statefulSet("db", "v1"), """
                metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Widget, name: w, uid: '%s'}]}
                spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}
                """.formatted(cluster.get("Widget/w").uid())));

        assertThat(cluster.upgrade(chart(WEB))
                        .succeeds()
                        .says("the bound PersistentVolumeClaim/data-db-0")
                        .deleted())
                .isEmpty();
    }

    @Test
    void anUninstallKeepsWhatHoldsOthersObjectsAndListsWhatStays() {
        cluster.upgrade(chart(
                        crd("Widget"),
                        namespace("shared"),
                        namespace("own"),
                        inNamespace("own", configMap("a", "1")),
                        statefulSet("db", "v1"),
                        claim("data"),
                        hook("pre-install", configMap("setup", "1"))))
                .succeeds();
        cluster.create(custom("Widget", "theirs"));
        cluster.create(inNamespace("shared", configMap("theirs", "1")));
        String[] stays = {
            "CustomResourceDefinition/widgets.example.com: deleting it",
            "Namespace/shared: deleting it",
            "Keeping PersistentVolumeClaim/data-db-0",
            "Keeping ConfigMap/setup"
        };

        assertThat(cluster.uninstall("--dry-run")
                        .succeeds()
                        .says(stays)
                        .says("Would delete " + CLAIM)
                        .changes())
                .isEmpty();
        assertThat(cluster.uninstall().succeeds().says(stays).deleted())
                .containsExactlyInAnyOrder("StatefulSet/db", CLAIM, "ConfigMap/own/a", "Namespace/own");
    }

    @ParameterizedTest
    @CsvSource({
        "werf.io/resource-policy, keep",
        "werf.io/resource-policy, 'skip-update,skip-delete'",
        "werf.io/ownership, anyone"
    })
    void werfsMarksKeepAnObject(String key, String value) {
        cluster.upgrade(chart(WEB, annotated(configMap("old", "1"), key, value)))
                .succeeds();

        assertThat(cluster.upgrade(chart(WEB), "--delete-data").succeeds().deleted())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"Released, false", "Bound, false", "Available, true"})
    void aVolumeGoesOnlyIfItHasNeverBeenBound(String phase, boolean deleted) {
        cluster.upgrade(chart(WEB, object("v1", "PersistentVolume", "disk", "spec: {capacity: {storage: 1Gi}}")))
                .succeeds();
        cluster.edit("PersistentVolume/disk", "kube-controller-manager", "status: {phase: " + phase + "}");

        cluster.upgrade(chart(WEB)).succeeds();

        assertThat(cluster.has("PersistentVolume/disk")).isEqualTo(!deleted);
    }

    @Test
    void aHookThatHoldsDataIsUpdatedInPlace() {
        FakeChart chart = chart(WEB, hook("pre-install,pre-upgrade", claim("data")));
        cluster.upgrade(chart).succeeds();

        assertThat(cluster.upgrade(chart).succeeds().says("Keeping " + CLAIM).deleted())
                .isEmpty();
    }

    @Test
    void aRunningMigrationIsAwaitedForOneTimeoutAndThenReplaced() {
        cluster.upgrade(chart(WEB)).succeeds();
        IntFunction<FakeChart> chart = n -> chart(
                WEB,
                annotated(
                        hook("pre-upgrade", job("migrate", n == 1 ? "slow" : "v1")),
                        "helm.sh/hook-delete-policy",
                        "before-hook-creation,hook-failed"));

        assertThat(cluster.upgrade(chart.apply(1), "--timeout=300ms")
                        .fails()
                        .says("left running")
                        .deleted())
                .isEmpty();
        assertThat(cluster.upgrade(chart.apply(1), "--timeout=300ms")
                        .fails()
                        .says("Waiting for the hook Job/migrate", "is replaced")
                        .deleted())
                .containsExactly("Job/migrate");
        assertThat(cluster.upgrade(chart.apply(2), "--timeout=2s").succeeds().deleted())
                .containsExactly("Job/migrate");
    }

    @Test
    void aCancelledRunSaysWhichHookItLeavesRunning() {
        FakeRun run = cluster.startUpgrade(chart(hook("pre-install", job("migrate", "slow"))))
                .awaitOutput("Running pre-install hook")
                .await(() -> cluster.has("Job/migrate"));
        run.signal("SIGTERM");

        run.fails().says("the hook Job/migrate is left running");
    }

    @Test
    void recreatingIsNeitherAdvisedNorDoneWhereItWouldCostData() {
        cluster.upgrade(chart(claim("data"))).succeeds();
        FakeChart changed = chart(merged(claim("data"), "spec: {accessModes: [ReadWriteMany]}"));

        assertThat(cluster.upgrade(changed).fails().says("never recreated").stderr())
                .doesNotContain("--recreate-on-immutable");
        assertThat(cluster.upgrade(changed, "--recreate-on-immutable", "--delete-data")
                        .fails()
                        .deleted())
                .isEmpty();
    }

    @Test
    void aStatefulSetsDiskGrowsAroundItsPodAndARollbackLeavesItSo() {
        cluster.upgrade(chart(statefulSet("db", "v1"))).succeeds();
        String pod = cluster.get("Pod/db-0").uid();

        cluster.upgrade(chart(statefulSet("db", "v1").replace("1Gi", "2Gi"))).succeeds();
        assertThat(cluster.rollback().succeeds().says("stays 2Gi").changes()).isEmpty();

        assertThat(cluster.get("PersistentVolumeClaim/data-db-0").text("/spec/resources/requests/storage"))
                .isEqualTo("2Gi");
        assertThat(cluster.get("Pod/db-0").uid()).isEqualTo(pod);
    }

    @ParameterizedTest
    @CsvSource({"RollingUpdate, 0", "OnDelete, 1"})
    void aBrokenPodOfAStatefulSetIsDeletedButNeverUnderOnDelete(String strategy, int exitCode) {
        String update = "spec: {updateStrategy: {type: " + strategy + "}}";
        cluster.upgrade(chart(merged(statefulSet("db", "broken"), update))).fails();

        FakeRun run = cluster.upgrade(
                chart(merged(statefulSet("db", "v1"), update)), "--timeout=" + (exitCode == 0 ? "1m" : "1s"));

        assertThat(run.deleted()).hasSize(1 - exitCode);
    }
}
