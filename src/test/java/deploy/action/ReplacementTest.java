package deploy.action;

import static deploy.fake.ApiCall.deleteOf;
import static deploy.fake.ApiCall.writeOf;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.statefulSet;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An object that is deleted and created anew, by a run that is cut short in between. */
class ReplacementTest {
    private static final String OLD = statefulSet("db", "v1");
    private static final FakeChart NEW = chart(merged(OLD, "spec: {serviceName: other}"));
    private static final String RECREATE = "--recreate-on-immutable";

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @BeforeEach
    void installAndScaleByHand() {
        cluster.upgrade(chart(OLD)).succeeds();
        cluster.edit("StatefulSet/db", "autoscaler", "spec: {replicas: 2}");
    }

    private void assertReplaced() {
        assertThat(cluster.get("StatefulSet/db").number("/spec/replicas", 0)).isEqualTo(2);
        assertThat(cluster.all("Secret")).noneMatch(record -> record.at("/data").has("deploy-operation"));
    }

    @Test
    void aSignalWaitsForTheSuccessor() {
        cluster.once(deleteOf("StatefulSet/db"), RequestFault.sigterm());

        cluster.upgrade(NEW, RECREATE).fails().says("SIGTERM");

        assertReplaced();
    }

    @ParameterizedTest
    @ValueSource(strings = {"upgrade", "rollback"})
    void theNextCommandFinishesItAfterAKill(String command) {
        cluster.once(deleteOf("StatefulSet/db"), RequestFault.kill().afterTakingEffect());
        cluster.upgrade(NEW, RECREATE);
        assertThat(cluster.has("StatefulSet/db")).isFalse();

        FakeRun next = command.equals("upgrade") ? cluster.upgrade(NEW) : cluster.rollback("1", RECREATE);

        next.succeeds().says("Finishing the replacement of StatefulSet/db");
        assertReplaced();
    }

    @Test
    void anUninstallFinishesItAndSoLeavesNoPod() {
        cluster.once(deleteOf("StatefulSet/db"), RequestFault.kill().afterTakingEffect());
        cluster.upgrade(NEW, RECREATE);

        assertThat(cluster.uninstall().succeeds().changes())
                .containsExactly("write StatefulSet/db", "delete StatefulSet/db");
    }

    @Test
    void oneThatHadDeletedNothingIsDropped() {
        cluster.once(deleteOf("StatefulSet/db"), RequestFault.kill());
        cluster.upgrade(NEW, RECREATE);

        assertThat(cluster.upgrade(chart(OLD)).succeeds().changes()).isEmpty();
        assertReplaced();
    }

    @Test
    void theOldStatefulSetComesBackIfItsSuccessorIsRefusedAfterAll() {
        cluster.always(
                writeOf("StatefulSet/db").and(call -> call.body().at("/spec").has("serviceName")),
                RequestFault.refuse("not any more"));

        cluster.upgrade(NEW, RECREATE).fails().says("not any more");

        assertReplaced();
    }

    @Test
    void aDeploymentKeepsAReplicaCountThatTheChartLeavesToOthers() {
        String web = deployment("web", "v1");
        cluster.upgrade(chart(OLD, web)).succeeds();
        cluster.edit("Deployment/web", "autoscaler", "spec: {replicas: 3}");

        cluster.upgrade(
                        chart(
                                OLD,
                                merged(
                                        web,
                                        "spec: {selector: {matchLabels: {tier: a}}, template: {metadata: {labels: {tier: a}}}}")),
                        RECREATE)
                .succeeds();

        assertThat(cluster.get("Deployment/web").number("/spec/replicas", 0)).isEqualTo(3);
    }

    @Test
    void thePrintedRollbackCommandHasTheFlagsThatItNeeds() {
        FakeChart broken = chart(merged(OLD, "spec: {serviceName: other}"), deployment("web", "broken"));

        cluster.upgrade(broken, RECREATE, "--kube-context=fake")
                .fails()
                .says("deploy rollback r 1 -n apps --kube-context fake --recreate-on-immutable");

        cluster.rollback("1", "--kube-context", "fake", RECREATE).succeeds();
    }
}
