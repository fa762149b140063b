package deploy.action;

import static deploy.fake.ApiCall.writeOf;
import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.mounting;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.statefulSet;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.RequestFault;
import deploy.model.KubeObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is retained on a fact, and deleted although a guess might keep it. */
class RetentionTest {
    private static final String WEB = deployment("web", "v1");
    private static final String READER = reading("login", "password", WEB);

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private String ownedBy(String owner, String object) {
        KubeObject live = cluster.get(owner);
        return merged(
                object,
                "metadata: {ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: '%s'}]}"
                        .formatted(live.apiVersion(), live.kind(), live.name(), live.uid()));
    }

    private void installDatabaseWithAStatefulSet() {
        cluster.create(crd("Database"));
        cluster.upgrade(chart(custom("Database", "pg"), secret("login", "sesame")))
                .succeeds();
        cluster.create(ownedBy("Database/pg", reading("login", "password", statefulSet("pg", "v1"))));
    }

    @Test
    void aResourceThatOwnsAStatefulSetWithPvcsIsRetainedWithItsPasswordAndNamedOnEveryRun() {
        installDatabaseWithAStatefulSet();

        for (int run = 0; run < 2; run++) {
            assertThat(cluster.upgrade(chart(WEB))
                            .succeeds()
                            .says("keeping Database/pg", "data-pg-0", "its pods still run")
                            .deleted())
                    .isEmpty();
        }
        assertThat(cluster.upgrade(chart(WEB), "--delete-data").succeeds().deleted())
                .containsExactly("Database/pg", "Secret/login");
    }

    @Test
    void aKeyThatARetainedResourcesPodsReadStaysInItsSecret() {
        installDatabaseWithAStatefulSet();
        String password = cluster.get("Secret/login").text("/data/password");
        FakeChart next = chart(object("v1", "Secret", "login", "stringData: {other: x}"));

        for (int run = 0; run < 2; run++) {
            cluster.upgrade(next).succeeds().says("keeping Database/pg");
            assertThat(cluster.get("Secret/login").text("/data/password"))
                    .isNotEmpty()
                    .isEqualTo(password);
        }
        cluster.upgrade(next, "--delete-data").succeeds();
        assertThat(cluster.get("Secret/login").text("/data/password")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"PersistentVolumeClaim", "StatefulSet"})
    void aResourceIsRetainedWhereRbacHidesWhatItHolds(String kind) {
        installDatabaseWithAStatefulSet();
        cluster.deny("list", kind);

        assertThat(cluster.upgrade(chart(WEB))
                        .succeeds()
                        .says("keeping Database/pg", "the account may not list")
                        .deleted())
                .doesNotContain("Database/pg");
    }

    @Test
    void aKindThatHoldsNoDataGoesEvenWhereRbacHidesThePvcs() {
        cluster.create(crd("ServiceMonitor"));
        cluster.upgrade(chart(WEB, custom("ServiceMonitor", "web"), configMap("old", "1")))
                .succeeds();
        cluster.deny("list", "PersistentVolumeClaim");

        assertThat(cluster.upgrade(chart(WEB)).succeeds().deleted())
                .containsExactly("ServiceMonitor/web", "ConfigMap/old");
    }

    @Test
    void zalandosPostgresIsRetainedByItsRule() {
        cluster.create(crd("postgresql").replace("example.com", "acid.zalan.do"));
        cluster.upgrade(chart(custom("postgresql", "pg").replace("example.com", "acid.zalan.do")), "--wait=false")
                .succeeds();
        cluster.create(merged(claim("pgdata-pg-0"), "spec: {volumeName: pv}"));

        assertThat(cluster.upgrade(chart(WEB))
                        .succeeds()
                        .says("keeping postgresql/pg", "pgdata-pg-0")
                        .deleted())
                .isEmpty();
    }

    @Test
    void thePvcsOfARenamedStatefulSetAreNamedInThePlanAndTheRun() {
        cluster.upgrade(chart(statefulSet("db", "v1"))).succeeds();
        FakeChart renamed = chart(statefulSet("db-primary", "v1"));

        assertThat(cluster.plan(renamed).stdout()).contains("data-db-0", "no pod will mount it");
        cluster.upgrade(renamed).succeeds().says("keeping PersistentVolumeClaim/data-db-0");
        assertThat(cluster.uninstall().succeeds().deleted()).containsExactly("StatefulSet/db-primary");
    }

    @Test
    void thePvcsThatAScaleDownDeletesAreNamedInThePlanAndTheRun() {
        String db =
                merged(statefulSet("db", "v1"), "spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}");
        cluster.upgrade(chart(db)).succeeds();
        FakeChart stopped = chart(merged(db, "spec: {replicas: 0}"));

        cluster.plan(stopped).succeeds().says("deletes the bound PersistentVolumeClaim/data-db-0");
        cluster.upgrade(stopped).succeeds().says("deletes the bound PersistentVolumeClaim/data-db-0");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"passwordSecretRef: {name: login} | true", "passwordSecret: login | false"})
    void onlyAConventionalFieldOfACustomResourceRetainsASecret(String field, boolean retained) {
        cluster.create(crd("Widget"));
        String widget = merged(custom("Widget", "w"), "spec: {" + field + "}");
        cluster.upgrade(chart(widget, secret("login", "sesame"))).succeeds();

        cluster.upgrade(chart(widget))
                .succeeds()
                .says(retained ? "keeping Secret/login" : "it may still need Secret/login");

        assertThat(cluster.has("Secret/login")).isEqualTo(retained);
    }

    @Test
    void aCleanUpLeavesWhatAnEarlierFailedRunAdopted() {
        cluster.create(configMap("shared", "theirs"));
        cluster.upgrade(chart(configMap("shared", "ours"), deployment("web", "broken")), "--take-ownership")
                .fails();

        cluster.upgrade(
                        chart(configMap("shared", "ours"), WEB, hook("pre-upgrade", job("migrate", "broken"))),
                        "--cleanup-on-fail")
                .fails();

        assertThat(cluster.get("ConfigMap/shared").text("/data/value")).isEqualTo("ours");
    }

    @Test
    void anotherReleaseMayAdoptWhatIsOnlyRetained() {
        FakeChart secrets = chart(secret("login", "new-password"));
        cluster.upgrade(chart(READER, secret("login", "old-password"))).succeeds();
        cluster.run(secrets, "install", "secrets", "repo/chart").fails().says("it belongs to the release r");
        cluster.upgrade(chart(READER)).succeeds().says("keeping Secret/login");

        cluster.run(secrets, "install", "secrets", "repo/chart").succeeds();

        assertThat(cluster.uninstall().succeeds().deleted()).containsExactly("Deployment/web");
    }

    @Test
    void anotherReleaseMayNotAdoptThePasswordOfARetainedPvc() {
        cluster.upgrade(chart(mounting("data", READER), claim("data"), secret("login", "old-password")))
                .succeeds();
        cluster.upgrade(chart(WEB)).succeeds();

        cluster.run(chart(secret("login", "new-password")), "install", "secrets", "repo/chart")
                .fails()
                .says("it belongs to the release r");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{meta.helm.sh/release-name: other, meta.helm.sh/release-namespace: apps}"})
    void whatOthersCreateDuringAPreHookIsNotTakenOver(String annotations) {
        cluster.upgrade(chart(WEB)).succeeds();
        cluster.once(
                writeOf("Job/migrate"),
                RequestFault.followedBy(() -> cluster.create(
                        merged(configMap("shared", "theirs"), "metadata: {annotations: " + annotations + "}"))));

        cluster.upgrade(chart(WEB, configMap("shared", "ours"), hook("pre-upgrade", job("migrate", "v1"))))
                .fails()
                .says("invalid ownership metadata");

        assertThat(cluster.get("ConfigMap/shared").text("/data/value")).isEqualTo("theirs");
    }
}
