package deploy.action;

import deploy.execute.Executor;
import deploy.kube.RunContext;
import deploy.model.ObjectId;
import deploy.plan.Plan;
import deploy.policy.Policy;
import deploy.release.History;
import deploy.release.HistoryPruner;
import deploy.release.RecoveryState;
import deploy.release.RecoveryState.RolloutState;
import deploy.release.RecoveryState.Stage;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.ReleaseStore;
import deploy.release.RetainedObjects;
import deploy.release.Revision;
import deploy.release.lock.LockAcquirer;
import deploy.release.lock.LockWaiter;
import deploy.release.lock.ReleaseLock;
import deploy.util.DeployException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** The release's records and their lock, as every command that writes uses them. */
public record Records(
        RunContext context,
        ReleaseStore store,
        LockWaiter waiter,
        LockAcquirer acquirer,
        HistoryPruner pruner,
        Executor executor) {
    /** How long the API server may go on calling a webhook after its configuration has been deleted. */
    private static final Duration ADMISSION_LAG = Duration.ofSeconds(10);

    /** Waits until no other run holds the release, and finishes what a killed one left half done. */
    History awaitTurn(Function<LockWaiter, History> wait) {
        context.discovery().prefetchCommon();
        while (true) {
            History history = wait.apply(waiter);
            Optional<Revision> interrupted = history.latest()
                    .filter(latest ->
                            !latest.status().isGood() && !latest.status().isRemoved())
                    .filter(latest -> !latest.replacements().isEmpty()
                            && latest.releaseIfReadable().isPresent());
            if (interrupted.isEmpty()) {
                return history;
            }
            Release release = interrupted.get().release();
            Optional<ReleaseLock> seized =
                    acquirer.seize(interrupted.get(), release.with(ReleaseStatus.PENDING_UPGRADE));
            if (seized.isPresent()) {
                try (ReleaseLock lock = seized.get()) {
                    finishReplacements(lock, release.with(ReleaseStatus.FAILED));
                }
                return wait.apply(waiter);
            }
        }
    }

    private void finishReplacements(ReleaseLock lock, Release failed) {
        try {
            executor.finishReplacements(lock);
        } finally {
            lock.finish(failed, lock.revision().recoveryState());
        }
    }

    /**
     * The recovery state with which a new revision of this run is stored.
     *
     * @param undoable whether the run promises to remove what it creates if it fails
     * @param found the objects that are new to the release and already in the cluster
     */
    RecoveryState pendingState(
            Policy policy,
            boolean undoable,
            Set<ObjectId> found,
            Map<Integer, RolloutState> rollouts,
            Map<ObjectId, Integer> restarts) {
        Optional<Instant> startedAt = Optional.of(waiter.startedAt());
        return new RecoveryState(
                startedAt,
                Stage.APPLIED,
                undoable,
                found,
                RetainedObjects.NONE,
                policy.file().storedPart(),
                rollouts,
                restarts,
                Set.of(),
                Set.of());
    }

    /** Creates the revision's pending record. Empty if the history has changed, and must be read again. */
    Optional<ReleaseLock> lock(PlannedRevision next) {
        return pruner.withRoomForRecord(
                next.history(),
                () -> acquirer.open(next.history(), next.release(), next.labels(), next.recoveryState()));
    }

    /** Stores the outcome, lets go of the lock, and tidies the older records. */
    Revision finish(History history, ReleaseLock lock, Release outcome, RecoveryState state) {
        Revision stored = lock.finish(outcome, state);
        pruner.tidy(history.with(stored));
        return stored;
    }

    /** If admission blocks the record, first deletes the webhooks and policies that the command was to delete anyway. */
    void unblock(Revision record, Supplier<Plan> admissionDeletions) {
        if (store.isBlockedByAdmission(record)
                && !executor.run(admissionDeletions.get()).orThrow().deleted().isEmpty()) {
            context.awaitBriefly(ADMISSION_LAG, Duration.ofMillis(250), () -> !store.isBlockedByAdmission(record));
        }
    }

    static DeployException notFound() {
        return new DeployException("release: not found");
    }
}
