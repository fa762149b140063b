package deploy.action;

import static deploy.fake.ApiCall.writeOf;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.PodOutcome;
import deploy.fake.RequestFault;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LockingTest {
    private static final FakeChart SLOW = chart(deployment("web", "slow"), configMap("first", "1"));
    private static final FakeChart NEXT = chart(deployment("web", "v2"));

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @Test
    void aRivalWaitsForTheHolderAndThenRuns() {
        FakeRun holder = holdTheLock();

        FakeRun rival = cluster.startUpgrade(NEXT).awaitOutput("in another run");
        assertThat(rival.requests()).noneMatch(ApiCall::isWrite);
        cluster.setOutcome("slow", PodOutcome.HEALTHY);

        holder.succeeds();
        assertThat(rival.succeeds().deleted()).containsExactly("ConfigMap/first");
        assertThat(cluster.history()).containsExactly("1 superseded", "2 deployed");
    }

    @Test
    void onlyARollbackThatBreaksTheLockDisplacesALiveHolder() {
        FakeRun holder = holdTheLock();

        for (FakeRun rival : List.of(
                cluster.upgrade(NEXT, "--break-lock", "--timeout=50ms"),
                cluster.rollback("1", "--timeout=50ms"),
                cluster.uninstall("--break-lock", "--timeout=50ms"))) {
            rival.fails().says("another operation (install/upgrade/rollback) is in progress");
            assertThat(rival.requests()).noneMatch(ApiCall::isWrite);
        }

        cluster.setOutcome("slow", PodOutcome.HEALTHY);
        holder.succeeds();
    }

    @Test
    void theNextRunTakesOverFromAKilledOneAndPrunesWhatItCreated() {
        cluster.upgrade(NEXT).succeeds();
        cluster.once(writeOf("Deployment/web"), RequestFault.kill());
        cluster.upgrade(SLOW);
        assertThat(cluster.history()).containsExactly("1 deployed", "2 pending-upgrade");

        FakeRun next = cluster.upgrade(NEXT).succeeds().says("taking over");

        assertThat(next.deleted()).containsExactly("ConfigMap/first");
        assertThat(cluster.history()).containsExactly("1 superseded", "2 failed", "3 deployed");
    }

    @Test
    void aRunThatLosesTheLockStopsAndUndoesNothing() {
        FakeRun holder = holdTheLock("--atomic");

        cluster.edit(FakeCluster.recordRef(1), "helm", "metadata: {annotations: {deploy/holder: another run}}");

        assertThat(holder.fails().says("another run has taken over").deleted()).isEmpty();
        assertThat(cluster.history()).containsExactly("1 pending-install");
    }

    @Test
    void helmsPendingRecordIsTakenOverOnlyWithBreakLock() {
        cluster.once(writeOf("Deployment/web"), RequestFault.kill());
        cluster.upgrade(SLOW);
        cluster.edit(FakeCluster.recordRef(1), "helm", "metadata: {annotations: null}");

        assertThat(cluster.upgrade(NEXT, "--timeout=200ms")
                        .fails()
                        .says("--break-lock")
                        .changes())
                .isEmpty();

        cluster.upgrade(NEXT, "--break-lock").succeeds();
        assertThat(cluster.history()).containsExactly("1 failed", "2 deployed");
    }

    @Test
    void aRollbackBreaksTheLockOfALiveRunWhichUndoesNothing() {
        cluster.upgrade(NEXT).succeeds();
        FakeRun holder = cluster.startUpgrade(SLOW, "--atomic")
                .await(() -> cluster.get("Deployment/web").generation() == 2);

        FakeRun mistyped = cluster.rollback("7", "--break-lock").fails().says("no 7 version");
        assertThat(mistyped.requests()).noneMatch(ApiCall::isWrite);

        FakeRun rollback = cluster.rollback("--break-lock").succeeds().says("taking revision 2 from another run");

        assertThat(holder.fails().says("another run has taken over revision 2").changes())
                .containsExactly("write ConfigMap/first", "write Deployment/web");
        assertThat(rollback.deleted()).containsExactly("ConfigMap/first");
        assertThat(cluster.history()).containsExactly("1 superseded", "2 failed", "3 deployed");
    }

    @Test
    void aRollbackBreaksTheLockOfARunThatDoesNotAnswer() {
        cluster.upgrade(NEXT).succeeds();
        cluster.once(writeOf("Deployment/web"), RequestFault.kill());
        cluster.upgrade(SLOW);

        cluster.rollback("--break-lock").succeeds().says("Waiting until it has stopped");

        assertThat(cluster.history()).containsExactly("1 superseded", "2 failed", "3 deployed");
    }

    private FakeRun holdTheLock(String... flags) {
        return cluster.startUpgrade(SLOW, flags).await(() -> cluster.has("Deployment/web"));
    }
}
