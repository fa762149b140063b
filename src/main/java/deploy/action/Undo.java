package deploy.action;

import deploy.action.Provenance.Sparing;
import deploy.action.Settings.OnFailure;
import deploy.apply.Hooks;
import deploy.apply.Planner.Target;
import deploy.apply.Pruner;
import deploy.common.DeployException;
import deploy.common.Stop;
import deploy.kube.Cluster.Cascade;
import deploy.kube.Context;
import deploy.manifest.ObjectId;
import deploy.release.History;
import deploy.release.Lock;
import deploy.release.Notes;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import deploy.report.Event.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** What follows a failure: it is recorded, and cleaned up or rolled back if that was asked for, under the same lock. */
final class Undo {
    private final Workspace workspace;
    private final Context context;
    private final Settings settings;
    private final Candidate failed;
    private final Lock lock;
    private final BooleanSupplier helm3;
    private final int number;
    private final String name;
    private History history;

    Undo(Workspace workspace, Settings settings, Candidate failed, Lock lock, BooleanSupplier helm3) {
        this.workspace = workspace;
        this.context = workspace.context();
        this.settings = settings;
        this.failed = failed;
        this.lock = lock;
        this.helm3 = helm3;
        this.number = failed.release().revision();
        this.name = workspace.id().name();
        this.history = failed.history().with(lock.revision());
    }

    /** @param begun whether the failed run may have changed anything */
    DeployException after(DeployException cause, boolean begun) {
        if (cause instanceof Lock.Lost) {
            return cause;
        }
        // A killed run may have left an undoing to finish, even if this one changed nothing.
        boolean owed = failed.history().unfinished().stream()
                .anyMatch(revision -> revision.notes().undoable());
        if (settings.onFailure() == OnFailure.LEAVE || !(begun || owed)) {
            return leave(cause, begun);
        }
        context.stop().resume();
        context.events().step("Revision " + number + " failed: " + cause.getMessage());
        try {
            if (settings.onFailure() == OnFailure.CLEAN_UP) {
                deleteCreated();
                return leave(cause, true);
            }
            Optional<Revision> good = history.lastGood();
            return good.isPresent() ? rollBack(good.get(), cause) : uninstall(cause);
        } catch (DeployException second) {
            return undoFailed(cause, second);
        }
    }

    private Failure leave(DeployException cause, boolean begun) {
        Notes notes = begun ? failed.notes() : new Notes(false, failed.notes().found(), List.of(), Optional.empty());
        record(failedRelease(failed.operation(), cause), notes);
        return new Failure(Outcome.FAILED, cause.getMessage(), begun ? stillInPlace() : nothingChanged(), cause);
    }

    private String nothingChanged() {
        return history.lastGood()
                .filter(good -> failed.history().unfinished().isEmpty())
                .map(good -> "Nothing was changed: revision " + good.number() + " still runs.")
                .orElse("Nothing was changed.");
    }

    private String stillInPlace() {
        String wayBack = history.lastGood()
                .map(good -> " The last good revision is " + good.number() + ": deploy rollback " + name + " "
                        + good.number() + " -n " + workspace.id().namespace())
                .orElse("");
        return "Revision " + number + " failed, and what it changed is still in place." + wayBack;
    }

    private Failure rollBack(Revision good, DeployException cause) {
        Rollback rollback = new Rollback(workspace, settings);
        Release restored = rollback.copyOf(good, history);
        history = history.with(lock.handOver(
                failedRelease(failed.operation(), cause),
                restored,
                good.userLabels(),
                good.notes().settled(List.of())));
        Candidate candidate = rollback.candidate(history, good, restored, true);
        new Transition(workspace, settings, candidate, lock).restore(Rollback.describe(good));
        return new Failure(
                Outcome.ROLLED_BACK,
                undone("rolled back", cause),
                "Revision " + restored.revision() + ", a rollback to revision " + good.number()
                        + ", now runs and is healthy.",
                cause);
    }

    /** The record stays pending until the end: if this is cut short, the next run finds a failed install. */
    private Failure uninstall(DeployException cause) {
        boolean alone = failed.notes().found().isEmpty();
        if (alone) {
            runDeleteHooks("pre-delete");
        }
        Sparing sparing = deleteCreated();
        if (!sparing.leftovers().isEmpty()) {
            return leave(cause, true);
        }
        if (alone) {
            runDeleteHooks("post-delete");
        }
        lock.confirm();
        failed.history().unfinished().forEach(workspace.records()::delete);
        lock.delete();
        String state = "No revision of " + name + " is installed"
                + (sparing.keptAny() ? "; what was kept is named above." : ".");
        return new Failure(Outcome.ROLLED_BACK, undone("uninstalled", cause), state, cause);
    }

    /** They were written for a release that works, and must not keep a broken one in place. */
    private void runDeleteHooks(String event) {
        try {
            if (settings.hooks()) {
                new Hooks(context, settings.tracking(), settings.policy()).run(event, lock, hook -> false);
            }
        } catch (Lock.Lost | Stop.Cancelled stopped) {
            throw stopped;
        } catch (DeployException e) {
            context.events().warn(e.getMessage());
        }
    }

    private Sparing deleteCreated() {
        Set<ObjectId> staying = workspace.planner().established(history);
        Sparing sparing = new Provenance(workspace, history)
                .spareInUndo(workspace
                        .planner()
                        .plan(Target.nothing(settings.policy()), history)
                        .pruningOnly(stale -> !staying.contains(stale.id())));
        new Pruner(context, workspace.id()).delete(sparing.plan().stale(), Cascade.BACKGROUND);
        // What could not be read may still be there.
        sparing.plan().requireSound(context.events());
        return sparing;
    }

    private DeployException undoFailed(DeployException cause, DeployException second) {
        boolean rollingBack = lock.release().revision() > number;
        if (!(second instanceof Lock.Lost)) {
            record(
                    rollingBack ? failedRelease(Operation.ROLLBACK, second) : failedRelease(failed.operation(), cause),
                    lock.revision().notes());
        }
        boolean cleaning = settings.onFailure() == OnFailure.CLEAN_UP;
        String doing = cleaning
                ? "cleaning up resources"
                : history.lastGood().isPresent() ? "rolling back the release" : "uninstalling the release";
        return new Failure(
                cleaning ? Outcome.FAILED : Outcome.ROLLBACK_FAILED,
                "an error occurred while " + doing + ".\n  original error: " + cause.getMessage() + "\n  then: "
                        + second.getMessage(),
                "No revision of " + name + " is known to be healthy: revision " + number
                        + " failed, and so did undoing it.",
                cause);
    }

    private Release failedRelease(Operation operation, DeployException cause) {
        return lock.release()
                .with(
                        ReleaseStatus.FAILED,
                        operation.failed(name, context.events().clean(cause.getMessage())));
    }

    private void record(Release outcome, Notes notes) {
        try {
            workspace.housekeeping().tidy(history.with(lock.finish(outcome, notes)));
        } catch (DeployException e) {
            context.events().warn("could not record the failure, so the next run will: " + e.getMessage());
        }
    }

    private String undone(String how, DeployException cause) {
        return "release " + name + " failed, and has been " + how + " due to "
                + (helm3.getAsBoolean() ? "atomic" : "rollback-on-failure") + " being set: " + cause.getMessage();
    }
}
