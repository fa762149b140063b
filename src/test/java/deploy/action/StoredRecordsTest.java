package deploy.action;

import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.mounting;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.RequestFault;
import deploy.fake.SavedNamespace;
import deploy.model.KubeObject;
import deploy.util.Json;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/**
 * Releases that earlier builds left on a real cluster carry on. The script {@code record}, beside the saved namespaces
 * in deploy/release/stored, says how each state came about.
 */
class StoredRecordsTest {
    private static final String SETTINGS = "ConfigMap/settings";
    private static final String ADOPTED = "ConfigMap/adopted";
    private static final String LOGIN = "Secret/login";
    private static final String PVC = "PersistentVolumeClaim/data";
    private static final String NEXT_SETTINGS = configMap("settings", "3");
    private static final FakeChart WITH_DATABASE = chart(release -> List.of(
            NEXT_SETTINGS,
            secret("login", UUID.randomUUID().toString().replace("-", "").substring(0, 16)),
            claim("data"),
            reading("login", "password", mounting("data", deployment("db", "localhost:5000/busybox:1")))));

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @Test
    void aRecordOfHelm4StopsSayingServerSideBeforeTheFirstPatch() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        byte[] byHelm4 = Json.bytes(((ObjectNode) cluster.record(1)).put("apply_method", "ssa"));
        String stored = Base64.getEncoder().encodeToString(Base64.getEncoder().encode(byHelm4));
        cluster.edit(FakeCluster.recordRef(1), "helm", "data: {release: '%s'}".formatted(stored));
        cluster.upgrade(chart(deployment("web", "v1"), service("web", 99999))).fails();
        assertThat(cluster.get(FakeCluster.recordRef(1)).text("/data/release")).isEqualTo(stored);
        cluster.once(ApiCall.writeOf("Deployment/web"), RequestFault.kill());

        cluster.upgrade(chart(deployment("web", "v2")));

        assertThat(cluster.record(1).has("apply_method")).isFalse();
        cluster.upgrade(chart(deployment("web", "v2"))).succeeds();
        assertThat(cluster.history()).startsWith("1 superseded");
    }

    static Stream<String> formats() {
        return Stream.of("notes-v1", "notes-v2");
    }

    static Stream<Arguments> withoutData() {
        return inEachFormat("deployed", "failed-upgrade", "pending-upgrade", "pending-install");
    }

    static Stream<Arguments> withAGoodRevision() {
        return inEachFormat("deployed", "failed-upgrade", "pending-upgrade");
    }

    private static Stream<Arguments> inEachFormat(String... states) {
        return formats().flatMap(format -> Stream.of(states).map(state -> Arguments.of(format, state)));
    }

    @ParameterizedTest
    @MethodSource("withoutData")
    void anUpgradePrunesWhatEveryEarlierRevisionLeft(String format, String state) throws IOException {
        restore(format, state);

        cluster.upgrade(chart(NEXT_SETTINGS)).succeeds();

        assertThat(cluster.objects()).containsExactly(SETTINGS);
        assertThat(value(SETTINGS)).isEqualTo("3");
        assertOnlyTheLatestIsDeployed();
    }

    @ParameterizedTest
    @MethodSource("withAGoodRevision")
    void aRollbackRestoresTheLastGoodRevision(String format, String state) throws IOException {
        restore(format, state);

        cluster.rollback().succeeds();

        assertThat(cluster.objects()).containsExactlyInAnyOrder(SETTINGS, "ConfigMap/first");
        assertThat(value(SETTINGS)).isEqualTo("1");
        assertOnlyTheLatestIsDeployed();
    }

    @ParameterizedTest
    @MethodSource("withoutData")
    void anUninstallRemovesEverything(String format, String state) throws IOException {
        restore(format, state);

        cluster.uninstall().succeeds();

        assertThat(cluster.objects()).isEmpty();
        assertThat(cluster.history()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("formats")
    void aRetryKeepsWhatTheFailedRevisionAdopted(String format) throws IOException {
        restore(format, "failed-with-adopted-object");
        String uid = cluster.get(ADOPTED).uid();

        cluster.upgrade(chart(NEXT_SETTINGS, configMap("adopted", "still ours")))
                .succeeds();

        assertThat(cluster.get(ADOPTED).uid()).isEqualTo(uid);
        assertThat(value(ADOPTED)).isEqualTo("still ours");
        assertOnlyTheLatestIsDeployed();
    }

    /** The first format has no {@code deploy-adopted}, and says only that the object was there before. */
    @ParameterizedTest
    @MethodSource("formats")
    void anUndoSparesWhatTheFailedRevisionAdopted(String format) throws IOException {
        restore(format, "failed-with-adopted-object");
        String uid = cluster.get(ADOPTED).uid();

        cluster.upgrade(
                        chart(
                                NEXT_SETTINGS,
                                configMap("adopted", "ours"),
                                hook("post-upgrade", job("check", "broken"))),
                        "--atomic")
                .fails();

        assertThat(cluster.get(ADOPTED).uid()).isEqualTo(uid);
        assertThat(value(ADOPTED)).isEqualTo(format.equals("notes-v1") ? "ours" : "theirs");
        assertThat(value(SETTINGS)).isEqualTo("1");
        assertOnlyTheLatestIsDeployed();
    }

    @ParameterizedTest
    @MethodSource("formats")
    void aRollbackSparesWhatTheFailedRevisionAdopted(String format) throws IOException {
        restore(format, "failed-with-adopted-object");
        String uid = cluster.get(ADOPTED).uid();

        cluster.rollback().succeeds();

        assertThat(cluster.get(ADOPTED).uid()).isEqualTo(uid);
        assertThat(value(ADOPTED)).isEqualTo(format.equals("notes-v1") ? "ours" : "theirs");
        assertThat(value(SETTINGS)).isEqualTo("1");
        assertOnlyTheLatestIsDeployed();
    }

    @ParameterizedTest
    @MethodSource("formats")
    void anUninstallRemovesWhatTheFailedRevisionAdoptedAsHelmDoes(String format) throws IOException {
        restore(format, "failed-with-adopted-object");

        cluster.uninstall().succeeds();

        assertThat(cluster.objects()).isEmpty();
        assertThat(cluster.history()).isEmpty();
    }

    /** A build that wrote the first format deleted a PVC that left the chart, so there is no such state of it. */
    @Test
    void aRetainedPvcAndItsPasswordOutliveAnUpgradeAndComeBackWithARollback() throws IOException {
        restore("notes-v2", "deployed-with-retained-pvc");
        KubeObject login = cluster.get(LOGIN);

        cluster.upgrade(chart(NEXT_SETTINGS)).succeeds();
        assertThat(cluster.objects()).containsExactlyInAnyOrder(SETTINGS, LOGIN, PVC);
        cluster.rollback("1").succeeds();

        assertThat(cluster.get(LOGIN).at("/data")).isEqualTo(login.at("/data"));
        assertThat(cluster.objects()).containsExactlyInAnyOrder(SETTINGS, LOGIN, PVC, "Deployment/db");
        assertThat(cluster.deleted()).isEmpty();
        assertOnlyTheLatestIsDeployed();
    }

    @ParameterizedTest
    @MethodSource("formats")
    void theRetryOfAFailedInstallTakesUpItsPvc(String format) throws IOException {
        restore(format, "failed-install-with-retained-pvc");

        cluster.upgrade(WITH_DATABASE).succeeds();

        assertThat(cluster.objects()).containsExactlyInAnyOrder(SETTINGS, LOGIN, PVC, "Deployment/db");
        assertThat(cluster.deleted()).isEmpty();
        assertOnlyTheLatestIsDeployed();
    }

    /** A build that wrote the first format left no record of such an install, and so none of its password. */
    @Test
    void theRetryOfAFailedInstallKeepsThePasswordOfItsPvc() throws IOException {
        restore("notes-v2", "failed-install-with-retained-pvc");
        KubeObject login = cluster.get(LOGIN);

        cluster.upgrade(WITH_DATABASE).succeeds();

        assertThat(cluster.get(LOGIN).at("/data")).isEqualTo(login.at("/data"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"deployed-with-retained-pvc", "failed-install-with-retained-pvc"})
    void anUninstallDeletesARetainedPvcAndItsPassword(String state) throws IOException {
        restore("notes-v2", state);

        cluster.uninstall().succeeds();

        assertThat(cluster.objects()).isEmpty();
        assertThat(cluster.history()).isEmpty();
    }

    private void restore(String format, String state) throws IOException {
        SavedNamespace.restore(cluster, "/deploy/release/stored/" + format + "/" + state + ".yaml");
    }

    private String value(String configMap) {
        return cluster.get(configMap).text("/data/value");
    }

    private void assertOnlyTheLatestIsDeployed() {
        assertThat(cluster.history().stream().map(revision -> revision.split(" ", -1)[1]))
                .containsOnlyOnce("deployed")
                .endsWith("deployed")
                .isSubsetOf("deployed", "superseded", "failed", "uninstalled");
    }
}
