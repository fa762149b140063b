package deploy.cli;

import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.PodOutcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DiffCommandTest {
    private static final FakeChart CHART = chart(configMap("a", "one"), secret("db", "hunter22"));

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private FakeRun diff(FakeChart chart, String flags) {
        return cluster.run(chart, ("diff upgrade r repo/chart " + flags).split(" "));
    }

    @Test
    void itTakesWhatHelmfilePasses() {
        FakeRun run = diff(
                CHART,
                "--allow-unreleased --kube-version 1.34.0 --api-versions a/v1 --disable-validation --color --context 5"
                        + " --namespace new --detailed-exitcode --strip-trailing-cr --find-renames 0.5 --include-tests --show-secrets"
                        + " --output dyff --reset-values --three-way-merge --dry-run=server");

        assertThat(run.exitCode()).as("%s", run).isEqualTo(2);
        assertThat(run.stdout()).contains("\033[32m+ Namespace/new: create").doesNotContain("hunter22");
    }

    @Test
    void whatIsSuppressedIsNamedWithoutItsContent() {
        assertThat(diff(CHART, "--install --suppress ConfigMap --suppress-secrets")
                        .succeeds()
                        .stdout())
                .startsWith("+ Secret/db: create\n+ ConfigMap/a: create\n\n");
        assertThat(diff(CHART, "--install --suppress-output-line-regex value:")
                        .succeeds()
                        .stdout())
                .contains("password")
                .doesNotContain("one");
        diff(CHART, "--install --suppress-output-line-regex (").fails().says("invalid argument");
    }

    @Test
    void aRefusalIsAChangeSinceAnotherReleaseMayCureIt() {
        cluster.create(configMap("a", "foreign"));

        FakeRun run = diff(CHART, "--allow-unreleased --detailed-exitcode");

        assertThat(run.says("would be refused: ConfigMap/a").exitCode()).isEqualTo(2);
    }

    @Test
    void anUpgradeIsDueAfterAFailureEvenIfNoObjectChanges() {
        FakeChart chart = chart(hook("post-upgrade", job("check", "flaky")));
        cluster.upgrade(chart).succeeds();
        diff(chart, "--detailed-exitcode").succeeds();

        cluster.setOutcome("flaky", PodOutcome.BROKEN);
        cluster.upgrade(chart).fails();

        assertThat(diff(chart, "--detailed-exitcode")
                        .says("revision 2 is marked failed")
                        .exitCode())
                .isEqualTo(2);
    }

    @Test
    void thePluginsOtherCommandsAreRefused() {
        cluster.run(CHART, "diff", "rollback", "r", "1").fails().says("only: deploy diff upgrade");
    }
}
