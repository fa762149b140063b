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
import java.util.concurrent.CompletableFuture;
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

    @Test
    void aQueuedRunDoesNotGetAheadOfARollbackThatBreaksTheLock() {
        cluster.upgrade(NEXT).succeeds();
        FakeRun holder = cluster.startUpgrade(SLOW).await(() -> cluster.has("ConfigMap/first"));
        FakeRun queued = cluster.startUpgrade(SLOW).awaitOutput("in another run");
        // The rollback is slow to make its record, and the queued run has several more looks meanwhile.
        cluster.once(writeOf(FakeCluster.recordRef(3)), RequestFault.precededBy(() -> {
            int seen = queued.requests().size();
            queued.await(() -> queued.requests().size() > seen + 40 || cluster.has(FakeCluster.recordRef(3)));
        }));

        cluster.rollback("--break-lock", "--timeout=5s").succeeds();

        holder.fails();
        assertThat(queued.fails().says("superseded").changes()).isEmpty();
        assertThat(cluster.history()).containsExactly("1 superseded", "2 failed", "3 deployed");
        assertThat(cluster.record(2).toString()).contains("Interrupted by rollback --break-lock");
    }

    @Test
    void aRunThatGetsInWhileTheRollbackPlansIsStoppedToo() {
        cluster.upgrade(NEXT).succeeds();
        cluster.once(writeOf("Deployment/web"), RequestFault.refuse("not now"));
        cluster.upgrade(SLOW).fails();
        CompletableFuture<Void> rollbackHasPlanned = new CompletableFuture<>();
        cluster.once(writeOf(FakeCluster.recordRef(3)), RequestFault.precededBy(rollbackHasPlanned::join));
        FakeRun rival = cluster.startUpgrade(SLOW);
        rival.await(() -> rival.requests().stream().anyMatch(writeOf(FakeCluster.recordRef(3))));
        cluster.once(writeOf(FakeCluster.recordRef(3)), RequestFault.precededBy(() -> {
            rollbackHasPlanned.complete(null);
            rival.await(() -> cluster.has(FakeCluster.recordRef(3)));
        }));

        cluster.rollback("--break-lock", "--timeout=5s").succeeds().says("taking revision 3");

        rival.fails().says("another run has taken over");
        assertThat(cluster.history()).containsExactly("1 superseded", "2 failed", "3 failed", "4 deployed");
    }

    @Test
    void aRollbackThatFailsAfterBreakingTheLockLetsGo() {
        cluster.upgrade(NEXT).succeeds();
        FakeRun holder = cluster.startUpgrade(SLOW).await(() -> cluster.has("ConfigMap/first"));
        cluster.always(writeOf(FakeCluster.recordRef(3)), RequestFault.forbid());

        cluster.rollback("--break-lock").fails();

        holder.fails();
        assertThat(cluster.history()).containsExactly("1 deployed", "2 failed");
    }

    @Test
    void aHeartbeatCarriesNoContent() {
        FakeRun holder = holdTheLock();
        holder.await(() -> recordWrites(holder, "patch").size() > 2);
        cluster.setOutcome("slow", PodOutcome.HEALTHY);

        assertThat(recordWrites(holder.succeeds(), "patch"))
                .noneMatch(call -> call.body().has("data"));
        assertThat(recordWrites(holder, "update")).hasSize(1);
        assertThat(cluster.record(1).at("/info/status").asString()).isEqualTo("deployed");
    }

    @Test
    void anAccountThatMayNotPatchRecordsStillKeepsTheLock() {
        cluster.deny("patch", "Secret");
        FakeRun holder = holdTheLock();
        holder.await(() -> recordWrites(holder, "update").size() > 2);
        cluster.setOutcome("slow", PodOutcome.HEALTHY);

        assertThat(recordWrites(holder.succeeds(), "patch")).hasSize(1);
    }

    private static List<ApiCall> recordWrites(FakeRun run, String verb) {
        return run.requests().stream()
                .filter(call -> call.isRecord() && call.verb().equals(verb))
                .toList();
    }

    private FakeRun holdTheLock(String... flags) {
        return cluster.startUpgrade(SLOW, flags).await(() -> cluster.has("Deployment/web"));
    }
}
