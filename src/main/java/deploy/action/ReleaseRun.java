package deploy.action;

import deploy.action.RunOptions.Waiting;
import deploy.apply.Applier;
import deploy.apply.ReadinessWaiter;
import deploy.kube.KubeClient.Cascade;
import deploy.model.KubeObject;
import deploy.plan.DryRun.Checked;
import deploy.plan.Plan;
import deploy.plan.Step;
import deploy.policy.Policy;
import deploy.prune.PodRestarter;
import deploy.prune.PruneTiming;
import deploy.release.History;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import deploy.release.lock.ReleaseLock;
import deploy.track.Tracker;
import deploy.util.DeployException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The steps of an install, upgrade or rollback, from top to bottom. */
final class ReleaseRun {
    /** Where the next revision comes from: a chart, or an earlier revision. */
    interface Source {
        /** Writes nothing that belongs to the release. */
        PlannedRevision plan(History history);
    }

    private final ReleaseSession session;
    private final RunOptions options;
    private final FailureHandler failureHandler;
    private boolean changedCluster;

    ReleaseRun(ReleaseSession session, FailureHandler failureHandler) {
        this.session = session;
        this.options = session.options();
        this.failureHandler = failureHandler;
    }

    RunResult run(Source source) {
        while (true) {
            History history = session.lockWaiter().await();
            PlannedRevision next = source.plan(history);
            Optional<ReleaseLock> acquired = session.lock(next);
            if (acquired.isEmpty()) {
                continue;
            }
            try (ReleaseLock lock = acquired.get()) {
                try {
                    return new RunResult.Deployed(deploy(next, lock), "");
                } catch (RuntimeException | VirtualMachineError thrown) {
                    return failureHandler.handle(
                            new FailureHandler.Failure(next, lock, DeployException.of(thrown), changedCluster),
                            rollback -> deploy(rollback, lock));
                }
            }
        }
    }

    private Release deploy(PlannedRevision next, ReleaseLock lock) {
        session.announce(next.release().revision());
        Plan plan = runHooks(next.operation().preHooks(), next, lock) ? replan(next) : next.plan();
        try (Tracker tracker = startWatches(plan)) {
            ReadinessWaiter waiter = new ReadinessWaiter(tracker, session.pruner());
            Checked checked = session.dryRun().check(plan, List.of());
            if (!next.undoesFailure()) {
                checked.throwIfErrors(session.events());
            }
            apply(next, plan, checked.steps(), waiter);
            awaitVerdictAndRunPostHooks(next, lock, waiter);
            // The undo of a failure restores all that it can before it reports a refusal.
            checked.throwIfErrors(session.events());
        }
        return recordDeployed(next, lock, finishPruning(next, plan));
    }

    /** Returns whether there were any. */
    private boolean runHooks(String event, PlannedRevision next, ReleaseLock lock) {
        Policy policy = next.target().policy();
        if (!options.hooks()
                || session.hooks().due(next.release(), event, policy).isEmpty()) {
            return false;
        }
        changedCluster = true;
        session.hooks().run(event, lock, policy, next::keepsFromEarlierTry);
        return true;
    }

    /** Hooks may have changed anything. What they created under a name of the chart's is the chart's to take. */
    private Plan replan(PlannedRevision next) {
        Set<String> toPrune =
                next.plan().stale().stream().map(stale -> stale.live().uid()).collect(Collectors.toSet());
        return session.planner()
                .plan(next.target().afterHooks(), next.history())
                .pruningOnly(stale -> toPrune.contains(stale.live().uid()))
                .withFaults(next.plan().faults());
    }

    /** The watches start before the dry run, so that they are current by its end. */
    private Tracker startWatches(Plan plan) {
        Tracker tracker = new Tracker(session.context(), options.tracking(), plan.desired());
        if (options.waiting() != Waiting.NONE) {
            plan.changes().forEach(change -> tracker.expect(change.resource(), change.id()));
        }
        return tracker;
    }

    private void apply(PlannedRevision next, Plan plan, List<Step> steps, ReadinessWaiter waiter) {
        waiter.tracker().awaitFirstLook();
        session.events().step(next.headline(steps));
        session.context().stop().check();
        changedCluster = true;
        prune(plan, PruneTiming.BEFORE_APPLY);
        new Applier(session.context(), session.writer(), waiter, next.ordering(), options::awaits)
                .apply(steps, () -> prune(plan, PruneTiming.BEFORE_WAIT));
        prune(plan, PruneTiming.BEFORE_WAIT);
        if (options.recreatePods()) {
            new PodRestarter(session.context()).restart(plan.changes());
        }
    }

    /** Unless waiting was asked for, the hooks come first, as in Helm: some charts cannot become ready before them. */
    private void awaitVerdictAndRunPostHooks(PlannedRevision next, ReleaseLock lock, ReadinessWaiter waiter) {
        if (options.waiting() == Waiting.ASKED_FOR) {
            waiter.awaitAll(options::awaits);
        }
        boolean hooksRan = runHooks(next.operation().postHooks(), next, lock);
        if (options.waiting() == Waiting.BY_DEFAULT) {
            if (hooksRan) {
                waiter.tracker().excuseCrashesSoFar();
            }
            waiter.awaitAll(options::awaits);
        }
    }

    private void prune(Plan plan, PruneTiming timing) {
        session.pruner().delete(plan.staleAt(timing), Cascade.BACKGROUND);
    }

    /** The release is good by now, so what cannot be deleted is left to the next run. Returns that. */
    private List<KubeObject> finishPruning(PlannedRevision next, Plan plan) {
        session.context().stop().check();
        List<KubeObject> leftovers = new ArrayList<>(next.leftovers());
        try {
            session.pruner().delete(plan.stale(), Cascade.BACKGROUND);
        } catch (ReleaseLock.Lost lost) {
            throw lost;
        } catch (DeployException e) {
            session.events().warn(e.getMessage() + "; the next run prunes what is left");
            session.pruner().remaining(plan.stale()).forEach(stale -> leftovers.add(stale.live()));
        }
        return leftovers;
    }

    private Release recordDeployed(PlannedRevision next, ReleaseLock lock, List<KubeObject> leftovers) {
        Revision deployed = lock.finish(
                lock.release().with(ReleaseStatus.DEPLOYED, next.description()),
                next.notes().settled(leftovers));
        session.historyPruner().tidy(next.history().with(deployed));
        return deployed.release();
    }
}
