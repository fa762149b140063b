package deploy.action;

import deploy.action.RunOptions.OnFailure;
import deploy.action.RunResult.Undo;
import deploy.execute.HookRunner;
import deploy.kube.KubeClient.Cascade;
import deploy.model.ObjectId;
import deploy.plan.DesiredState;
import deploy.plan.DueHook;
import deploy.plan.Plan;
import deploy.plan.delete.DeletionDecision;
import deploy.plan.delete.Pruner;
import deploy.plan.delete.Removal.Purpose;
import deploy.release.Adoption;
import deploy.release.History;
import deploy.release.Hook;
import deploy.release.RecoveryState;
import deploy.release.RecoveryState.Stage;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.RetainedObjects;
import deploy.release.Revision;
import deploy.release.lock.ReleaseLock;
import deploy.report.Event;
import deploy.util.DeployException;
import deploy.util.StopSignal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Records a failure, and cleans up or rolls back if that was asked for, under the same lock. */
final class FailureHandler {
    /** @param changedCluster whether the run may have changed anything but its record */
    record Failure(
            PlannedRevision revision,
            ReleaseLock lock,
            DeployException cause,
            Stage stage,
            boolean changedCluster,
            List<Adoption> adopted) {
        int number() {
            return revision.release().revision();
        }

        RecoveryState recoveryState() {
            return revision.recoveryState().failedAt(stage);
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
    RunResult handle(Failure failure, Function<PlannedRevision, RunResult.Deployed> deploy) {
        if (failure.cause() instanceof ReleaseLock.Lost) {
            return new RunResult.Failed(failure.cause(), "");
        }
        history = failure.revision().history().with(failure.lock().revision());
        // A killed run may have left an undo to finish, even if this one changed nothing.
        boolean owed = failure.revision().history().unfinished().stream()
                .anyMatch(revision -> revision.recoveryState().undoable());
        boolean firstRecord = options.onFailure() == OnFailure.ROLL_BACK
                && failure.revision().history().isAbsent();
        if (!options.undoes(failure.revision().operation()) || !(failure.changedCluster() || owed || firstRecord)) {
            return leave(failure, failure.changedCluster());
        }
        session.context().stop().resume();
        session.events().step("Revision " + failure.number() + " failed; undoing it");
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
        record(failure.lock(), failedRelease(failure), failure.recoveryState());
        return new RunResult.Failed(failure.cause(), changedCluster ? stillInPlace(failure) : nothingChanged(failure));
    }

    private String nothingChanged(Failure failure) {
        return history.lastGood()
                .filter(good -> failure.revision().history().unfinished().stream()
                        .noneMatch(revision -> revision.recoveryState().stage().wroteObjects()))
                .map(good -> "Nothing was changed: revision " + good.number() + " still runs.")
                .orElse("Nothing was changed.");
    }

    private String stillInPlace(Failure failure) {
        String wayBack = lastGood()
                .filter(good -> !failure.revision().isRollback())
                .map(good ->
                        " The last good revision is " + good.number() + ": " + session.rollbackCommand(good.number()))
                .orElse("");
        return "Revision " + failure.number() + " failed, and what it changed is still in place." + wayBack;
    }

    /** One whose Rollout was aborted, only if there is no other. */
    private Optional<Revision> lastGood() {
        return history.lastGood()
                .map(good -> history.restorable(Map.of()).stream().findFirst().orElse(good));
    }

    private RunResult cleanUp(Failure failure) {
        DesiredState good = history.lastGood()
                .map(revision -> DesiredState.stored(revision.release(), Purpose.UNDO, options.policy()))
                .orElse(DesiredState.nothing(Purpose.UNDO, options.policy()));
        deleteCreated(limitedPlan(good), failure);
        return leave(failure, true);
    }

    private RunResult rollBack(Failure failure, Function<PlannedRevision, RunResult.Deployed> deploy) {
        Revision good = lastGood().orElseThrow();
        Release restored = rollbackPlanner.copyOf(good, history);
        RecoveryState pending = failure.recoveryState().settled(Stage.APPLIED, RetainedObjects.NONE);
        history = history.with(session.withRoomForRecord(
                history,
                () -> failure.lock()
                        .handOver(
                                failedRelease(failure),
                                failure.recoveryState(),
                                restored,
                                good.userLabels(),
                                pending)));
        PlannedRevision rollback = rollbackPlanner.plan(history, good, restored, true);

        return new RunResult.Undone(
                Undo.ROLLBACK, failure.cause(), deploy.apply(rollback).state());
    }

    /** The record stays pending until the end: if this is cut short, the next run finds a failed install. */
    private RunResult uninstall(Failure failure) {
        ReleaseLock lock = failure.lock();
        UndoScope.Limited limited = limitedPlan(DesiredState.nothing(Purpose.UNDO, options.policy()));
        // As in Helm, an upgrade leaves an earlier try's record, whose values the next run may reuse.
        boolean releaseIsOlder = !limited.older().isEmpty()
                || (failure.revision().operation() == ReleaseAction.UPGRADE
                        && failure.revision().history().unfinished().stream()
                                .anyMatch(earlier -> !earlier.recoveryState().undoable()));
        boolean runsHooks = options.hooks()
                && failure.changedCluster()
                && limited.givenBack().isEmpty()
                && !releaseIsOlder;
        boolean hooksRan = runsHooks && runDeleteHooks("pre-delete", lock, limited.plan());
        List<DeletionDecision.Kept> kept = deleteCreated(limited, failure).stream()
                .filter(each -> each.reason() != DeletionDecision.Kept.Reason.HISTORY)
                .toList();
        if (releaseIsOlder) {
            return leave(failure, true);
        }
        hooksRan |= runsHooks && runDeleteHooks("post-delete", lock, limited.plan());
        RetainedObjects left = limited.plan()
                .leftovers()
                .and(kept.stream()
                        .map(each -> RetainedObjects.stub(each.live()))
                        .toList());
        String name = session.id().name();
        if (left.objects().isEmpty()) {
            lock.confirm();
            failure.revision().history().unfinished().forEach(session.store()::delete);
            lock.delete();
            return new RunResult.Undone(Undo.UNINSTALL, failure.cause(), "No revision of " + name + " is installed.");
        }
        // A delete hook may have reversed an install hook, which is then owed again.
        Release failed = hooksRan ? failedRelease(failure).withoutHookRuns(Hook::runsPods) : failedRelease(failure);
        session.historyPruner()
                .tidy(history.with(lock.finish(failed, failure.recoveryState().settled(Stage.UNINSTALLED, left))));
        return new RunResult.Undone(
                Undo.UNINSTALL,
                failure.cause(),
                "No revision of " + name
                        + " runs. Its record stays with what was kept: the next install takes that up, and deploy uninstall "
                        + name + " -n " + session.id().namespace() + " deletes it.");
    }

    /** Delete hooks were written for a release that works, and must not keep a broken one in place. */
    private boolean runDeleteHooks(String event, ReleaseLock lock, Plan plan) {
        List<DueHook> due = DueHook.on(event, lock.release(), options.policy());
        try {
            session.hooks()
                    .run(
                            due,
                            new HookRunner.Scope(
                                    lock, plan.removal(), session.planner().appliedObjects(history), true));
        } catch (ReleaseLock.Lost | StopSignal.Cancelled stopped) {
            throw stopped;
        } catch (DeployException e) {
            session.events().warn(e.getMessage());
        }
        return due.stream().anyMatch(each -> each.hook().runsPods());
    }

    private UndoScope.Limited limitedPlan(DesiredState target) {
        return new UndoScope(session, history).limit(session.planner().plan(target, history));
    }

    /** Returns what the gate kept. */
    private List<DeletionDecision.Kept> deleteCreated(UndoScope.Limited limited, Failure failure) {
        Map<ObjectId, String> refused =
                session.adoptedObjects().giveBack(limited.givenBack(), history, failure.adopted());
        limited.older()
                .forEach(older ->
                        session.events().emit(new Event.Kept(older.id(), "it was there before", Event.Level.STEP)));
        Pruner.Result result = session.pruner()
                .prune(limited.plan().removal(), Cascade.BACKGROUND, false)
                .throwIfErrors();
        Plan.refuse("all the rest is undone, but not ", refused, session.events());
        // What could not be read may still be there.
        limited.plan().throwIfErrors(session.events());
        return result.kept();
    }

    private RunResult undoFailed(Failure failure, Undo undo, DeployException error) {
        ReleaseLock lock = failure.lock();
        if (!(error instanceof ReleaseLock.Lost)) {
            boolean rollingBack = lock.release().revision() > failure.number();
            record(
                    lock,
                    rollingBack ? failedRelease(lock, ReleaseAction.ROLLBACK, error) : failedRelease(failure),
                    rollingBack ? lock.revision().recoveryState() : failure.recoveryState());
        }
        String state = "No revision of " + session.id().name() + " is known to be healthy: revision " + failure.number()
                + " failed, and so did undoing it.";
        return new RunResult.UndoFailed(undo, failure.cause(), error, state);
    }

    private Release failedRelease(Failure failure) {
        return failedRelease(failure.lock(), failure.revision().operation(), failure.cause());
    }

    private Release failedRelease(ReleaseLock lock, ReleaseAction operation, DeployException cause) {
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
