package deploy.action;

import deploy.action.RunOptions.OnFailure;
import deploy.action.RunResult.Undo;
import deploy.execute.Executor;
import deploy.kube.RunContext;
import deploy.model.ObjectId;
import deploy.plan.DesiredState;
import deploy.plan.DueHooks;
import deploy.plan.Operation;
import deploy.plan.Operation.RunHooks.OnError;
import deploy.plan.Operation.RunHooks.Phase;
import deploy.plan.Plan;
import deploy.plan.Planner;
import deploy.plan.delete.DeletionDecision.Retained;
import deploy.plan.delete.ReleaseObjects.Purpose;
import deploy.release.Commands;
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
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Records a failure, and cleans up or rolls back if that was asked for, under the same lock. */
public record FailureHandler(
        RunContext context,
        RunOptions options,
        Commands commands,
        Records records,
        Planner planner,
        Executor executor,
        RollbackPlanner rollbackPlanner,
        RevisionRun revisionRun) {

    RunResult handle(PlannedRevision next, ReleaseLock lock, RevisionRun.Failed outcome) {
        new FailedChanges(context.events()).report(outcome.cause(), next.release(), next.history());
        // The run that took over may itself have caused the failure, by replacing the pod template.
        Optional<ReleaseLock.Lost> lost = takeover(outcome.cause(), lock);
        if (lost.isPresent()) {
            return new RunResult.Failed(lost.get(), "");
        }
        FailedRun run = new FailedRun(next, lock, outcome, next.history().with(lock.revision()));
        boolean changedCluster = outcome.changedCluster();
        // A killed run may have left an undo to finish, even if this one changed nothing.
        boolean owed = run.earlier().anyMatch(RecoveryState::undoable);
        boolean firstRecord =
                options.onFailure() == OnFailure.ROLL_BACK && next.history().isAbsent();
        if (!options.undoes(next.action()) || !(changedCluster || owed || firstRecord)) {
            return leave(run, changedCluster ? run.stillInPlace(commands) + run.stillThere() : run.nothingChanged());
        }
        context.stop().resume();
        context.events().emit(new Event.Undoing(run.number(), run.cause().getMessage()));
        Undo undo = options.onFailure() == OnFailure.CLEAN_UP
                ? Undo.CLEAN_UP
                : run.rollbackTarget().isPresent() ? Undo.ROLLBACK : Undo.UNINSTALL;
        try {
            unblockRecord(run);
            executor.finishReplacements(lock);
            return switch (undo) {
                case CLEAN_UP -> cleanUp(run);
                case ROLLBACK -> rollBack(run);
                case UNINSTALL -> uninstall(run);
            };
        } catch (RuntimeException | VirtualMachineError thrown) {
            return undoFailed(run, run.history(), undo, DeployException.of(thrown));
        }
    }

    private static Optional<ReleaseLock.Lost> takeover(DeployException error, ReleaseLock lock) {
        return error instanceof ReleaseLock.Lost known ? Optional.of(known) : lock.takeover();
    }

    private RunResult leave(FailedRun run, String state) {
        record(run.history(), run.lock(), failedRelease(run), run.state());
        return new RunResult.Failed(run.cause(), state);
    }

    /** A webhook or policy that the failed revision created may block the record, so it goes before all else. */
    private void unblockRecord(FailedRun run) {
        if (run.revision().plan().desired().stream()
                .anyMatch(object -> object.id().isAdmissionConfig())) {
            records.unblock(run.lock().revision(), () -> removeCreated(run).admissionDeletions());
        }
    }

    private Plan removeCreated(FailedRun run) {
        DesiredState good = run.history()
                .lastGood()
                .map(revision -> DesiredState.stored(revision.release(), Purpose.UNDO, options.policy()))
                .orElse(DesiredState.nothing(List.of(), Purpose.UNDO, options.policy()));
        return planner.removeCreated(good, run.history(), run.outcome().adopted());
    }

    private RunResult cleanUp(FailedRun run) {
        executor.run(removeCreated(run), run.lock()).orThrow();
        return leave(run, run.stillInPlace(commands));
    }

    private RunResult rollBack(FailedRun run) {
        Revision good = run.rollbackTarget().orElseThrow();
        Release restored = rollbackPlanner.copyOf(good, run.history());
        RecoveryState pending = run.state().settled(Stage.APPLIED, RetainedObjects.NONE);
        Supplier<Revision> handOver =
                () -> run.lock().handOver(failedRelease(run), run.state(), restored, good.userLabels(), pending);
        History history = run.history().with(records.pruner().withRoomForRecord(run.history(), handOver));
        RevisionRun.Outcome outcome = revisionRun.run(
                rollbackPlanner.undo(history, good, restored, run.outcome().adopted()), run.lock(), Optional.empty());
        return outcome instanceof RevisionRun.Failed failed
                ? undoFailed(run, history, Undo.ROLLBACK, failed.cause())
                : new RunResult.Undone(
                        Undo.ROLLBACK,
                        run.cause(),
                        ((RevisionRun.Succeeded) outcome).result().state());
    }

    /** The record stays pending until the end, so that the next run finds a failed install if this is cut short. */
    private RunResult uninstall(FailedRun run) {
        ReleaseLock lock = run.lock();
        Plan removal = removeCreated(run);
        // As in Helm, an upgrade leaves an earlier try's record, whose values the next run may reuse.
        boolean releaseIsOlder =
                removal.retained().stream().anyMatch(retained -> retained.reason() == Retained.Reason.PREEXISTING)
                        || (run.revision().action() == ReleaseAction.UPGRADE
                                && run.earlier().anyMatch(state -> !state.undoable()));
        boolean runsHooks = options.planning().hooks()
                && run.outcome().changedCluster()
                && !removal.has(Operation.RestoreAdopted.class)
                && !releaseIsOlder;
        DueHooks hooks = runsHooks ? DueHooks.of("delete", lock.release(), options.policy()) : DueHooks.NONE;
        // Delete hooks were written for a release that works, and must not keep a broken one in place.
        Plan plan = removal.between(
                Planner.hooks(Phase.PRE, hooks.pre(), OnError.WARN),
                Planner.hooks(Phase.POST, hooks.post(), OnError.WARN));
        RetainedObjects left = executor.run(plan, lock).orThrow().leftovers(plan);
        if (releaseIsOlder) {
            return leave(run, run.stillInPlace(commands));
        }
        String name = lock.release().name();
        ObjectId home = new ObjectId("", "Namespace", "", lock.release().namespace());
        if (left.objects().stream().allMatch(stub -> stub.id().equals(home))) {
            lock.confirm();
            run.revision().history().unfinished().forEach(records.store()::delete);
            lock.delete();
            return new RunResult.Undone(Undo.UNINSTALL, run.cause(), "No revision of " + name + " is installed.");
        }
        // A delete hook may have reversed an install hook, which is then owed again.
        boolean hooksRan = Stream.concat(hooks.pre().stream(), hooks.post().stream())
                .anyMatch(due -> due.hook().runsPods());
        Release failed = hooksRan ? failedRelease(run).withoutHookRuns(Hook::runsPods) : failedRelease(run);
        records.finish(run.history(), lock, failed, run.state().settled(Stage.UNINSTALLED, left));
        return new RunResult.Undone(
                Undo.UNINSTALL,
                run.cause(),
                "No revision of " + name
                        + " runs. Its record stays with what was kept: the next install takes that up, and "
                        + commands.uninstall() + " deletes it.");
    }

    private RunResult undoFailed(FailedRun run, History history, Undo undo, DeployException error) {
        ReleaseLock lock = run.lock();
        Optional<ReleaseLock.Lost> lost = takeover(error, lock);
        if (lost.isPresent()) {
            return new RunResult.Failed(
                    run.cause(), "Its undo was not finished: " + lost.get().getMessage() + ".");
        }
        boolean rollingBack = lock.release().revision() > run.number();
        record(
                history,
                lock,
                rollingBack ? failedRelease(lock, ReleaseAction.ROLLBACK, error) : failedRelease(run),
                rollingBack ? lock.revision().recoveryState() : run.state());
        String state = "No revision of " + lock.release().name() + " is known to be ready: revision " + run.number()
                + " failed, and so did undoing it.";
        return new RunResult.UndoFailed(undo, run.cause(), error, state);
    }

    private Release failedRelease(FailedRun run) {
        return failedRelease(run.lock(), run.revision().action(), run.cause());
    }

    private Release failedRelease(ReleaseLock lock, ReleaseAction action, DeployException cause) {
        return lock.release()
                .with(
                        ReleaseStatus.FAILED,
                        action.failed(
                                lock.release().name(),
                                context.events().redactor().message(cause.getMessage())));
    }

    private void record(History history, ReleaseLock lock, Release outcome, RecoveryState state) {
        try {
            records.finish(history, lock, outcome, state);
        } catch (DeployException e) {
            context.events().warn("could not record the failure, so the next run will: " + e.getMessage());
        }
    }
}
