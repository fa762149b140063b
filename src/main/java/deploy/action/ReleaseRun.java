package deploy.action;

import deploy.action.RunOptions.Waiting;
import deploy.argo.RolloutPauses;
import deploy.execute.Applier;
import deploy.execute.HookRunner;
import deploy.execute.ReadinessWaiter;
import deploy.kube.ApiException;
import deploy.kube.KubeClient.Cascade;
import deploy.model.ObjectId;
import deploy.plan.DryRun.Checked;
import deploy.plan.DueHook;
import deploy.plan.Plan;
import deploy.plan.Step;
import deploy.plan.delete.PruneTiming;
import deploy.plan.delete.Pruner;
import deploy.plan.delete.Removal;
import deploy.readiness.TrackedResource;
import deploy.release.Adoption;
import deploy.release.History;
import deploy.release.OwnAdmission;
import deploy.release.Ownership;
import deploy.release.RecoveryState.Stage;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.RetainedObjects;
import deploy.release.Revision;
import deploy.release.lock.ReleaseLock;
import deploy.report.Event;
import deploy.track.Tracker;
import deploy.track.Verdict;
import deploy.util.DeployException;
import deploy.util.StopSignal;
import deploy.util.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The steps of an install, upgrade or rollback, from top to bottom. */
final class ReleaseRun {

    private final ReleaseSession session;
    private final RunOptions options;
    private final FailureHandler failureHandler;
    private Stage stage = Stage.REFUSED;
    private boolean changedCluster;
    private List<Adoption> adopted = List.of();
    private List<TrackedResource> preHooks = List.of();

    ReleaseRun(ReleaseSession session, FailureHandler failureHandler) {
        this.session = session;
        this.options = session.options();
        this.failureHandler = failureHandler;
    }

    /** @param planner makes the next revision from the history, and writes nothing that belongs to the release */
    RunResult run(Function<History, PlannedRevision> planner) {
        try (OwnAdmission unused = session.admission()) {
            while (true) {
                PlannedRevision next = planner.apply(session.lockWaiter().await());
                if (next.isRollback()) {
                    checkSkips(next);
                }
                // Pre hooks may change the plan, and need the lock.
                Optional<Preparation> early = next.hooks().pre().isEmpty()
                        ? Optional.of(Preparation.start(session, next, next.plan(), List.of()))
                        : Optional.empty();
                try {
                    Optional<ReleaseLock> acquired = session.lock(next);
                    if (acquired.isPresent()) {
                        return runLocked(next, acquired.get(), early);
                    }
                } finally {
                    early.ifPresent(Preparation::close);
                }
            }
        }
    }

    /** The rest of the policy is not checked for a stored revision, which must always be restorable. */
    private void checkSkips(PlannedRevision next) {
        options.policy()
                .skips()
                .check(
                        Stream.concat(next.plan().desired().stream(), next.target().hooks().stream())
                                .toList(),
                        session.events()::warn);
    }

    private RunResult runLocked(PlannedRevision next, ReleaseLock lock, Optional<Preparation> early) {
        try (lock) {
            try {
                return deploy(next, lock, early);
            } catch (RuntimeException | VirtualMachineError thrown) {
                new FailedChanges(session).report(thrown, next.release(), next.history());
                FailureHandler.Failure failure = new FailureHandler.Failure(
                        next, lock, DeployException.of(thrown), stage, changedCluster, adopted);
                return failureHandler.handle(failure, rollback -> deploy(rollback, lock, Optional.empty()));
            }
        }
    }

    private RunResult.Deployed deploy(PlannedRevision next, ReleaseLock lock, Optional<Preparation> early) {
        session.announce(next.release().revision());
        warnOfLongPauses(next);
        preHooks = List.of();
        Plan plan = next.hooks().pre().isEmpty() ? next.plan() : runPreHooks(next, lock);
        // An undo is judged by readiness alone.
        boolean isUndo = plan.removal().purpose() == Removal.Purpose.UNDO;
        Optional<Verdict.Passed> verdict;
        try (Preparation prepared = early.orElseGet(() -> Preparation.start(session, next, plan, preHooks))) {
            ReadinessWaiter waiter =
                    new ReadinessWaiter(prepared.tracker(), session.unblocker(next.history(), plan.removal())::unblock);
            Preflight.Result preflight = prepared.preflight().get();
            Checked checked = preflight.checked();
            if (!next.isRollback()) {
                checked.throwIfErrors(session.events());
                rememberAdopted(next, plan, lock);
            }
            Map<ObjectId, String> refused = new LinkedHashMap<>(checked.faults());
            refused.putAll(apply(next, plan, preflight, waiter));
            // A rollback restores all that it can before it says what it could not.
            refused.forEach((id, why) -> session.events().warn("cannot restore " + id + ": " + why));
            verdict = awaitVerdictAndRunPostHooks(next, plan, lock, waiter);
            Plan.refuse("all the rest is restored, but not ", refused, session.events());
            if (!isUndo) {
                waiter.observe(options::awaits);
            }
        }
        // Before the pruning, while there is a way back.
        if (options.test() && !isUndo) {
            new ChartTests(session).run(hookScope(next, plan, lock));
        }
        String state = next.restore()
                .map(restore -> RollbackSummary.of(next, restore.source(), verdict))
                .orElse("");
        return new RunResult.Deployed(recordDeployed(next, lock, finishPruning(plan)), state);
    }

    /** A migration cannot be undone, so the changes are checked first. Returns the plan that holds after the hooks. */
    private Plan runPreHooks(PlannedRevision next, ReleaseLock lock) {
        if (!next.isRollback()) {
            // The warnings wait for the second look, since a hook may make what is missing.
            new Preflight(session, next, warning -> {}).beforeHooks(List.of()).throwIfErrors(session.events());
        }
        stage = Stage.HOOK_FAILED;
        preHooks = runHooks(next.hooks().pre(), next, next.plan(), lock, List.of());
        stage = Stage.REFUSED;
        return session.planner()
                .plan(next.target().afterHooks(), next.history())
                .within(next.plan());
    }

    private List<TrackedResource> runHooks(
            List<DueHook> hooks, PlannedRevision next, Plan plan, ReleaseLock lock, List<TrackedResource> earlier) {
        changedCluster = true;
        return session.hooks().run(hooks, hookScope(next, plan, lock), earlier);
    }

    private HookRunner.Scope hookScope(PlannedRevision next, Plan plan, ReleaseLock lock) {
        return new HookRunner.Scope(
                lock, plan.removal(), session.planner().appliedObjects(next.history()), next.differsFromLatest());
    }

    private void warnOfLongPauses(PlannedRevision next) {
        if (options.waiting() != Waiting.NONE && !next.promotesRollouts()) {
            next.plan().changes().stream()
                    .filter(change -> !change.policy().skip())
                    .forEach(change -> change.live()
                            .flatMap(live -> RolloutPauses.longerThan(
                                    change.policy().tolerance().timeout(), change.desired(), live))
                            .ifPresent(session.events()::warn));
        }
    }

    private void rememberAdopted(PlannedRevision next, Plan plan, ReleaseLock lock) {
        adopted = session.adoptedObjects().among(plan, next.recoveryState().found());
        if (!adopted.isEmpty()) {
            lock.remember(adopted);
        }
    }

    /** Returns what a rollback had to pass over. */
    private Map<ObjectId, String> apply(
            PlannedRevision next, Plan plan, Preflight.Result preflight, ReadinessWaiter waiter) {
        List<Step> steps = preflight.checked().steps();
        waiter.tracker().awaitCacheSync();
        session.events().step(next.headline(steps));
        preflight.restarted().forEach(this::announceRestart);
        session.context().stop().check();
        changedCluster = true;
        stage = Stage.APPLIED;
        prune(next, plan, PruneTiming.BEFORE_APPLY, List.of());
        Applier.Options applying = new Applier.Options(
                next.ordering(),
                options::awaits,
                plan.services(),
                errors -> prune(next, plan, PruneTiming.BEFORE_WAIT, errors),
                next.isRollback());
        Map<ObjectId, String> refused = new LinkedHashMap<>(
                new Applier(session.context(), session.stepWriter(), session.admission(), waiter, applying)
                        .apply(steps));
        next.restore()
                .ifPresent(restore -> refused.putAll(
                        session.adoptedObjects().giveBack(restore.givenBack(), next.history(), adopted)));
        prune(next, plan, PruneTiming.BEFORE_WAIT, List.of());
        if (options.recreatePods()) {
            session.podRestarter().restart(plan.changes());
        }
        return refused;
    }

    private void announceRestart(ObjectId workload, List<ObjectId> settings) {
        session.events().step("Restarting " + workload + " to load " + Words.some(settings));
        session.events().emit(new Event.Restarted(workload, settings));
    }

    /** @param refusals those of new objects, for which what leaves later may have to make room */
    private void prune(PlannedRevision next, Plan plan, PruneTiming timing, List<ApiException> refusals) {
        List<String> refused = session.pruner()
                .pruneEarly(
                        plan.removal(),
                        live -> PruneTiming.of(live, plan.removal()) == timing
                                || refusals.stream()
                                        .anyMatch(refusal -> PruneTiming.mayHaveCaused(refusal, live, plan.removal())));
        if (!refused.isEmpty() && !next.isRollback()) {
            throw new DeployException("could not delete " + Words.faults(refused));
        }
    }

    /** Unless waiting was asked for, the hooks come first, as in Helm: some charts cannot become ready before them. */
    private Optional<Verdict.Passed> awaitVerdictAndRunPostHooks(
            PlannedRevision next, Plan plan, ReleaseLock lock, ReadinessWaiter waiter) {
        Optional<Verdict.Passed> verdict = options.waiting() == Waiting.ASKED_FOR
                ? Optional.of(waiter.awaitAll(options::awaits))
                : Optional.empty();
        if (!next.hooks().post().isEmpty()) {
            Tracker tracker = waiter.tracker();
            tracker.addBystanders(runHooks(next.hooks().post(), next, plan, lock, tracker.unsettled()));
            tracker.excuseCrashesSoFar();
        }
        if (options.waiting() == Waiting.NONE
                && next.promotesRollouts()
                && plan.changes().stream().anyMatch(change -> change.id().kind().equals("Rollout"))) {
            waiter.promoteRollouts(session.context().clock());
        }
        return options.waiting() == Waiting.BY_DEFAULT ? Optional.of(waiter.awaitAll(options::awaits)) : verdict;
    }

    /** The release is good by now, so what cannot be deleted is left to the next run. */
    private RetainedObjects finishPruning(Plan plan) {
        session.context().stop().check();
        plan.keptKeys().forEach(kept -> session.pruner().report(kept, plan.removal()));
        try {
            Pruner.Result result = session.pruner().prune(plan.removal(), Cascade.BACKGROUND, false);
            if (!result.refused().isEmpty()) {
                session.events()
                        .warn("could not delete " + Words.faults(result.refused())
                                + "; the next run prunes what is left");
            }
            return plan.leftovers().and(result.remaining());
        } catch (ApiException | StopSignal.Cancelled e) {
            session.events().warn(e.getMessage() + "; the next run prunes what is left");
            return plan.leftovers()
                    .and(plan.removal().candidates().stream()
                            .filter(candidate -> Ownership.keepAnnotation(candidate.declared())
                                    .isEmpty())
                            .map(candidate -> RetainedObjects.stub(candidate.live()))
                            .toList());
        }
    }

    private Release recordDeployed(PlannedRevision next, ReleaseLock lock, RetainedObjects leftovers) {
        Revision deployed = lock.finish(
                lock.release().with(ReleaseStatus.DEPLOYED, next.description()),
                next.recoveryState().settled(Stage.APPLIED, leftovers));
        session.historyPruner().tidy(next.history().with(deployed));
        return deployed.release();
    }
}
