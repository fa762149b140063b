package deploy.action;

import deploy.execute.ExecutionResult;
import deploy.execute.Executor;
import deploy.kube.KubeClient.Cascade;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.DesiredState;
import deploy.plan.DueHooks;
import deploy.plan.Operation;
import deploy.plan.Operation.RunHooks.Phase;
import deploy.plan.Plan;
import deploy.plan.Planner;
import deploy.plan.delete.DeletionDecision.Retained;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.delete.ReleaseObjects;
import deploy.release.History;
import deploy.release.Ownership;
import deploy.release.RecoveryState;
import deploy.release.RecoveryState.Stage;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.RetainedObjects;
import deploy.release.Revision;
import deploy.release.lock.LockWaiter;
import deploy.release.lock.ReleaseLock;
import deploy.report.Event;
import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Removes a release. Its latest record goes last, so a run that is cut short can be run again. */
public record Uninstall(
        RunContext context, RunOptions run, Options options, Records records, Planner planner, Executor executor) {

    public record Options(boolean keepHistory, boolean ignoreNotFound, Cascade cascade) {}

    /** How long a plan's reads hold. After that, or after a hook, each object is read and judged again before it is deleted. */
    private static final Duration FRESH = Duration.ofSeconds(2);

    /** Returns what the resource policy kept. */
    public List<ObjectId> uninstall() {
        while (true) {
            History history = records.awaitTurn(LockWaiter::awaitToUninstall);
            if (history.isAbsent()) {
                if (history.latest().isPresent() && run.policy().mayDeleteData()) {
                    executor.run(planOfLeftovers(history)).orThrow();
                }
                forget(history);
                return List.of();
            }
            Revision latest = history.latest().orElseThrow();
            Release uninstalling = markedForDeletion(history, latest);
            context.events().emit(new Event.Started(uninstalling.name(), uninstalling.namespace(), latest.number()));
            Instant firstRead = context.now();
            Plan plan = plan(history, uninstalling).throwIfFaulty(context.events());
            if (!plan.admissionDeletions().operations().isEmpty()) {
                records.unblock(latest, plan::admissionDeletions);
            }
            Optional<ReleaseLock> taken = records.acquirer().seize(latest, uninstalling);
            if (taken.isPresent()) {
                try (ReleaseLock lock = taken.get()) {
                    return remove(history, plan, firstRead, lock).retained().stream()
                            .filter(each -> each.reason() == Retained.Reason.RESOURCE_POLICY)
                            .map(Retained::id)
                            .toList();
                }
            }
        }
    }

    /** Lists what would go and what would stay. */
    public void dryRun() {
        History history = records.store().history();
        if (history.latest().isEmpty()) {
            requireIgnorable();
        } else if (!history.isAbsent() || run.policy().mayDeleteData()) {
            Plan plan = history.isAbsent()
                    ? planOfLeftovers(history)
                    : plan(history, markedForDeletion(history, history.latest().orElseThrow()));
            List<ObjectId> deleted = Lists.concat(
                    Lists.map(plan.all(Operation.Delete.class), Operation.Delete::id),
                    Lists.flatMap(plan.all(Operation.DeleteData.class), data -> dataOf(data, plan)));
            deleted.forEach(id -> context.events().step("Would delete " + id));
            for (Retained each : plan.retained()) {
                context.events().emit(new Event.Kept(each.id(), each.explanation(), Event.Level.WARNING));
            }
            new OrphanReport(context, plan.objects()).report(deleted);
        }
    }

    /** What --delete-data would delete, including the objects that the delete hooks have yet to create. */
    private List<ObjectId> dataOf(Operation.DeleteData data, Plan plan) {
        List<KubeObject> coming = Lists.concat(plan.hookObjects(Phase.PRE), plan.hookObjects(Phase.POST));
        List<KubeObject> all = Lists.concat(
                Lists.map(data.hookObjects(), PruneCandidate::live),
                Lists.filter(coming, data.hooks()::contains),
                Lists.map(data.pvcs(), PruneCandidate::live));
        return all.stream()
                .filter(object -> Ownership.keepAnnotation(object).isEmpty())
                .map(KubeObject::id)
                .distinct()
                .toList();
    }

    /** For a release that --keep-history has uninstalled. Only its records still tell which PVCs and hook objects were its own. */
    private Plan planOfLeftovers(History history) {
        DesiredState nothing = DesiredState.nothing(List.of(), ReleaseObjects.Purpose.UNINSTALL, run.policy());
        return planner.uninstall(nothing, DueHooks.NONE, history, options.cascade(), true)
                .only(operation -> !(operation instanceof Operation.Delete));
    }

    private Plan plan(History history, Release uninstalling) {
        DesiredState nothing =
                DesiredState.nothing(uninstalling.hookObjects(), ReleaseObjects.Purpose.UNINSTALL, run.policy());
        return planner.uninstall(
                nothing, hooks(history, uninstalling), history, options.cascade(), options.keepHistory());
    }

    /**
     * The hooks of an install that --atomic removed have run already. A second try skips the pre-delete hooks once they
     * have all passed, since what they need may be gone by then.
     */
    private DueHooks hooks(History history, Release uninstalling) {
        if (!run.planning().hooks()
                || history.latest().orElseThrow().recoveryState().stage() == Stage.UNINSTALLED) {
            return DueHooks.NONE;
        }
        DueHooks all = DueHooks.of("delete", uninstalling, run.policy());
        return all.pre().stream().allMatch(due -> due.hook().hasSucceeded())
                ? new DueHooks(List.of(), all.post(), List.of())
                : all;
    }

    private Release markedForDeletion(History history, Revision latest) {
        try {
            history.lastGood().ifPresent(Revision::declared);
            return latest.release()
                    .withoutHookRuns(hook -> hook.runsOn("pre-delete") && latest.status() != ReleaseStatus.UNINSTALLING)
                    .with(ReleaseStatus.UNINSTALLING, "Deletion in progress (or silently failed)")
                    .withInfo("deleted", context.now().toString());
        } catch (Revision.Unreadable e) {
            throw new DeployException(e.getMessage()
                    + ". Its objects would be left behind: upgrade with --reset-values first, or delete that record");
        }
    }

    private ExecutionResult remove(History history, Plan plan, Instant firstRead, ReleaseLock lock) {
        plan.warnings().forEach(context.events()::warn);
        boolean fresh = plan.hooks().isEmpty() && context.now().isBefore(firstRead.plus(FRESH));
        ExecutionResult done = executor.run(fresh ? plan.withDeletionsJustChecked() : plan, lock);
        if (done.failure()
                .filter(failure -> !(failure instanceof ReleaseLock.Lost))
                .isPresent()) {
            // Until an object is deleted, a failure leaves the release as it was.
            letGo(
                    lock,
                    done.stage() == Stage.APPLIED
                            ? lock.release()
                            : history.latest().orElseThrow().release());
        }
        done.orThrow();
        if (options.keepHistory()) {
            Release uninstalled =
                    lock.release().with(ReleaseStatus.UNINSTALLED, run.descriptionOr("Uninstallation complete"));
            RecoveryState state = lock.revision().recoveryState().settled(Stage.APPLIED, RetainedObjects.NONE);
            records.finish(history, lock, uninstalled, state);
        } else {
            if (!done.deleted()
                    .contains(new ObjectId("", "Namespace", "", lock.release().namespace()))) {
                lock.confirm();
            }
            deleteAllButTheLatest(history);
            lock.delete();
        }
        new OrphanReport(context, plan.objects()).report(done.deleted());
        // As in Helm, a failed post-delete hook does not keep the release.
        if (done.lateFailure().isPresent()) {
            throw done.lateFailure().get();
        }
        return done;
    }

    private void letGo(ReleaseLock lock, Release state) {
        try {
            lock.finish(state, lock.revision().recoveryState());
        } catch (DeployException e) {
            context.events().warn("could not record the failure: " + e.getMessage());
        }
    }

    private void forget(History history) {
        if (history.latest().isEmpty()) {
            requireIgnorable();
        } else if (options.keepHistory()) {
            throw new DeployException(
                    "the release named \"" + records.store().id().name() + "\" is already deleted");
        }
        deleteAllButTheLatest(history);
        history.latest().ifPresent(records.store()::delete);
    }

    /** Failed revisions go first: without the good ones after them, their objects would seem to be in the cluster. */
    private void deleteAllButTheLatest(History history) {
        List<Revision> older = Lists.filter(history.revisions(), each -> each.number() < history.nextNumber() - 1);
        for (boolean good : List.of(false, true)) {
            Parallel.each(Lists.filter(older, each -> each.status().isGood() == good), records.store()::delete);
        }
    }

    private void requireIgnorable() {
        if (!options.ignoreNotFound()) {
            throw new DeployException(
                    "uninstall: Release not loaded: " + records.store().id().name() + ": release: not found");
        }
    }
}
