package deploy.action;

import deploy.action.RunOptions.Waiting;
import deploy.apply.HookRunner;
import deploy.kube.KubeClient.Cascade;
import deploy.kube.RunContext;
import deploy.model.ObjectId;
import deploy.plan.Plan;
import deploy.plan.Planner;
import deploy.plan.Planner.Target;
import deploy.prune.PruneCandidate;
import deploy.prune.Pruner;
import deploy.release.History;
import deploy.release.Hook;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import deploy.release.lock.ReleaseLock;
import deploy.util.DeployException;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import java.util.List;
import java.util.Optional;

/** Removes a release. Its latest record goes last, so a run that is cut short can be run again. */
public final class Uninstall {
    public record Options(boolean keepHistory, boolean ignoreNotFound, Cascade cascade) {}

    private final ReleaseSession session;
    private final RunContext context;
    private final RunOptions settings;
    private final Options options;
    private final HookRunner hooks;
    private final Pruner pruner;

    public Uninstall(ReleaseSession session, Options options) {
        this.session = session;
        this.context = session.context();
        this.settings = session.options();
        this.options = options;
        this.hooks = session.hooks();
        this.pruner = session.pruner();
    }

    /** Returns what the resource policy kept. */
    public List<ObjectId> run() {
        while (true) {
            History history = session.lockWaiter().awaitToUninstall();
            if (history.isAbsent()) {
                forget(history);
                return List.of();
            }
            Revision latest = history.latest().orElseThrow();
            session.announce(latest.number());
            Release uninstalling = markedForDeletion(history, latest);
            Plan plan = session.planner()
                    .plan(
                            new Target(List.of(), uninstalling.hookObjects(), Planner.Mode.STORED, settings.policy()),
                            history);
            session.dryRun().check(plan, List.of()).throwIfErrors(context.events());
            Optional<ReleaseLock> taken = session.lockAcquirer().seize(latest, uninstalling);
            if (taken.isPresent()) {
                try (ReleaseLock lock = taken.get()) {
                    remove(history, plan, lock);
                    return plan.kept();
                }
            }
        }
    }

    public void dryRun() {
        if (session.store().history().latest().isEmpty()) {
            requireIgnorable();
        }
    }

    private Release markedForDeletion(History history, Revision latest) {
        try {
            history.lastGood().ifPresent(Revision::declared);
            Release release = latest.release();
            return release.withoutHookRuns(
                            hook -> hook.runsOn("pre-delete") && latest.status() != ReleaseStatus.UNINSTALLING)
                    .with(ReleaseStatus.UNINSTALLING, "Deletion in progress (or silently failed)")
                    .withInfo("deleted", context.now().toString());
        } catch (Revision.Unreadable e) {
            throw new DeployException(e.getMessage()
                    + ". Its objects would be left behind: upgrade with --reset-values first, or delete that record");
        }
    }

    private void remove(History history, Plan plan, ReleaseLock lock) {
        List<PruneCandidate> objects = plan.pruningOnly(stale -> !isHome(stale)).stale();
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
        } catch (ReleaseLock.Lost lost) {
            throw lost;
        } catch (RuntimeException e) {
            letGo(lock, fallback);
            throw e;
        }
        conclude(history, plan.pruningOnly(this::isHome).stale(), lock);
        if (hookFailure.isPresent()) {
            throw hookFailure.get();
        }
    }

    /** The namespace that the records live in. */
    private boolean isHome(PruneCandidate stale) {
        return stale.id().is("Namespace")
                && stale.id().name().equals(session.id().namespace());
    }

    /** As in Helm, their failure does not keep the release. A run that is stopped leaves them to the next. */
    private Optional<DeployException> runPostDeleteHooks(ReleaseLock lock) {
        try {
            if (settings.hooks()) {
                hooks.run("post-delete", lock, settings.policy(), hook -> false);
            }
            return Optional.empty();
        } catch (ReleaseLock.Lost | StopSignal.Cancelled stopped) {
            throw stopped;
        } catch (DeployException e) {
            return Optional.of(e);
        }
    }

    /** Once they have all passed, a second try skips them: what they need may be gone by then. */
    private void runPreDeleteHooks(ReleaseLock lock) {
        if (settings.hooks()
                && !hooks.due(lock.release(), "pre-delete", settings.policy()).stream()
                        .allMatch(Hook::hasSucceeded)) {
            hooks.run("pre-delete", lock, settings.policy(), hook -> false);
            lock.confirm();
        }
    }

    private void letGo(ReleaseLock lock, Release state) {
        try {
            lock.finish(state, lock.revision().notes());
        } catch (DeployException e) {
            context.events().warn("could not record the failure: " + e.getMessage());
        }
    }

    private void conclude(History history, List<PruneCandidate> home, ReleaseLock lock) {
        if (options.keepHistory()) {
            home.forEach(stale -> context.events().warn(stale.id() + " stays: it holds the history"));
            Release done =
                    lock.release().with(ReleaseStatus.UNINSTALLED, settings.descriptionOr("Uninstallation complete"));
            Revision uninstalled = lock.finish(done, lock.revision().notes().settled(List.of()));
            session.historyPruner().tidy(history.with(uninstalled));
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
            throw new DeployException("the release named \"" + session.id().name() + "\" is already deleted");
        }
        deleteAllButTheLatest(history);
        history.latest().ifPresent(session.store()::delete);
    }

    /** Failed revisions first: without the good ones after them, they would seem to be in force. */
    private void deleteAllButTheLatest(History history) {
        for (boolean good : List.of(false, true)) {
            Parallel.each(
                    history.revisions().stream()
                            .filter(revision -> revision.number() < history.nextNumber() - 1
                                    && revision.status().isGood() == good)
                            .toList(),
                    session.store()::delete);
        }
    }

    private void requireIgnorable() {
        if (!options.ignoreNotFound()) {
            throw new DeployException(
                    "uninstall: Release not loaded: " + session.id().name() + ": release: not found");
        }
    }
}
