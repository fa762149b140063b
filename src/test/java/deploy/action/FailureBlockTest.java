package deploy.action;

import static deploy.fake.ApiCall.writeOf;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a failure is explained. */
class FailureBlockTest {
    private static final String GOOD = deployment("web", "v1");
    private static final String BROKEN = deployment("web", "broken");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private static FakeChart withSecrets(String workload, String password, String checksum) {
        String annotations = "spec: {template: {metadata: {annotations: {config-hash: %s, api-token: %s-token}}}}";
        return chart(
                secret("db", password),
                merged(reading("db", "password", workload), annotations.formatted(checksum, checksum)));
    }

    @Test
    void itShowsWhatChangedSinceTheLastGoodRevisionWithoutSecrets() {
        cluster.upgrade(withSecrets(GOOD, "first-password", "aaaa1111bbbb")).succeeds();
        FakeChart bad = withSecrets(BROKEN, "second-password", "cccc2222dddd");
        cluster.upgrade(bad).fails();

        FakeRun run = cluster.upgrade(bad).fails();

        run.says("changed    containers[main].image: v1 -> broken", "Secret/db", "(old value) -> (new value)");
        assertThat(run.stderr()).doesNotContain("first-password", "second-password", "aaaa1111", "cccc2222");
    }

    @Test
    void aValueThatDiffersOnlyWhereItIsMaskedSaysSo() {
        String url = "spec: {template: {metadata: {annotations: {db: 'postgres://app:%s@db/orders'}}}}";
        cluster.upgrade(chart(merged(GOOD, url.formatted("first-password")))).succeeds();

        cluster.upgrade(chart(merged(BROKEN, url.formatted("second-password"))))
                .fails()
                .says("annotations.db: differs where it is masked");
    }

    @Test
    void anUnchangedTestPointsAtWhatChangedElsewhere() {
        String test = hook("test", job("smoke", "broken"));
        cluster.upgrade(chart(test, configMap("a", "1"), configMap("b", "1"))).succeeds();

        cluster.upgrade(chart(test, configMap("a", "1"), configMap("b", "2")), "--test")
                .fails()
                .says("changed    nothing in its spec", "elsewhere: ConfigMap/b\n");
    }

    @Test
    void aFailedPreHookIsNotSaidToHaveChangedTheRelease() {
        cluster.upgrade(chart(GOOD)).succeeds();

        cluster.upgrade(chart(BROKEN, hook("pre-upgrade", job("migrate", "broken"))))
                .fails()
                .says("Revision 2 failed in a pre hook, before the apply.");
    }

    @Test
    void itSaysSoIfTheWorkloadWasAlreadyFailing() {
        cluster.upgrade(chart(GOOD)).succeeds();
        assertThat(cluster.upgrade(chart(BROKEN)).fails().stderr()).doesNotContain("already failing");

        cluster.upgrade(chart(BROKEN, configMap("a", "1")))
                .fails()
                .says("already failing before this run", "--skip Deployment/web leaves it out");
    }

    @ParameterizedTest
    @ValueSource(strings = {"atomic", "rollback-on-failure"})
    void theCauseComesBeforeTheUndoAndTheFlagIsAsItWasTyped(String flag) {
        cluster.upgrade(chart(GOOD)).succeeds();

        FakeRun run = cluster.upgrade(chart(BROKEN), "--" + flag).fails();

        assertThat(run.stderr().lines().filter(line -> line.startsWith("Error: ")))
                .singleElement()
                .asString()
                .contains("rolled back due to " + flag + " being set: Deployment/web: ", "InvalidImageName");
        assertThat(run.stderr())
                .containsSubsequence("InvalidImageName", "Revision 2 failed; undoing it", "Restoring revision 1");
        assertThat(cluster.record(2).at("/info/description").asString()).contains("InvalidImageName");
    }

    @Test
    void aFailureWithNoDiagnosisIsAlsoExplainedBeforeTheUndo() {
        cluster.upgrade(chart(GOOD)).succeeds();
        cluster.once(writeOf("Deployment/web"), RequestFault.forbid());

        FakeRun run =
                cluster.upgrade(chart(deployment("web", "v2")), "--atomic").fails();

        assertThat(run.stderr()).containsSubsequence("Revision 2 failed: Deployment/web: ", "Undoing it", "Restoring");
    }

    @Test
    void onlyATestedRollbackIsCalledHealthy() {
        String test = hook("test", job("smoke", "v1"));
        cluster.upgrade(chart(GOOD, test), "--test").succeeds();

        FakeRun undone =
                cluster.upgrade(chart(BROKEN, test), "--test", "--atomic").fails();

        assertThat(undone.says("now runs and is ready.").stderr()).doesNotContain("healthy");
        cluster.upgrade(chart(deployment("web", "v2"), test)).succeeds();
        cluster.rollback("1", "--test").succeeds().says("now runs and is healthy: its tests have passed.");
    }

    @Test
    void aRollbackDoesNotCallWhatIsUnverifiedReady() {
        cluster.create(crd("Widget"));
        cluster.upgrade(chart(GOOD, custom("Widget", "w"))).succeeds();

        FakeRun run = cluster.upgrade(chart(BROKEN, custom("Widget", "w")), "--atomic", "--failure-grace=0s");

        run.fails().says("now runs, but nothing has shown that Widget/w works.");
    }
}
