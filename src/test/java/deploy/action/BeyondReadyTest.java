package deploy.action;

import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** --observe, --stall-timeout and --skip in whole runs, and their place in the reports. */
class BeyondReadyTest {
    private static final String WEB = deployment("web", "v1");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @TempDir
    Path folder;

    private String report() {
        return "--report=" + folder.resolve("report.json");
    }

    private JsonNode reported(String name) throws IOException {
        return Json.parse(Files.readString(folder.resolve("report.json")))
                .path("resources")
                .valueStream()
                .filter(each -> Json.text(each, "/name").equals(name))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void observingImpliesWaitingAndIsReported() throws IOException {
        cluster.upgrade(chart(WEB), "--observe=1s", "--wait=false", report())
                .succeeds()
                .says("Deployment/web: stayed ready for 1s");

        assertThat(Json.text(reported("web"), "/verdict")).isEqualTo("ready");
        assertThat(reported("web").path("observedSeconds").asDouble()).isOne();
    }

    @Test
    void aFailureUnderObservationIsUndoneAndTheUndoIsNotObserved() {
        cluster.upgrade(chart(WEB)).succeeds();
        FakeRun run = cluster.startUpgrade(chart(deployment("web", "v2")), "--observe=1h", "--atomic")
                .awaitOutput("Observing Deployment/web");

        cluster.delete("Deployment/web");

        run.fails().says("into --observe 1h");
        assertThat(cluster.history()).containsExactly("1 superseded", "2 failed", "3 deployed");
    }

    @Test
    void aStalledRolloutIsUndoneAndReported() throws IOException {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        String slow = deployment("web", "slow").replace("{tcpSocket", "{periodSeconds: 1, tcpSocket");

        cluster.upgrade(chart(slow), "--stall-timeout=1s", "--atomic", report())
                .fails()
                .says("no progress for 1s");

        assertThat(cluster.history()).containsExactly("1 superseded", "2 failed", "3 deployed");
        assertThat(Json.text(reported("web"), "/verdict")).isEqualTo("stalled");
    }

    @Test
    void waitTakesAllThree() {
        cluster.upgrade(chart(WEB, hook("test", job("smoke", "check")))).succeeds();

        cluster.run(chart(), "wait", FakeCluster.RELEASE, "--test", "--observe=1s", "--stall-timeout=1m")
                .succeeds()
                .says("stayed ready for 1s", "Running test hook Job/smoke");
    }

    @Test
    void aSkippedObjectIsAppliedAndNotJudged() throws IOException {
        FakeChart chart = chart(WEB, deployment("worker", "broken"));

        cluster.upgrade(chart, "--skip=deployment.apps/worker", "--observe=1s", report())
                .succeeds();

        assertThat(cluster.has("Deployment/worker")).isTrue();
        assertThat(Json.text(reported("worker"), "/verdict")).isEqualTo("applied");
        assertThat(Json.text(reported("worker"), "/cause")).isEqualTo("skipped");
        cluster.rollback("1", "--skip=Deployment/worker")
                .succeeds()
                .says("nothing has shown that Deployment/worker works");
    }

    @Test
    void aSkipThatNamesNothingIsRefusedBeforeAnyChange() {
        cluster.upgrade(chart(WEB), "--skip=deploy/web").fails().says("matches no object", "has Deployment/web");
        cluster.upgrade(chart(WEB), "--skip=web").fails().says("expected KIND/NAME");

        assertThat(cluster.history()).isEmpty();
    }

    @Test
    void theChartsTestsAreMarkedInTheReports() throws IOException {
        Path junit = folder.resolve("junit.xml");

        cluster.upgrade(chart(WEB, hook("test", job("smoke", "check"))), "--test", report(), "--junit=" + junit)
                .succeeds();

        assertThat(Json.flag(reported("smoke"), "/test")).isTrue();
        assertThat(reported("web").has("test")).isFalse();
        assertThat(Files.readString(junit))
                .containsOnlyOnce("revision-1.tests")
                .containsPattern("Job/smoke[^>]*\\.tests");
    }
}
