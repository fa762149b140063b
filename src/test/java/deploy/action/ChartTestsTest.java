package deploy.action;

import static deploy.fake.ApiCall.writeOf;
import static deploy.fake.ChartObjects.annotated;
import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.mounting;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.PodOutcome;
import deploy.fake.RequestFault;
import deploy.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** --test. */
class ChartTestsTest {
    private static final String WEB = deployment("web", "v1");
    private static final String PASSING = test("smoke", "check");
    private static final String FAILING = test("smoke", "broken");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @TempDir
    Path folder;

    private static String test(String name, String image) {
        return hook("test", job(name, image));
    }

    private List<String> phases(int revision) {
        return cluster.record(revision).path("hooks").findValuesAsString("phase");
    }

    private FakeRun waitAndTest() {
        return cluster.run(chart(), "wait", FakeCluster.RELEASE, "--test");
    }

    @Test
    void testsRunOnlyWhenAskedForAndAfterThePostHooks() {
        FakeChart chart = chart(WEB, PASSING, hook("post-install,post-upgrade", job("seed", "v1")));
        assertThat(cluster.upgrade(chart).succeeds().written()).doesNotContain("Job/smoke");
        assertThat(cluster.plan(chart, "--test").stdout()).contains("Job/smoke: runs as a test hook");

        FakeRun run = cluster.upgrade(chart, "--test").succeeds();

        assertThat(run.written()).containsExactly("Job/seed", "Job/smoke");
        assertThat(run.stdout()).contains("TEST SUITE:     smoke\nLast Started:   ", "Phase:          Succeeded\n");
        assertThat(phases(2)).containsExactly("Succeeded", "Succeeded");
    }

    @Test
    void aFailedTestIsUndoneBeforeAnythingIsPruned() throws IOException {
        Path report = folder.resolve("report.json");
        cluster.upgrade(chart(WEB, PASSING, configMap("old", "x"))).succeeds();

        FakeRun run =
                cluster.upgrade(chart(deployment("web", "v2"), FAILING), "--test", "--atomic", "--report=" + report);

        run.fails().says("test hooks failed", "Job/smoke");
        assertThat(cluster.history()).containsExactly("1 superseded", "2 failed", "3 deployed");
        assertThat(cluster.deleted()).isEmpty();
        assertThat(phases(2)).containsExactly("Failed");
        assertThat(phases(3)).containsExactly("");
        assertThat(Json.parse(Files.readString(report)).path("resources"))
                .filteredOn(each -> Json.text(each, "/name").equals("smoke"))
                .extracting(each -> Json.text(each, "/verdict"))
                .containsExactly("failed");
    }

    @Test
    void theFirstFailureEndsThemAndFailsTheRevision() {
        cluster.upgrade(chart(WEB, test("a", "broken"), test("b", "check")), "--test", "--no-hooks")
                .fails();

        assertThat(cluster.history()).containsExactly("1 failed");
        assertThat(phases(1)).containsExactly("Failed", "");
    }

    @Test
    void theyWaitForReadinessWhateverWaitSays() {
        FakeRun run = cluster.upgrade(chart(deployment("web", "broken"), PASSING), "--test", "--wait=false");

        assertThat(run.fails().written()).doesNotContain("Job/smoke");
    }

    @Test
    void deletePoliciesHoldAndTheGateKeepsData() {
        String policy = "helm.sh/hook-delete-policy";
        String disk = annotated(hook("test", claim("disk")), policy, "hook-succeeded");

        cluster.upgrade(chart(WEB, disk, annotated(mounting("disk", PASSING), policy, "hook-succeeded")), "--test")
                .succeeds();

        assertThat(cluster.deleted()).containsExactly("Job/smoke");
    }

    @Test
    void aSkippedTestIsNeitherRunNorRecorded() throws IOException {
        Path policy = Files.writeString(folder.resolve("p"), "resources: [{name: smoke, skip: true}]");

        cluster.upgrade(chart(WEB, FAILING), "--test", "--policy=" + policy)
                .succeeds()
                .says("--test has nothing to run");

        assertThat(phases(1)).containsExactly("");
    }

    @Test
    void aRollbackThatIsAskedToRunsTheRestoredRevisionsTests() {
        cluster.upgrade(chart(WEB, PASSING)).succeeds();
        cluster.upgrade(chart(deployment("web", "v2"), FAILING)).succeeds();

        cluster.rollback("--test").succeeds();

        assertThat(phases(3)).containsExactly("Succeeded");
    }

    @Test
    void waitRecordsThemAndLeavesTheStatus() {
        cluster.upgrade(chart(WEB, PASSING)).succeeds();

        waitAndTest().succeeds();
        assertThat(phases(1)).containsExactly("Succeeded");

        cluster.setOutcome("check", PodOutcome.BROKEN);
        waitAndTest().fails().says("Job/smoke");
        assertThat(phases(1)).containsExactly("Failed");
        assertThat(cluster.history()).containsExactly("1 deployed");
    }

    @Test
    void waitDoesNotReviveARevisionThatWasSupersededMeanwhile() {
        cluster.upgrade(chart(WEB, PASSING)).succeeds();
        cluster.once(writeOf("Job/smoke"), RequestFault.precededBy(() -> cluster.upgrade(chart(WEB))));

        waitAndTest().succeeds();

        assertThat(cluster.history()).containsExactly("1 superseded", "2 deployed");
        assertThat(Json.text(cluster.record(1), "/info/status")).isEqualTo("superseded");
        assertThat(phases(1)).containsExactly("Succeeded");
    }

    @Test
    void waitGivesItsVerdictWithoutTheRightToRecordIt() {
        cluster.upgrade(chart(WEB, PASSING)).succeeds();
        cluster.deny("update", "Secret");

        waitAndTest().succeeds().says("could not record the tests");
    }

    @Test
    void waitRunsNoTestOnARevisionThatIsHeld() {
        cluster.upgrade(chart(WEB, PASSING)).succeeds();
        cluster.edit(FakeCluster.recordRef(1), "helm", "metadata: {labels: {status: pending-install}}");

        assertThat(waitAndTest().fails().says("cannot run the tests").changes()).isEmpty();
    }
}
