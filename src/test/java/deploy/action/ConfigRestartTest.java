package deploy.action;

import static deploy.fake.ApiCall.writeOf;
import static deploy.fake.ChartObjects.annotated;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import deploy.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** --restart-on-config-change, and the note without it. */
class ConfigRestartTest {
    private static final String FLAG = "--restart-on-config-change";
    private static final String WEB = reading("login", "password", deployment("web", "v1"));
    private static final String OLD = secret("login", "first-word");
    private static final String NEW = secret("login", "second-word");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @TempDir
    Path folder;

    private String restartedBy() {
        return cluster.get("Deployment/web").text("/spec/template/metadata/annotations/deploy~1restarted-by-revision");
    }

    @BeforeEach
    void install() {
        cluster.upgrade(chart(WEB, OLD), FLAG).succeeds();
    }

    @Test
    void withoutTheFlagTheWorkloadIsNamed() {
        cluster.plan(chart(WEB, NEW)).succeeds().says("Deployment/web will not restart", "Secret/login", FLAG);
        FakeRun run = cluster.upgrade(chart(WEB, NEW)).succeeds().says("Deployment/web will not restart");

        assertThat(run.written()).containsExactly("Secret/login");
    }

    @ParameterizedTest
    @CsvSource({
        "reloader.stakater.com/auto, true, false",
        "secret.reloader.stakater.com/reload, 'tls, login', false",
        "wave.pusher.com/update-on-config-change, true, false",
        "secret.reloader.stakater.com/reload, tls, true",
        "configmap.reloader.stakater.com/auto, true, true",
        "reloader.stakater.com/search, true, true"
    })
    void aReloaderMayCoverIt(String key, String value, boolean named) {
        FakeRun run = cluster.upgrade(chart(annotated(WEB, key, value), NEW)).succeeds();

        assertThat(run.stderr().contains("will not restart")).isEqualTo(named);
    }

    @Test
    void aTemplateThatChangesAnywayNeedsNoHelp() {
        String summed = merged(WEB, "spec: {template: {metadata: {annotations: {checksum/login: abc}}}}");

        assertThat(cluster.plan(chart(summed, NEW)).stderr()).doesNotContain("restart");
        cluster.upgrade(chart(summed, NEW), FLAG).succeeds();

        assertThat(restartedBy()).isEmpty();
    }

    @Test
    void onlyWhatThePodsReadCounts() {
        String more = merged(OLD, "{stringData: {other: value}, metadata: {labels: {a: b}}}");

        assertThat(cluster.upgrade(chart(WEB, more), FLAG).succeeds().written()).containsExactly("Secret/login");
    }

    @Test
    void theWorkloadRollsOnceAfterItsSettingsAreIn() throws IOException {
        Path report = folder.resolve("report.json");
        assertThat(cluster.plan(chart(WEB, NEW), FLAG).stdout()).contains("Deployment/web: update, restarts its pods");

        FakeRun run = cluster.upgrade(chart(WEB, NEW), FLAG, "--report=" + report);

        run.succeeds().says("Restarting Deployment/web to load Secret/login");
        assertThat(run.written()).containsExactly("Secret/login", "Deployment/web");
        assertThat(restartedBy()).isEqualTo("2");
        assertThat(Json.text(cluster.record(2), "/manifest")).doesNotContain("restarted");
        JsonNode restarted = Json.parse(Files.readString(report)).at("/restarted/0");
        assertThat(restarted.findValuesAsString("name")).containsExactly("web", "login");
        assertThat(cluster.upgrade(chart(WEB, NEW), FLAG).succeeds().changes()).isEmpty();
        assertThat(cluster.upgrade(chart(WEB, NEW)).succeeds().changes()).isEmpty();
    }

    @Test
    void thePolicyDecidesForOneWorkload() throws IOException {
        Path policy = Files.writeString(folder.resolve("p"), "resources: [{name: web, restartOnConfigChange: true}]");

        cluster.upgrade(chart(WEB, NEW), "--policy=" + policy).succeeds();

        assertThat(restartedBy()).isEqualTo("2");
    }

    @Test
    void anUndoRestartsThePodsOnTheOldSettings() {
        cluster.upgrade(chart(WEB, NEW, hook("post-upgrade", job("check", "broken"))), FLAG, "--atomic")
                .fails();

        assertThat(cluster.history()).containsExactly("1 superseded", "2 failed", "3 deployed");
        assertThat(restartedBy()).isEmpty();
        assertThat(cluster.all("ReplicaSet")).hasSize(2);
    }

    @Test
    void anUndoRestartsNothingThatTheFailedRunDidNot() {
        cluster.once(writeOf("Secret/login"), RequestFault.refuse("not now"));

        FakeRun run = cluster.upgrade(chart(WEB, NEW), FLAG, "--atomic").fails();

        assertThat(run.changes()).isEmpty();
        assertThat(cluster.history()).contains("3 deployed");
    }

    @Test
    void aRollbackWithoutTheFlagUndoesARestartAndNoMore() {
        cluster.upgrade(chart(WEB, NEW), FLAG).succeeds();
        cluster.upgrade(chart(WEB, secret("login", "third-word"))).succeeds();

        cluster.rollback("2").succeeds();
        assertThat(restartedBy()).isEqualTo("2");

        cluster.rollback("1").succeeds();
        assertThat(restartedBy()).isEmpty();
        cluster.rollback("3").succeeds().says("Restarting Deployment/web");
        assertThat(restartedBy()).isEqualTo("2");
    }

    @Test
    void aRollbackThatChangesTheTemplateAnywayRestoresItsStampToo() {
        cluster.upgrade(chart(WEB, NEW), FLAG).succeeds();
        cluster.upgrade(chart(reading("login", "password", deployment("web", "v2")), NEW))
                .succeeds();
        cluster.rollback("1").succeeds();
        assertThat(restartedBy()).isEmpty();
    }

    @Test
    void theRetryOfARunThatWroteOnlyTheSettingsRestarts() {
        cluster.once(writeOf("Deployment/web"), RequestFault.refuse("not now"));
        cluster.upgrade(chart(WEB, NEW), FLAG).fails();

        cluster.upgrade(chart(WEB, NEW), FLAG).succeeds();

        assertThat(restartedBy()).isEqualTo("3");
    }

    @Test
    void aHooksSettingsCountToo() {
        String web = reading("early", "password", WEB);
        cluster.upgrade(chart(web, hook("pre-upgrade", secret("early", "first-word"))))
                .succeeds();

        cluster.upgrade(chart(web, hook("pre-upgrade", secret("early", "first-word"))), FLAG)
                .succeeds();
        assertThat(restartedBy()).isEmpty();

        cluster.upgrade(chart(web, hook("pre-upgrade", secret("early", "second-word"))), FLAG)
                .succeeds();
        assertThat(restartedBy()).isEqualTo("4");
    }

    @Test
    void aWorkloadThatCannotRollIsNamedEvenWithTheFlag() {
        cluster.upgrade(chart(merged(WEB, "spec: {paused: true}"), NEW), FLAG, "--wait=false")
                .succeeds()
                .says("Deployment/web will not restart", "it is paused");

        assertThat(restartedBy()).isEmpty();
    }
}
