package deploy.release.lock;

import static deploy.kube.MockCluster.status;
import static deploy.release.Histories.release;
import static deploy.release.ReleaseStatus.DEPLOYED;
import static deploy.release.ReleaseStatus.FAILED;
import static deploy.release.ReleaseStatus.PENDING_ROLLBACK;
import static deploy.release.ReleaseStatus.PENDING_UPGRADE;
import static deploy.release.ReleaseStatus.SUPERSEDED;
import static deploy.release.ReleaseStatus.UNINSTALLING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.kube.ApiResource;
import deploy.kube.MockCluster;
import deploy.kube.RunContext;
import deploy.kube.WriteFence;
import deploy.model.KubeObject;
import deploy.release.History;
import deploy.release.HistoryPruner;
import deploy.release.RecoveryState;
import deploy.release.Release;
import deploy.release.ReleaseId;
import deploy.release.ReleaseStatus;
import deploy.release.ReleaseStore;
import deploy.release.Revision;
import deploy.release.RunInfo;
import deploy.release.StorageDriver;
import io.fabric8.mockwebserver.http.MockResponse;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The lock, the wait for it and the tidying after it, against a server that stores records. */
class ReleaseLockTest {
    private static final LockTiming FROZEN = new LockTiming(Duration.ofHours(1), Duration.ofHours(4));
    private static final LockTiming LIVELY = new LockTiming(Duration.ofMillis(100), Duration.ofMinutes(1));
    private static final LockTiming HASTY = new LockTiming(Duration.ofMillis(500), Duration.ofMillis(300));

    @RegisterExtension
    final MockCluster server = new MockCluster();

    /** One run of the program. */
    private record Run(RunContext context, ReleaseStore records, WriteFence fence) {
        Optional<ReleaseLock> open(History history, LockTiming timing) {
            return new LockAcquirer(context, records, timing, fence, Holder.name(RunInfo.in(Map.of()), ""))
                    .open(history, release(history.nextNumber(), PENDING_UPGRADE), Map.of(), RecoveryState.NONE);
        }

        ReleaseLock lock(LockTiming timing) {
            return open(records.history(), timing).orElseThrow();
        }

        History await(LockTiming timing, boolean breakLock) {
            return new LockWaiter(context, records, timing, new RunOrder(context.now()), breakLock, context.timeout())
                    .await();
        }
    }

    @Test
    void ofTwoRunsThatReadTheSameHistoryOneGetsTheLock() {
        History empty = run().records().history();
        try (ReleaseLock first = run().open(empty, FROZEN).orElseThrow()) {
            assertThat(run().open(empty, FROZEN)).isEmpty();
            first.finish(first.release().with(DEPLOYED), RecoveryState.NONE);
        }
        assertThat(statuses()).containsExactly(DEPLOYED);
    }

    @Test
    void anUninstallThatStartedMeanwhileWins() {
        leftByHelm(DEPLOYED);
        Run uninstall = run();
        History before = uninstall.records().history();
        new LockAcquirer(uninstall.context(), uninstall.records(), FROZEN, uninstall.fence(), "an uninstall")
                .seize(before.latest().orElseThrow(), release(1, UNINSTALLING))
                .orElseThrow()
                .close();

        assertThat(run().open(before, FROZEN)).isEmpty();
        assertThat(statuses()).containsExactly(UNINSTALLING);
    }

    @Test
    void aLiveHolderIsNeverDisplaced() {
        try (ReleaseLock held = run().lock(LIVELY)) {
            assertThatThrownBy(() -> run(Duration.ofMillis(1), Duration.ZERO)
                            .await(new LockTiming(LIVELY.beat(), FROZEN.silence()), true))
                    .hasMessageContaining("is alive");
            held.confirm();
        }
    }

    @Test
    void aSilentHolderIsReplacedAndCanThenStoreNothing() {
        try (ReleaseLock held = run().lock(FROZEN)) {
            run().await(HASTY, false);

            assertThatThrownBy(() -> held.finish(held.release().with(DEPLOYED), RecoveryState.NONE))
                    .isInstanceOf(ReleaseLock.Lost.class);
            assertThatThrownBy(held::confirm).isInstanceOf(ReleaseLock.Lost.class);
        }
        assertThat(statuses()).containsExactly(FAILED);
    }

    @Test
    void aHolderStopsWhenHelmRollsBackOverIt() {
        Run run = run();
        try (ReleaseLock held = run.lock(LIVELY)) {
            Release helms = release(held.release().revision() + 1, DEPLOYED);
            run.records().create(run.records().draft(helms, Map.of(), RecoveryState.NONE), helms);

            assertThatThrownBy(() -> run.context().stop().sleep(Duration.ofMinutes(1)))
                    .isInstanceOf(ReleaseLock.Lost.class);
        }
    }

    @Test
    void silenceDoesNotCountWhileTheServerIsOutOfReach() {
        run().lock(FROZEN).close();
        server.requests.clear();
        server.answer(request -> server.requests.size() > 2 ? status(503, "down") : server.stored(request));

        assertThatThrownBy(() -> run(Duration.ofSeconds(1), Duration.ZERO).await(HASTY, false))
                .hasMessage("down");
        assertThat(server.requests).noneMatch(request -> request.startsWith("PUT"));
    }

    @Test
    void aHolderThatCannotRenewItsLockWritesNoObject() {
        Run run = run(Duration.ofMillis(200), Duration.ZERO);
        try (ReleaseLock lapsed = run.lock(new LockTiming(FROZEN.beat(), FROZEN.beat()))) {
            KubeObject any = lapsed.revision().metadata();
            assertThatThrownBy(() -> run.context().cluster().writer().replace(ApiResource.SECRETS, any))
                    .hasMessageContaining("could not be renewed");
        }
    }

    @Test
    void helmsPendingRecordIsDeadAfterFifteenMinutesOrTheTimeoutIfThatIsLonger() {
        leftByHelm(PENDING_UPGRADE);
        assertThatThrownBy(
                        () -> run(Duration.ofMillis(1), Duration.ofMinutes(10)).await(HASTY, false))
                .hasMessageContaining("--break-lock");
        Run late = run(Duration.ofMillis(1), Duration.ofMinutes(16));
        assertThatThrownBy(() -> new LockWaiter(
                                late.context(),
                                late.records(),
                                HASTY,
                                new RunOrder(Instant.MAX),
                                false,
                                Duration.ofHours(1))
                        .await())
                .hasMessageContaining("--break-lock");

        late.await(HASTY, false);

        assertThat(statuses()).containsExactly(FAILED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCreateWhoseAnswerWasLostIsNeitherDoubledNorFailed(boolean itFilledTheQuota) {
        AtomicBoolean created = new AtomicBoolean();
        server.answer(request -> {
            MockResponse answer = server.stored(request);
            if (!request.getMethod().equals("POST")) {
                return answer;
            }
            if (!created.getAndSet(true)) {
                return status(504, "timed out");
            }
            return itFilledTheQuota ? status(403, "exceeded quota: q") : answer;
        });

        run().lock(FROZEN).close();

        assertThat(statuses()).containsExactly(PENDING_UPGRADE);
    }

    @Test
    void aRollbackTakesTheLockOverWithoutAGap() {
        try (ReleaseLock lock = run().lock(FROZEN)) {
            server.requests.clear();
            lock.handOver(
                    lock.release().with(FAILED),
                    RecoveryState.NONE,
                    release(2, PENDING_ROLLBACK),
                    Map.of(),
                    RecoveryState.NONE);
        }
        assertThat(server.requests).map(request -> request.split(" ")[0]).containsExactly("PATCH", "POST", "PUT");
        assertThat(statuses()).containsExactly(FAILED, PENDING_ROLLBACK);
    }

    @Test
    void tidyingLeavesOneDeployedRevisionAndNonePending() {
        leftByHelm(SUPERSEDED, DEPLOYED, PENDING_UPGRADE, FAILED, DEPLOYED);
        Run run = run();

        new HistoryPruner(run.context(), run.records(), 4).tidy(run.records().history());

        assertThat(statuses()).containsExactly(SUPERSEDED, FAILED, FAILED, DEPLOYED);
    }

    private void leftByHelm(ReleaseStatus... statuses) {
        ReleaseStore records = run().records();
        for (int i = 0; i < statuses.length; i++) {
            Release release = release(i + 1, statuses[i]);
            records.create(records.draft(release, Map.of(), RecoveryState.NONE), release);
        }
    }

    private List<ReleaseStatus> statuses() {
        return run().records().history().revisions().stream()
                .map(Revision::status)
                .toList();
    }

    private Run run() {
        return run(Duration.ofMinutes(1), Duration.ZERO);
    }

    private Run run(Duration timeout, Duration later) {
        WriteFence fence = new WriteFence();
        RunContext context =
                server.context(timeout, Clock.offset(Clock.systemUTC(), later)).forRelease(fence);
        ReleaseId id = new ReleaseId("r", "shop");
        return new Run(
                context,
                new ReleaseStore(context, StorageDriver.SECRET, id, RunInfo.in(Map.of()), error -> error),
                fence);
    }
}
