package deploy.action;

import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.kept;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.PodOutcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class SkipUnchangedTest {
    private static final String SKIP = "--skip-unchanged";
    private static final FakeChart SAME = withMigration("v1");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private static FakeChart withMigration(String image) {
        return chart(deployment("web", "app"), configMap("a", "1"), hook("pre-upgrade", job("migrate", image)));
    }

    @BeforeEach
    void install() {
        cluster.upgrade(SAME, SKIP).succeeds();
    }

    @Test
    void nothingIsWrittenAndNoHookRuns() {
        FakeRun run = cluster.upgrade(SAME, SKIP).succeeds().says("revision 1 already has this chart");

        assertThat(run.requests()).noneMatch(ApiCall::isWrite);
        assertThat(run.stdout()).startsWith("Release \"r\" is unchanged.").contains("REVISION: 1");
    }

    @Test
    void aBrokenReleaseStillFails() {
        cluster.setOutcome("app", PodOutcome.BROKEN);

        FakeRun run = cluster.upgrade(SAME, SKIP, "--atomic", "--allowed-failures=0", "--timeout=2s");

        assertThat(run.fails().says("Deployment/web").requests()).noneMatch(ApiCall::isWrite);
    }

    @Test
    void driftOrAChangedHookMakesARevision() {
        cluster.edit("ConfigMap/a", "kubectl-edit", "data: {value: edited}");
        cluster.upgrade(SAME, SKIP).succeeds();
        cluster.upgrade(withMigration("v2"), SKIP, "--no-hooks").succeeds();

        assertThat(cluster.history()).containsExactly("1 superseded", "2 superseded", "3 deployed");
    }

    @Test
    void aFailedRevisionIsFollowedByAGoodOne() {
        cluster.setOutcome("bad", PodOutcome.BROKEN);
        cluster.upgrade(withMigration("bad")).fails();

        cluster.upgrade(SAME, SKIP).succeeds();

        assertThat(cluster.history()).containsExactly("1 superseded", "2 failed", "3 deployed");
    }

    /** A subchart and a post-renderer leave no trace in the record's chart. */
    @Test
    void aManifestThatOnlyCatchesUpWithTheClusterIsRecorded() {
        cluster.edit("ConfigMap/a", "kubectl-edit", "data: {value: edited}");

        cluster.upgrade(
                        chart(
                                deployment("web", "app"),
                                configMap("a", "edited"),
                                hook("pre-upgrade", job("migrate", "v1"))),
                        SKIP)
                .succeeds();

        assertThat(cluster.history()).containsExactly("1 superseded", "2 deployed");
    }

    @Test
    void anObjectThatLeavesAndIsKeptMakesARevision() {
        cluster.upgrade(chart(configMap("a", "1"), kept(configMap("b", "1")))).succeeds();

        cluster.upgrade(chart(configMap("a", "1")), SKIP).succeeds();
        cluster.upgrade(chart(configMap("a", "1")), SKIP).succeeds();

        assertThat(cluster.history()).endsWith("3 deployed");
    }

    @Test
    void aNewPolicyIsStoredAndThenItsIgnoredFieldsMayDiffer(@TempDir Path folder) throws IOException {
        String policy = "--policy="
                + Files.writeString(folder.resolve("p"), "resources: [{name: a, ignoreFields: [data.value]}]");
        cluster.upgrade(chart(configMap("a", "1"))).succeeds();

        cluster.upgrade(chart(configMap("a", "1")), SKIP, policy).succeeds();
        cluster.upgrade(chart(configMap("a", "random")), SKIP, policy).succeeds();

        assertThat(cluster.history()).endsWith("3 deployed");
    }
}
