package deploy.action;

import static deploy.fake.ApiCall.writeOf;
import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.inNamespace;
import static deploy.fake.ChartObjects.kept;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.namespace;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.statefulSet;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import deploy.util.Json;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What --atomic and --cleanup-on-fail delete, restore and keep. */
class UndoTest {
    private static final String WEB = deployment("web", "v1");
    private static final String BROKEN = deployment("web", "broken");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @Test
    void atomicRestoresTheLastGoodRevisionAndDeletesWhatTheRunCreated() {
        cluster.upgrade(chart(WEB, configMap("a", "1"), configMap("old", "1"), deployment("worker", "v1")))
                .succeeds();

        cluster.upgrade(chart(BROKEN, configMap("a", "2"), configMap("new", "1")), "--atomic")
                .fails()
                .says("has been rolled back");

        assertThat(cluster.objects())
                .containsExactlyInAnyOrder("Deployment/web", "Deployment/worker", "ConfigMap/a", "ConfigMap/old");
        assertThat(cluster.deleted()).doesNotContain("Deployment/web", "ConfigMap/a", "ConfigMap/old");
        assertThat(cluster.get("ConfigMap/a").text("/data/value")).isEqualTo("1");
        assertThat(cluster.all("Pod"))
                .extracting(pod -> pod.text("/spec/containers/0/image"))
                .containsOnly("v1");
        assertThat(cluster.history()).containsExactly("1 superseded", "2 failed", "3 deployed");
    }

    @Test
    void atomicUninstallsAFirstInstall() {
        cluster.upgrade(chart(BROKEN, configMap("a", "1"), secret("s", "hunter2")), "--atomic")
                .fails()
                .says("has been uninstalled");

        assertThat(cluster.objects()).isEmpty();
        assertThat(cluster.history()).isEmpty();
    }

    @Test
    void atomicReplacesAStatefulSetsBrokenPod() {
        cluster.upgrade(chart(statefulSet("db", "v1"))).succeeds();

        FakeRun run = cluster.upgrade(chart(statefulSet("db", "broken")), "--atomic")
                .fails()
                .says("has been rolled back");

        assertThat(run.deleted()).containsExactly("Pod/db-0");
        assertThat(cluster.get("Pod/db-0").condition("Ready").isTrue()).isTrue();
    }

    @Test
    void cleanupOnFailDeletesWhatTheRunCreatedAndRestoresNothing() {
        cluster.upgrade(chart(WEB, configMap("a", "1"), configMap("old", "1"))).succeeds();

        cluster.upgrade(chart(BROKEN, configMap("a", "2"), configMap("new", "1")), "--cleanup-on-fail")
                .fails();

        assertThat(cluster.deleted()).containsExactly("ConfigMap/new");
        assertThat(cluster.get("ConfigMap/a").text("/data/value")).isEqualTo("2");
        assertThat(cluster.history()).containsExactly("1 deployed", "2 failed");
    }

    static Stream<Arguments> undoings() {
        return Stream.of(
                Arguments.of("--atomic", false),
                Arguments.of("--atomic", true),
                Arguments.of("--cleanup-on-fail", true));
    }

    @ParameterizedTest
    @MethodSource("undoings")
    void adoptedAndKeptObjectsStay(String flag, boolean installed) {
        installIf(installed);
        cluster.create(configMap("adopted", "theirs"));

        cluster.upgrade(
                        chart(
                                BROKEN,
                                configMap("adopted", "ours"),
                                kept(configMap("kept", "1")),
                                configMap("new", "1")),
                        flag,
                        "--take-ownership")
                .fails();

        assertThat(cluster.get("ConfigMap/adopted").text("/data/value")).isEqualTo("theirs");
        assertThat(cluster.get("ConfigMap/adopted").annotations()).isEmpty();
        assertThat(cluster.deleted()).contains("ConfigMap/new").isSubsetOf("ConfigMap/new", "Deployment/web");
    }

    @ParameterizedTest
    @MethodSource("undoings")
    void aBoundClaimStaysWithItsPassword(String flag, boolean installed) {
        installIf(installed);
        String db = merged(
                statefulSet("db", "v1"),
                "spec: {template: {spec: {volumes: [{name: s, secret: {secretName: password}}]}}}");
        String unbound = merged(claim("unbound"), "spec: {storageClassName: unbound}");

        cluster.upgrade(
                        chart(
                                BROKEN,
                                db,
                                secret("password", "hunter2"),
                                secret("unused", "hunter3"),
                                claim("data"),
                                unbound),
                        flag)
                .fails();

        assertThat(cluster.objects())
                .contains("PersistentVolumeClaim/data", "PersistentVolumeClaim/data-db-0", "Secret/password");
        assertThat(cluster.deleted()).contains("StatefulSet/db", "Secret/unused", "PersistentVolumeClaim/unbound");
    }

    @ParameterizedTest
    @MethodSource("undoings")
    void whatWouldTakeABoundClaimAlongStays(String flag, boolean installed) {
        installIf(installed);
        cluster.create(crd("Database"));
        String db =
                merged(statefulSet("db", "v1"), "spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}");
        String inExtra = inNamespace("extra", statefulSet("cache", "v1"));
        cluster.once(writeOf("Database/pg"), RequestFault.followedBy(this::createClaimOfTheOperator));

        cluster.upgrade(chart(BROKEN, db, namespace("extra"), inExtra, custom("Database", "pg")), flag)
                .fails();

        assertThat(cluster.has("PersistentVolumeClaim/pg")).isTrue();
        assertThat(cluster.deleted()).isSubsetOf("Deployment/web", "StatefulSet/db", "StatefulSet/extra/cache");
    }

    private void createClaimOfTheOperator() {
        cluster.create(merged(
                claim("pg"),
                "metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Database, name: pg, uid: '%s'}]}"
                        .formatted(cluster.get("Database/pg").uid())));
    }

    @Test
    void claimsThatCannotBeListedCountAsBound() {
        cluster.deny("list", "PersistentVolumeClaim");
        String db = merged(
                statefulSet("db", "broken"), "spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}");

        cluster.upgrade(chart(db, namespace("extra")), "--atomic").fails();

        assertThat(cluster.deleted()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("undoings")
    void whatAnEarlierFailureLeftStaysUntilTheNextSuccess(String flag, boolean installed) {
        installIf(installed);
        cluster.upgrade(chart(BROKEN, configMap("earlier", "1"), configMap("both", "1")))
                .fails();

        cluster.upgrade(chart(BROKEN, configMap("both", "2"), configMap("new", "1")), flag)
                .fails();
        assertThat(cluster.deleted()).containsExactly("ConfigMap/new");

        cluster.upgrade(chart(WEB)).succeeds();
        assertThat(cluster.objects()).containsExactly("Deployment/web");
    }

    @ParameterizedTest
    @MethodSource("undoings")
    void aNewNamespaceGoesUnlessSomethingInItIsSpared(String flag, boolean installed) {
        installIf(installed);
        String content = configMap("a", "1");

        cluster.upgrade(
                        chart(
                                BROKEN,
                                namespace("plain"),
                                inNamespace("plain", content),
                                namespace("extra"),
                                kept(inNamespace("extra", content))),
                        flag)
                .fails();

        assertThat(cluster.deleted())
                .contains("Namespace/plain")
                .doesNotContain("Namespace/extra", "ConfigMap/extra/a");
    }

    @Test
    void aRollbackThatIsRefusedInPartRestoresTheRest() {
        cluster.upgrade(chart(WEB, configMap("a", "1"), configMap("b", "1"))).succeeds();
        cluster.always(
                call -> call.ref().equals("ConfigMap/a")
                        && Json.text(call.body(), "/data/value").equals("1"),
                RequestFault.refuse("no way back"));

        cluster.upgrade(chart(BROKEN, configMap("a", "2"), configMap("b", "2")), "--atomic")
                .fails()
                .says("InvalidImageName", "no way back");

        assertThat(cluster.get("ConfigMap/b").text("/data/value")).isEqualTo("1");
        assertThat(cluster.history()).containsExactly("1 deployed", "2 failed", "3 failed");
    }

    @Test
    void sigtermIsUndoneUnderAtomic() {
        cluster.upgrade(chart(WEB)).succeeds();
        cluster.once(writeOf("Deployment/web"), RequestFault.sigterm());

        cluster.upgrade(chart(deployment("web", "slow"), configMap("new", "1")), "--atomic")
                .fails()
                .says("SIGTERM");

        assertThat(cluster.deleted()).containsExactly("ConfigMap/new");
        assertThat(cluster.history()).containsExactly("1 superseded", "2 failed", "3 deployed");
    }

    @Test
    void theNextAtomicRunFinishesTheUndoOfAKilledOne() {
        FakeChart failing = chart(BROKEN, configMap("new", "1"));
        cluster.upgrade(chart(WEB)).succeeds();
        cluster.once(writeOf("Deployment/web"), RequestFault.kill().afterTakingEffect());
        assertThat(cluster.upgrade(failing, "--atomic").wasKilled()).isTrue();

        cluster.upgrade(failing, "--atomic").fails().says("has been rolled back");

        assertThat(cluster.deleted()).containsExactly("ConfigMap/new");
    }

    @Test
    void aKilledRunsNamespaceStaysForAnObjectThatWasAdoptedInIt() {
        String adopted = inNamespace("extra", configMap("adopted", "1"));
        cluster.upgrade(chart(WEB)).succeeds();
        cluster.once(writeOf("Namespace/extra"), RequestFault.kill().afterTakingEffect());
        cluster.upgrade(chart(BROKEN, namespace("extra")), "--atomic");
        cluster.create(adopted);

        cluster.upgrade(chart(BROKEN, namespace("extra"), adopted), "--atomic", "--take-ownership")
                .fails()
                .says("has been rolled back");

        assertThat(cluster.deleted()).isEmpty();
    }

    private void installIf(boolean installed) {
        if (installed) {
            cluster.upgrade(chart(WEB)).succeeds();
        }
    }

    @Test
    void anAdoptedObjectThatCannotBeGivenBackFailsTheUndoAndTheNextRunDoesIt() {
        cluster.create(configMap("adopted", "theirs"));
        FakeChart failing = chart(configMap("adopted", "ours"), deployment("web", "broken"));
        cluster.once(ApiCall.nth(2, ApiCall.writeOf("ConfigMap/adopted")), RequestFault.refuse("not now"));

        cluster.upgrade(failing, "--atomic", "--take-ownership").fails().says("did not get its earlier content back");
        assertThat(cluster.history()).containsExactly("1 failed");

        cluster.upgrade(failing, "--atomic", "--take-ownership").fails();
        assertThat(cluster.get("ConfigMap/adopted").at("/data").toString()).contains("theirs");
    }

    @Test
    void aRollbackThatMayNotReadAnAdoptedObjectFailsAndTheNextGivesItBack() {
        cluster.upgrade(chart(WEB)).succeeds();
        cluster.create(configMap("adopted", "theirs"));
        cluster.upgrade(chart(BROKEN, configMap("adopted", "ours")), "--take-ownership")
                .fails();
        cluster.deny("get", "ConfigMap");
        cluster.rollback().fails().says("cannot get");
        cluster.clearFaults();

        cluster.rollback().succeeds();

        assertThat(cluster.get("ConfigMap/adopted").text("/data/value")).isEqualTo("theirs");
    }

    @Test
    void theNextUndoDeletesWhatTheLastOneWasRefused() {
        cluster.upgrade(chart(WEB)).succeeds();
        FakeChart failing = chart(BROKEN, deployment("new", "v1"));
        cluster.once(ApiCall.deleteOf("Deployment/new"), RequestFault.refuse("not now"));
        cluster.upgrade(failing, "--atomic").fails().says("not now");

        cluster.upgrade(failing, "--atomic").fails();

        assertThat(cluster.objects()).containsExactly("Deployment/web");
    }

    @Test
    void anUndoDoesNotApplyDeleteDataToWhatAnEarlierRunRetained() {
        cluster.upgrade(chart(WEB, claim("data"))).succeeds();
        cluster.upgrade(chart(WEB)).succeeds();

        cluster.upgrade(chart(BROKEN), "--atomic", "--delete-data").fails().says("has been rolled back");

        assertThat(cluster.objects()).contains("PersistentVolumeClaim/data");
    }
}
