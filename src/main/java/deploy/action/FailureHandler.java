package deploy.action;

import deploy.action.RunOptions.OnFailure;
import deploy.action.RunResult.Undo;
import deploy.action.UndoScope.Sparing;
import deploy.kube.KubeClient.Cascade;
import deploy.model.ObjectId;
import deploy.plan.Plan;
import deploy.plan.Planner.Target;
import deploy.release.History;
import deploy.release.RecoveryState;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import deploy.release.lock.ReleaseLock;
import deploy.util.DeployException;
import deploy.util.StopSignal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Records a failure, and cleans up or rolls back if that was asked for, under the same lock. */
final class FailureHandler {
    /** @param changedCluster whether the run may have changed anything but its record */
    record Failure(PlannedRevision revision, ReleaseLock lock, DeployException cause, boolean changedCluster) {
        int number() {
            return revision.release().revision();
        }
    }

    private final ReleaseSession session;
    private final RunOptions options;
    private final RollbackPlanner rollbackPlanner;
    private History history = new History(List.of());

    FailureHandler(ReleaseSession session, RollbackPlanner rollbackPlanner) {
        this.session = session;
        this.options = session.options();
        this.rollbackPlanner = rollbackPlanner;
    }

    /** @param deploy takes the cluster to a revision whose lock is held */
    RunResult handle(Failure failure, Consumer<PlannedRevision> deploy) {
        if (failure.cause() instanceof ReleaseLock.Lost) {
            return new RunResult.Failed(failure.cause(), "");
        }
        history = failure.revision().history().with(failure.lock().revision());
        // A killed run may have left an undo to finish, even if this one changed nothing.
        boolean owed = failure.revision().history().unfinished().stream()
                .anyMatch(revision -> revision.notes().undoable());
        if (options.onFailure() == OnFailure.LEAVE || !(failure.changedCluster() || owed)) {
            return leave(failure, failure.changedCluster());
        }
        session.context().stop().resume();
        session.events()
                .step("Revision " + failure.number() + " failed: "
                        + failure.cause().getMessage());
        Undo undo = options.onFailure() == OnFailure.CLEAN_UP
                ? Undo.CLEAN_UP
                : history.lastGood().isPresent() ? Undo.ROLLBACK : Undo.UNINSTALL;
        try {
            return switch (undo) {
                case CLEAN_UP -> cleanUp(failure);
                case ROLLBACK -> rollBack(failure, deploy);
                case UNINSTALL -> uninstall(failure);
            };
        } catch (RuntimeException | VirtualMachineError thrown) {
            return undoFailed(failure, undo, DeployException.of(thrown));
        }
    }

    private RunResult leave(Failure failure, boolean changedCluster) {
        RecoveryState planned = failure.revision().notes();
        record(
                failure.lock(),
                failedRelease(failure),
                changedCluster ? planned : new RecoveryState(false, planned.found(), List.of(), Optional.empty()));
        return new RunResult.Failed(failure.cause(), changedCluster ? stillInPlace(failure) : nothingChanged(failure));
    }

    private String nothingChanged(Failure failure) {
        return history.lastGood()
                .filter(good -> failure.revision().history().unfinished().isEmpty())
                .map(good -> "Nothing was changed: revision " + good.number() + " still runs.")
                .orElse("Nothing was changed.");
    }

    private String stillInPlace(Failure failure) {
        String wayBack = history.lastGood()
                .map(good -> " The last good revision is " + good.number() + ": deploy rollback "
                        + session.id().name() + " " + good.number() + " -n "
                        + session.id().namespace())
                .orElse("");
        return "Revision " + failure.number() + " failed, and what it changed is still in place." + wayBack;
    }

    private RunResult cleanUp(Failure failure) {
        deleteCreated();
        return leave(failure, true);
    }

    private RunResult rollBack(Failure failure, Consumer<PlannedRevision> deploy) {
        Revision good = history.lastGood().orElseThrow();
        Release restored = rollbackPlanner.copyOf(good, history);
        history = history.with(failure.lock()
                .handOver(
                        failedRelease(failure),
                        restored,
                        good.userLabels(),
                        good.notes().settled(List.of())));
        deploy.accept(rollbackPlanner.plan(history, good, restored, true));
        return new RunResult.Undone(
                Undo.ROLLBACK,
                failure.cause(),
                "Revision " + restored.revision() + ", a rollback to revision " + good.number()
                        + ", now runs and is healthy.");
    }

    /** The record stays pending until the end: if this is cut short, the next run finds a failed install. */
    private RunResult uninstall(Failure failure) {
        ReleaseLock lock = failure.lock();
        boolean adoptedNothing = failure.revision().notes().found().isEmpty();
        if (adoptedNothing) {
            runDeleteHooks("pre-delete", lock);
        }
        Sparing sparing = deleteCreated();
        if (!sparing.leftovers().isEmpty()) {
            return leave(failure, true);
        }
        if (adoptedNothing) {
            runDeleteHooks("post-delete", lock);
        }
        lock.confirm();
        failure.revision().history().unfinished().forEach(session.store()::delete);
        lock.delete();
        String state = "No revision of " + session.id().name() + " is installed"
                + (sparing.keptAny() ? "; what was kept is named above." : ".");
        return new RunResult.Undone(Undo.UNINSTALL, failure.cause(), state);
    }

    /** Delete hooks were written for a release that works, and must not keep a broken one in place. */
    private void runDeleteHooks(String event, ReleaseLock lock) {
        try {
            if (options.hooks()) {
                session.hooks().run(event, lock, options.policy(), hook -> false);
            }
        } catch (ReleaseLock.Lost | StopSignal.Cancelled stopped) {
            throw stopped;
        } catch (DeployException e) {
            session.events().warn(e.getMessage());
        }
    }

    private Sparing deleteCreated() {
        Set<ObjectId> staying = session.planner().established(history);
        Plan removal = session.planner()
                .plan(Target.nothing(options.policy()), history)
                .pruningOnly(stale -> !staying.contains(stale.id()));
        Sparing sparing = new UndoScope(session, history).spareInUndo(removal);
        session.pruner().delete(sparing.plan().stale(), Cascade.BACKGROUND);
        // What could not be read may still be there.
        sparing.plan().throwIfErrors(session.events());
        return sparing;
    }

    private RunResult undoFailed(Failure failure, Undo undo, DeployException error) {
        ReleaseLock lock = failure.lock();
        if (!(error instanceof ReleaseLock.Lost)) {
            boolean rollingBack = lock.release().revision() > failure.number();
            record(
                    lock,
                    rollingBack ? failedRelease(lock, Operation.ROLLBACK, error) : failedRelease(failure),
                    lock.revision().notes());
        }
        String state = "No revision of " + session.id().name() + " is known to be healthy: revision " + failure.number()
                + " failed, and so did undoing it.";
        return new RunResult.UndoFailed(undo, failure.cause(), error, state);
    }

    private Release failedRelease(Failure failure) {
        return failedRelease(failure.lock(), failure.revision().operation(), failure.cause());
    }

    private Release failedRelease(ReleaseLock lock, Operation operation, DeployException cause) {
        return lock.release()
                .with(
                        ReleaseStatus.FAILED,
                        operation.failed(session.id().name(), session.events().clean(cause.getMessage())));
    }

    private void record(ReleaseLock lock, Release outcome, RecoveryState notes) {
        try {
            session.historyPruner().tidy(history.with(lock.finish(outcome, notes)));
        } catch (DeployException e) {
            session.events().warn("could not record the failure, so the next run will: " + e.getMessage());
        }
    }
}
