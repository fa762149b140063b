package deploy.action;

import deploy.action.RunOptions.Waiting;
import deploy.execute.HookRunner;
import deploy.kube.KubeClient.Cascade;
import deploy.kube.RunContext;
import deploy.model.ObjectId;
import deploy.plan.DesiredState;
import deploy.plan.DueHook;
import deploy.plan.Plan;
import deploy.plan.delete.DeletionDecision;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.delete.PruneSet;
import deploy.plan.delete.Pruner;
import deploy.plan.delete.Removal;
import deploy.release.History;
import deploy.release.OwnAdmission;
import deploy.release.RecoveryState;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.RetainedObjects;
import deploy.release.Revision;
import deploy.release.lock.ReleaseLock;
import deploy.util.DeployException;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Removes a release. Its latest record goes last, so a run that is cut short can be run again. */
public final class Uninstall {
    public record Options(boolean keepHistory, boolean ignoreNotFound, Cascade cascade) {}

    private final ReleaseSession session;
    private final RunContext context;
    private final RunOptions run;
    private final Options options;
    private final Pruner pruner;

    public Uninstall(ReleaseSession session, Options options) {
        this.session = session;
        this.context = session.context();
        this.run = session.options();
        this.options = options;
        this.pruner = session.pruner();
    }

    /** Returns what the resource policy kept. */
    public List<ObjectId> run() {
        try (OwnAdmission unused = session.admission()) {
            while (true) {
                History history = session.lockWaiter().awaitToUninstall();
                if (history.isAbsent()) {
                    forget(history);
                    return List.of();
                }
                Revision latest = history.latest().orElseThrow();
                session.announce(latest.number());
                Release uninstalling = markedForDeletion(history, latest);
                Plan plan = plan(history, uninstalling);
                session.dryRun().check(plan, List.of(), List.of()).throwIfErrors(context.events());
                Optional<ReleaseLock> taken = session.lockAcquirer().seize(latest, uninstalling);
                if (taken.isPresent()) {
                    try (ReleaseLock lock = taken.get()) {
                        return markedKeep(remove(history, plan.removal(), lock));
                    }
                }
            }
        }
    }

    /** Lists what would go and what would stay. */
    public void dryRun() {
        History history = session.store().history();
        if (history.latest().isEmpty()) {
            requireIgnorable();
        } else if (!history.isAbsent()) {
            Removal removal = plan(
                            history, markedForDeletion(history, history.latest().orElseThrow()))
                    .removal();
            PruneSet answers = session.gate().review(removal, options.cascade());
            answers.permitted().forEach(permit -> context.events().step("Would delete " + permit.id()));
            answers.kept().forEach(kept -> pruner.report(kept, removal));
            new OrphanReport(context, removal)
                    .report(answers.permitted().stream()
                            .map(DeletionDecision.Permit::id)
                            .toList());
        }
    }

    private Plan plan(History history, Release latest) {
        return session.planner()
                .plan(
                        new DesiredState(
                                List.of(),
                                latest.hookObjects(),
                                List.of(),
                                DesiredState.Mode.STORED,
                                Removal.Purpose.UNINSTALL,
                                run.policy()),
                        history);
    }

    private static List<ObjectId> markedKeep(List<DeletionDecision.Kept> kept) {
        return kept.stream()
                .filter(each -> each.reason() == DeletionDecision.Kept.Reason.RESOURCE_POLICY)
                .map(DeletionDecision.Kept::id)
                .toList();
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

    /** Returns what the gate kept. */
    private List<DeletionDecision.Kept> remove(History history, Removal removal, ReleaseLock lock) {
        HookRunner.Scope scope =
                new HookRunner.Scope(lock, removal, session.planner().appliedObjects(history), true);
        boolean waits = run.waiting() == Waiting.ASKED_FOR;
        // Until an object is deleted, a failure leaves the release as it was.
        Release fallback = history.latest().orElseThrow().release();
        List<DeletionDecision.Kept> kept;
        Optional<DeployException> hookFailure;
        try {
            runPreDeleteHooks(scope);
            context.stop().check();
            fallback = lock.release();
            kept = pruner.prune(
                            removal.of(removal.candidates().stream()
                                    .filter(candidate -> !isHome(candidate))
                                    .toList()),
                            options.cascade(),
                            waits)
                    .throwIfErrors()
                    .kept();
            if (waits) {
                pruner.awaitGone();
            }
            hookFailure = runPostDeleteHooks(scope);
        } catch (ReleaseLock.Lost lost) {
            throw lost;
        } catch (RuntimeException e) {
            letGo(lock, fallback);
            throw e;
        }
        Set<ObjectId> staying = kept.stream().map(DeletionDecision.Kept::id).collect(Collectors.toSet());
        conclude(
                history,
                removal.of(removal.candidates().stream()
                                .filter(candidate -> isHome(candidate) || staying.contains(candidate.id()))
                                .toList())
                        .sparing(candidate -> !isHome(candidate)),
                lock);
        new OrphanReport(context, removal).report(pruner.deleted());
        if (hookFailure.isPresent()) {
            throw hookFailure.get();
        }
        return kept;
    }

    /** The namespace that the records live in. */
    private boolean isHome(PruneCandidate candidate) {
        return candidate.id().is("Namespace")
                && candidate.id().name().equals(session.id().namespace());
    }

    /** As in Helm, their failure does not keep the release. A run that is stopped leaves them to the next. */
    private Optional<DeployException> runPostDeleteHooks(HookRunner.Scope scope) {
        try {
            session.hooks().run(due("post-delete", scope), scope);
            return Optional.empty();
        } catch (ReleaseLock.Lost | StopSignal.Cancelled stopped) {
            throw stopped;
        } catch (DeployException e) {
            return Optional.of(e);
        }
    }

    /** Once they have all passed, a second try skips them: what they need may be gone by then. */
    private void runPreDeleteHooks(HookRunner.Scope scope) {
        List<DueHook> due = due("pre-delete", scope);
        if (!due.stream().allMatch(each -> each.hook().hasSucceeded())) {
            session.hooks().run(due, scope);
            scope.record().confirm();
        }
    }

    /** Those of an install that --atomic removed have run already. */
    private List<DueHook> due(String event, HookRunner.Scope scope) {
        boolean removed = scope.record().revision().recoveryState().stage() == RecoveryState.Stage.UNINSTALLED;
        return run.hooks() && !removed ? DueHook.on(event, scope.record().release(), run.policy()) : List.of();
    }

    private void letGo(ReleaseLock lock, Release state) {
        try {
            lock.finish(state, lock.revision().recoveryState());
        } catch (DeployException e) {
            context.events().warn("could not record the failure: " + e.getMessage());
        }
    }

    private void conclude(History history, Removal home, ReleaseLock lock) {
        if (options.keepHistory()) {
            home.candidates()
                    .forEach(candidate -> context.events().warn(candidate.id() + " stays: it holds the history"));
            Release done = lock.release().with(ReleaseStatus.UNINSTALLED, run.descriptionOr("Uninstallation complete"));
            Revision uninstalled = lock.finish(
                    done, lock.revision().recoveryState().settled(RecoveryState.Stage.APPLIED, RetainedObjects.NONE));
            session.historyPruner().tidy(history.with(uninstalled));
        } else {
            lock.confirm();
            pruner.prune(home, options.cascade(), false).throwIfErrors();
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
