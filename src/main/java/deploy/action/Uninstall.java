package deploy.action;

import deploy.action.Settings.Waiting;
import deploy.apply.Checker;
import deploy.apply.Hooks;
import deploy.apply.Plan;
import deploy.apply.Planner.Target;
import deploy.apply.Pruner;
import deploy.apply.Stale;
import deploy.apply.Writer;
import deploy.common.DeployException;
import deploy.common.Parallel;
import deploy.common.Stop;
import deploy.kube.Cluster.Cascade;
import deploy.kube.Context;
import deploy.manifest.ObjectId;
import deploy.release.History;
import deploy.release.Hook;
import deploy.release.Lock;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import java.util.List;
import java.util.Optional;

/** Removes a release. Its latest record goes last, so a run that is cut short can be run again. */
public final class Uninstall {
    public record Options(boolean keepHistory, boolean ignoreNotFound, Cascade cascade) {}

    private final Workspace workspace;
    private final Context context;
    private final Settings settings;
    private final Options options;
    private final Hooks hooks;
    private final Pruner pruner;

    public Uninstall(Workspace workspace, Settings settings, Options options) {
        this.workspace = workspace;
        this.context = workspace.context();
        this.settings = settings;
        this.options = options;
        this.hooks = new Hooks(context, settings.tracking(), settings.policy());
        this.pruner = new Pruner(context, workspace.id());
    }

    /** Returns what the resource policy kept. */
    public List<ObjectId> run() {
        while (true) {
            History history = workspace.turn().awaitToUninstall();
            if (history.isAbsent()) {
                forget(history);
                return List.of();
            }
            Revision latest = history.latest().orElseThrow();
            workspace.announce(latest.number());
            Release uninstalling = markedForDeletion(history, latest);
            Plan plan = workspace.planner().plan(Target.nothing(settings.policy()), history);
            new Checker(context, new Writer(context, false))
                    .check(plan, List.of())
                    .requireSound(context.events());
            Optional<Lock> taken = workspace.locks().seize(latest, uninstalling);
            if (taken.isPresent()) {
                try (Lock lock = taken.get()) {
                    remove(history, plan, lock);
                    return plan.kept();
                }
            }
        }
    }

    public void dryRun() {
        if (workspace.records().history().latest().isEmpty()) {
            requireIgnorable();
        }
    }

    private Release markedForDeletion(History history, Revision latest) {
        try {
            history.lastGood().ifPresent(Revision::declared);
            Release release = latest.release();
            release.hooks().forEach(hook -> context.events().conceal(hook.objects()));
            return release.withoutHookRuns(
                            hook -> hook.runsOn("pre-delete") && latest.status() != ReleaseStatus.UNINSTALLING)
                    .with(ReleaseStatus.UNINSTALLING, "Deletion in progress (or silently failed)")
                    .withInfo("deleted", context.now().toString());
        } catch (Revision.Unreadable e) {
            throw new DeployException(e.getMessage()
                    + ". Its objects would be left behind: upgrade with --reset-values first, or delete that record");
        }
    }

    private void remove(History history, Plan plan, Lock lock) {
        List<Stale> objects = plan.pruningOnly(stale -> !isHome(stale)).stale();
        // Until an object is deleted, a failure leaves the release as it was.
        Release fallback = history.latest().orElseThrow().release();
        Optional<DeployException> hookFailure;
        try {
            runPreDeleteHooks(lock);
            context.stop().check();
            fallback = lock.release();
            pruner.delete(objects, options.cascade());
            if (settings.waiting() == Waiting.ASKED_FOR) {
                pruner.awaitGone(objects);
            }
            hookFailure = runPostDeleteHooks(lock);
        } catch (Lock.Lost lost) {
            throw lost;
        } catch (DeployException e) {
            letGo(lock, fallback);
            throw e;
        }
        conclude(history, plan.pruningOnly(this::isHome).stale(), lock);
        if (hookFailure.isPresent()) {
            throw hookFailure.get();
        }
    }

    /** The namespace that the records live in. */
    private boolean isHome(Stale stale) {
        return stale.id().is("Namespace")
                && stale.id().name().equals(workspace.id().namespace());
    }

    /** As in Helm, their failure does not keep the release. A run that is stopped leaves them to the next. */
    private Optional<DeployException> runPostDeleteHooks(Lock lock) {
        try {
            if (settings.hooks()) {
                hooks.run("post-delete", lock, hook -> false);
            }
            return Optional.empty();
        } catch (Lock.Lost | Stop.Cancelled stopped) {
            throw stopped;
        } catch (DeployException e) {
            return Optional.of(e);
        }
    }

    /** Once they have all passed, a second try skips them: what they need may be gone by then. */
    private void runPreDeleteHooks(Lock lock) {
        if (settings.hooks()
                && !hooks.due(lock.release(), "pre-delete").stream().allMatch(Hook::hasSucceeded)) {
            hooks.run("pre-delete", lock, hook -> false);
            lock.confirm();
        }
    }

    private void letGo(Lock lock, Release state) {
        try {
            lock.finish(state, lock.revision().notes());
        } catch (DeployException e) {
            context.events().warn("could not record the failure: " + e.getMessage());
        }
    }

    private void conclude(History history, List<Stale> home, Lock lock) {
        if (options.keepHistory()) {
            home.forEach(stale -> context.events().warn(stale.id() + " stays: it holds the history"));
            Release done =
                    lock.release().with(ReleaseStatus.UNINSTALLED, settings.descriptionOr("Uninstallation complete"));
            Revision uninstalled = lock.finish(done, lock.revision().notes().settled(List.of()));
            workspace.housekeeping().tidy(history.with(uninstalled));
        } else {
            lock.confirm();
            pruner.delete(home, options.cascade());
            deleteAllButTheLatest(history);
            lock.delete();
        }
    }

    private void forget(History history) {
        if (history.latest().isEmpty()) {
            requireIgnorable();
        } else if (options.keepHistory()) {
            throw new DeployException("the release named \"" + workspace.id().name() + "\" is already deleted");
        }
        deleteAllButTheLatest(history);
        history.latest().ifPresent(workspace.records()::delete);
    }

    /** Failed revisions first: without the good ones after them, they would seem to be in force. */
    private void deleteAllButTheLatest(History history) {
        for (boolean good : List.of(false, true)) {
            Parallel.each(
                    history.revisions().stream()
                            .filter(revision -> revision.number() < history.nextNumber() - 1
                                    && revision.status().isGood() == good)
                            .toList(),
                    workspace.records()::delete);
        }
    }

    private void requireIgnorable() {
        if (!options.ignoreNotFound()) {
            throw new DeployException(
                    "uninstall: Release not loaded: " + workspace.id().name() + ": release: not found");
        }
    }
}
