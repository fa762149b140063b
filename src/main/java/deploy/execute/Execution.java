package deploy.execute;

import deploy.kube.RunContext;
import deploy.model.ObjectId;
import deploy.plan.Operation;
import deploy.plan.Operation.AnnounceRestart;
import deploy.plan.Operation.CreateNamespace;
import deploy.plan.Operation.Delete;
import deploy.plan.Operation.InstallCrds;
import deploy.plan.Operation.Promote;
import deploy.plan.Operation.RestartPods;
import deploy.plan.Operation.RestoreAdopted;
import deploy.plan.Operation.Retain;
import deploy.plan.Operation.RunHooks;
import deploy.plan.Operation.RunHooks.Phase;
import deploy.plan.Operation.StopIfRefused;
import deploy.plan.Operation.StopScaleDown;
import deploy.plan.Operation.UnblockStatefulSet;
import deploy.plan.Operation.Wait;
import deploy.plan.Operation.Write;
import deploy.plan.Plan;
import deploy.plan.delete.DeletionDecision;
import deploy.plan.delete.ReleaseObjects.Purpose;
import deploy.plan.delete.When;
import deploy.readiness.TrackedResource;
import deploy.release.RecoveryState.Stage;
import deploy.release.RunRecord;
import deploy.release.lock.ReleaseLock;
import deploy.report.Event;
import deploy.track.Tracker;
import deploy.track.Verdict;
import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** One run of one plan, from its first operation to its last. */
final class Execution {
    private final Executor executor;
    private final RunContext context;
    private final Plan plan;
    private final Optional<RunRecord> record;
    private final Tracker tracker;
    private final Pruner pruner;
    private final ServingWorkloads serving;
    private final SelectorSwitcher selectors;
    private final Unblocker unblocker;
    private final ReadinessWaiter waiter;
    private final PlanChecks checks;
    private final List<Write> written = new ArrayList<>();
    private final Map<ObjectId, String> refused = new LinkedHashMap<>();
    private final List<TrackedResource> hookObjects = new ArrayList<>();
    private Stage stage = Stage.REFUSED;
    private boolean changedCluster;
    private Optional<Verdict.Passed> verdict = Optional.empty();
    private Optional<DeployException> lateFailure = Optional.empty();

    Execution(Executor executor, Plan plan, Optional<RunRecord> record, Tracker tracker) {
        this.executor = executor;
        this.context = executor.context();
        this.plan = plan;
        this.record = record;
        this.tracker = tracker;
        this.pruner = new Pruner(executor, plan);
        this.serving = new ServingWorkloads(context, pruner, plan);
        this.selectors = new SelectorSwitcher(context, plan);
        this.unblocker = new Unblocker(executor, plan, pruner);
        this.waiter = new ReadinessWaiter(tracker, blocked -> unblocker.unblock(blocked, tracker));
        this.checks = new PlanChecks(
                executor,
                plan,
                tracker,
                record.map(each -> each.release().revision()).orElse(0));
    }

    ExecutionResult run() {
        Optional<DeployException> failure = Optional.empty();
        try (ServingWorkloads unused = serving;
                PlanChecks alsoUnused = checks;
                SelectorSwitcher switcher = selectors) {
            batches().forEach(this::perform);
            switcher.switchNow();
        } catch (RuntimeException | VirtualMachineError thrown) {
            failure = Optional.of(DeployException.of(thrown));
        }
        return new ExecutionResult(
                stage,
                changedCluster,
                hookObjects,
                pruner.deleted(),
                pruner.retained(),
                pruner.undeleted(),
                verdict,
                failure,
                lateFailure);
    }

    /** @param batch one operation, or neighbouring writes, restarts or deletions, which run side by side where their order allows */
    private void perform(List<Operation> batch) {
        Operation operation = batch.get(0);
        if (operation instanceof CreateNamespace namespace) {
            new Prerequisites(context).createNamespace(namespace.change().desired());
        } else if (operation instanceof InstallCrds crds) {
            new Prerequisites(context).install(crds.writes());
        } else if (operation instanceof RunHooks hooks) {
            runHooks(hooks);
        } else if (operation instanceof Write) {
            beginApply();
            List<Write> writes = plan.with(batch).all(Write.class);
            refuse(new Applier(executor, plan, record.orElseThrow(), waiter, selectors).apply(writes, written));
            written.addAll(writes);
        } else if (operation instanceof Operation.RunCanaries canaries) {
            new CanaryRunner(executor, plan, tracker).run(canaries.canaries(), checks.options());
        } else if (operation instanceof Operation.RemoveCanaries leftovers) {
            new CanaryRunner(executor, plan, tracker).removeLeftovers(leftovers.permits());
        } else if (operation instanceof Operation.RunChecks run) {
            lateFailure = checks.run(run).or(() -> lateFailure);
        } else if (operation instanceof RestoreAdopted restore) {
            beginApply();
            refuse(new AdoptedObjects(executor).giveBack(restore));
        } else if (operation instanceof Delete delete) {
            delete(delete.when(), plan.with(batch).all(Delete.class));
        } else if (operation instanceof Operation.DeleteData data) {
            beginApply();
            pruner.deleteData(data);
        } else if (operation instanceof Retain retain) {
            pruner.retain(retain.decision());
        } else if (operation instanceof AnnounceRestart restart) {
            context.events().step("Restarting " + restart.workload() + " to load " + Words.some(restart.config()));
            context.events().emit(new Event.Restarted(restart.workload(), restart.config()));
        } else if (operation instanceof RestartPods) {
            restartPods(plan.with(batch).all(RestartPods.class));
        } else if (operation instanceof StopScaleDown stop) {
            beginApply();
            new RolloutWriter(context).stopScaleDown(stop);
        } else if (operation instanceof Wait wait) {
            await(wait.until());
        } else if (operation instanceof StopIfRefused stop) {
            stopIfRefused(stop);
        } else if (!(operation instanceof UnblockStatefulSet
                || operation instanceof Promote
                || operation instanceof Operation.SwitchSelector)) {
            // The Unblocker and the SelectorSwitcher carry those out when they fall due.
            throw new IllegalStateException("unknown operation " + operation.getClass());
        }
    }

    private List<List<Operation>> batches() {
        List<List<Operation>> batches = new ArrayList<>();
        Operation last = null;
        for (Operation next : plan.operations()) {
            boolean together = (last instanceof Write && next instanceof Write)
                    || (last instanceof RestartPods && next instanceof RestartPods)
                    || (last instanceof Delete one && next instanceof Delete other && one.when() == other.when());
            if (!together) {
                batches.add(new ArrayList<>());
            }
            batches.get(batches.size() - 1).add(next);
            last = next;
        }
        return batches;
    }

    /** Container exits count from the tracker's first look, so that comes before the first write. */
    private void beginApply() {
        if (stage != Stage.APPLIED) {
            tracker.awaitCacheSync();
            context.stop().check();
            stage = Stage.APPLIED;
            changedCluster = true;
        }
    }

    private void runHooks(RunHooks hooks) {
        changedCluster = true;
        Stage before = stage;
        stage = hooks.phase() == Phase.PRE ? Stage.HOOK_FAILED : Stage.APPLIED;
        try {
            List<TrackedResource> earlier = hooks.phase() == Phase.POST ? tracker.unsettled() : List.of();
            hookObjects.addAll(
                    new HookRunner(executor, context, plan.objects(), record.orElseThrow()).run(hooks, earlier));
        } catch (ReleaseLock.Lost | StopSignal.Cancelled stopped) {
            throw stopped;
        } catch (DeployException e) {
            switch (hooks.onError()) {
                case STOP -> throw e;
                case WARN -> context.events().warn(e.getMessage());
                case FAIL_AT_END -> lateFailure = Optional.of(e);
            }
        }
        if (hooks.phase() == Phase.PRE) {
            stage = before;
        } else if (hooks.phase() == Phase.POST) {
            tracker.addBystanders(hookObjects);
            tracker.postHooksFinished();
        }
    }

    private void restartPods(List<RestartPods> restarts) {
        List<DeletionDecision.Permit> pods =
                Lists.flatMap(restarts, each -> executor.guard().restart(each.workload()));
        Parallel.each(pods, new Deleter(context)::delete);
        tracker.awaitDeletionSeen(Lists.map(pods, DeletionDecision.Permit::live));
    }

    private void delete(When when, List<Delete> due) {
        beginApply();
        if (when == When.ONCE_REPLACED) {
            serving.deleteOnceReplaced(due);
        } else if (when != When.AFTER_SUCCESS) {
            pruner.delete(due);
        } else if (plan.objects().purpose() == Purpose.UNINSTALL) {
            // This deletes the Namespace of the records, and so the lock.
            record.orElseThrow().confirm();
            pruner.delete(due);
        } else {
            context.stop().check();
            pruner.deleteAfterSuccess(due);
        }
    }

    private void await(Wait.Until until) {
        switch (until) {
            case READY -> awaitReady(any -> true);
            case BUILT_IN_KINDS_READY -> awaitReady(id -> !id.isCustom());
            case CUSTOM_RESOURCES_READY -> awaitReady(ObjectId::isCustom);
            case OBSERVED -> checks.during(() -> waiter.observe(executor.options()::awaits));
            case PROMOTED -> unblocker.awaitPromotions(tracker);
            case GONE -> pruner.awaitGone();
        }
        if (until == Wait.Until.READY || until == Wait.Until.CUSTOM_RESOURCES_READY) {
            serving.deleteNow();
        }
    }

    private void awaitReady(Predicate<ObjectId> among) {
        Verdict.Passed passed = waiter.awaitAll(
                tracked -> among.test(tracked.id()) && executor.options().awaits(tracked));
        selectors.switchNow();
        verdict = Optional.of(verdict.map(earlier -> earlier.and(passed)).orElse(passed));
    }

    private void refuse(Map<ObjectId, String> more) {
        refused.putAll(more);
        more.forEach((id, why) -> context.events().warn("cannot restore " + id + ": " + why));
    }

    private void stopIfRefused(StopIfRefused stop) {
        if (stop.deletionsToo()) {
            pruner.throwIfRefused();
        }
        Plan.refuse(stop.preface(), plan.withFaults(refused).faults(), context.events());
    }
}
