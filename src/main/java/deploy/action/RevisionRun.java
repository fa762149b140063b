package deploy.action;

import deploy.execute.ExecutionResult;
import deploy.execute.Executor;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.plan.Operation.RunHooks.Phase;
import deploy.plan.Plan;
import deploy.plan.Planner;
import deploy.plan.check.PlanChecker;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.fields.MergePatch;
import deploy.plan.fields.ObjectChange;
import deploy.readiness.TrackedResource;
import deploy.release.Adoption;
import deploy.release.RecoveryState;
import deploy.release.RecoveryState.Stage;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import deploy.release.lock.ReleaseLock;
import deploy.report.Event;
import deploy.track.Tracker;
import deploy.util.DeployException;
import deploy.util.Parallel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Takes the cluster to a revision whose lock is held: it checks the plan, runs it, and records a success. */
public record RevisionRun(
        RunContext context,
        RunOptions options,
        Records records,
        Planner planner,
        PlanChecker checker,
        Executor executor) {
    sealed interface Outcome {}

    record Succeeded(RunResult.Deployed result) implements Outcome {}

    /**
     * @param done by the pre hooks alone, if the rest of the plan never began
     * @param changedCluster whether the run, with its pre hooks, may have changed anything but its record
     * @param plan as far as it had been checked
     */
    record Failed(
            DeployException cause, ExecutionResult done, boolean changedCluster, List<Adoption> adopted, Plan plan)
            implements Outcome {}

    /** The watches and the check of a plan. They change nothing, so they may start before the lock is held. */
    record HeadStart(Tracker tracker, Supplier<Plan> checked) implements AutoCloseable {
        @Override
        public void close() {
            tracker.close();
        }
    }

    /** Empty for a plan with pre hooks, which may change it and which need the lock. */
    Optional<HeadStart> headStart(PlannedRevision next) {
        return next.plan().hooks(Phase.PRE).isEmpty()
                ? Optional.of(start(next, next.plan(), List.of()))
                : Optional.empty();
    }

    private HeadStart start(PlannedRevision next, Plan plan, List<TrackedResource> hookObjects) {
        // A rollback gets only the dry run, since none of deploy's own checks may block it.
        Supplier<Plan> checked = Parallel.start(() -> next.isRollback()
                ? checker.dryRun(plan)
                : checker.check(plan, next.release().revision()));
        return new HeadStart(executor.watch(plan, hookObjects), checked);
    }

    Outcome run(PlannedRevision next, ReleaseLock lock, Optional<HeadStart> early) {
        Release release = next.release();
        context.events().emit(new Event.Started(release.name(), release.namespace(), release.revision()));
        ExecutionResult done = ExecutionResult.NOTHING;
        boolean hooksRan = false;
        List<Adoption> adopted = List.of();
        Plan plan = next.plan();
        try {

            if (!plan.hooks(Phase.PRE).isEmpty()) {
                done = runPreHooks(next, lock);
                hooksRan = done.orThrow().changedCluster();
                plan = planner.afterPreHooks(next.target(), next.history(), plan)
                        .withFaults(plan.faults());
            }
            try (HeadStart started = early.isPresent() ? early.get() : start(next, plan, done.hookObjects())) {
                plan = started.checked().get();
                if (!next.isRollback()) {
                    adopted = rememberAdopted(next, plan.throwIfFaulty(context.events()), lock);
                }
                announce(next, plan);
                next.history().lastGood().ifPresent(records.store()::dropApplyMethod);
                done = executor.run(plan, lock, started.tracker());
            }
            return succeed(next, plan, done.orThrow(), lock);
        } catch (RuntimeException | VirtualMachineError thrown) {
            return new Failed(DeployException.of(thrown), done, hooksRan || done.changedCluster(), adopted, plan);
        }
    }

    /** A migration cannot be undone, so the rest of the plan is checked first. Its warnings wait for the second check. */
    private ExecutionResult runPreHooks(PlannedRevision next, ReleaseLock lock) {
        if (!next.isRollback()) {
            checker.check(next.plan(), next.release().revision()).throwIfFaulty(context.events());
        }
        return executor.run(next.plan().only(operation -> operation.runsHooks(Phase.PRE)), lock);
    }

    /** Stores how to reverse the plan's change to each object that it found in the cluster. */
    private static List<Adoption> rememberAdopted(PlannedRevision next, Plan plan, ReleaseLock lock) {
        List<Adoption> adopted = new ArrayList<>();
        for (ObjectChange change : plan.changes()) {
            if (next.recoveryState().found().contains(change.id())
                    && change.live().isPresent()
                    && !change.isTerminating()) {
                KubeObject live = change.live().get();
                adopted.add(new Adoption(
                        change.id(),
                        live.uid(),
                        MergePatch.between(change.decision().target().content(), live.content())));
            }
        }
        adopted.removeIf(adoption -> adoption.undo().isEmpty());
        if (!adopted.isEmpty()) {
            lock.remember(adopted);
        }
        return adopted;
    }

    private void announce(PlannedRevision next, Plan plan) {
        plan.warnings().forEach(context.events()::warn);
        context.events().step(next.headline(plan));
        plan.faults().forEach((id, why) -> context.events().warn("cannot restore " + id + ": " + why));
        if (options.test()
                && plan.objects().purpose() == ReleaseObjects.Purpose.DEPLOY
                && plan.hooks(Phase.TEST).isEmpty()) {
            context.events().warn(Wait.NO_TESTS);
        }
    }

    private Succeeded succeed(PlannedRevision next, Plan plan, ExecutionResult done, ReleaseLock lock) {
        String state = next.target()
                .restore()
                .map(restore -> RollbackSummary.of(next, restore.source(), done))
                .orElse("");
        Release outcome = lock.release().with(ReleaseStatus.DEPLOYED, next.description());
        RecoveryState settled = next.recoveryState().settled(Stage.APPLIED, done.leftovers(plan));
        Revision deployed = records.finish(next.history(), lock, outcome, settled);
        return new Succeeded(new RunResult.Deployed(deployed.release(), true, state));
    }
}
