package deploy.plan;

import deploy.graph.ObjectGraph;
import deploy.kube.KubeClient.Cascade;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.DeletionPlanner.Deletions;
import deploy.plan.Operation.Delete;
import deploy.plan.Operation.Promote;
import deploy.plan.Operation.RestartPods;
import deploy.plan.Operation.RestoreAdopted;
import deploy.plan.Operation.Retain;
import deploy.plan.Operation.RunChecks;
import deploy.plan.Operation.RunChecks.Timing;
import deploy.plan.Operation.RunHooks;
import deploy.plan.Operation.RunHooks.OnError;
import deploy.plan.Operation.RunHooks.Phase;
import deploy.plan.Operation.StopIfRefused;
import deploy.plan.Operation.UnblockStatefulSet;
import deploy.plan.Operation.Wait;
import deploy.plan.Operation.Wait.Until;
import deploy.plan.Operation.Write;
import deploy.plan.PlanOptions.Waiting;
import deploy.plan.delete.DeletionDecision.Retained;
import deploy.plan.delete.DeletionGuard;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.delete.ReleaseObjects.Purpose;
import deploy.plan.delete.RunningPods;
import deploy.plan.delete.When;
import deploy.plan.fields.ObjectChange;
import deploy.release.Adoption;
import deploy.release.History;
import deploy.release.Ownership;
import deploy.release.ReleaseId;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Makes the plan of each command: which operations it has, and in which order. It writes nothing. */
public record Planner(
        RunContext context, ReleaseId release, PlanOptions options, ChangePlanner changePlanner, DeletionGuard guard) {

    /** The plan of an install, an upgrade or a rollback. */
    public Plan revision(RevisionTarget target, History history, ReadAhead readAhead) {
        return revision(target, history, changePlanner.plan(target.state(), history, readAhead));
    }

    /** The rest of a plan, made again once its pre hooks have run. It deletes nothing that the first one did not. */
    public Plan afterPreHooks(RevisionTarget target, History history, Plan first) {
        Set<String> reviewed = new HashSet<>();
        first.all(Delete.class).forEach(delete -> reviewed.add(delete.live().uid()));
        first.all(RestoreAdopted.class)
                .forEach(restore -> reviewed.add(restore.object().live().uid()));
        Set<ObjectId> letGo = Set.copyOf(
                Lists.map(Lists.filter(first.retained(), each -> !each.reason().staysOwned()), Retained::id));
        Changes changes = changePlanner.afterHooks().plan(target.state(), history, ReadAhead.NONE);
        ObjectGraph after = changes.objects().after();
        List<PruneCandidate> spared = Lists.filter(
                changes.leaving(), each -> !reviewed.contains(each.live().uid()));
        List<Retain> named = Lists.map(Lists.filter(first.retained(), each -> !after.has(each.id())), Retain::new);
        Changes limited = changes.sparing(spared, Lists.filter(spared, each -> !letGo.contains(each.id())), named);
        return revision(target, history, limited).only(operation -> !operation.runsHooks(Phase.PRE));
    }

    private Plan revision(RevisionTarget target, History history, Changes found) {
        UndoScope.Limited limited = target.restore()
                .map(restore -> undoScope(history).limit(found, restore.adopted(), true))
                .orElseGet(() -> new UndoScope.Limited(found, List.of()));
        Changes changes = limited.changes();
        ConfigRestarts restarts = ConfigRestarts.of(changes, target, changePlanner.appliedObjects(history), history);
        List<ObjectChange> all = Lists.concat(
                Lists.map(restarts.changes(), RolloutPlanner::restoringScaleDown), target.terminatingCrds());
        Ordering ordering = target.restore().isPresent()
                ? Ordering.ofStored(all, context.events()::warn)
                : Ordering.of(changes.faults().isEmpty() ? all : List.of());
        Deletions deletions = deletions(changes, Cascade.BACKGROUND, ordering, options.waits());
        RolloutPlanner rollouts = new RolloutPlanner(all);
        boolean promotes =
                target.restore().filter(RevisionTarget.Restore::promotes).isPresent();
        List<Promote> promotions = promotes ? rollouts.promotions() : List.of();
        boolean isUndo = changes.objects().purpose() == Purpose.UNDO;

        List<Operation> operations =
                new ArrayList<>(hooks(Phase.PRE, target.hooks().pre(), OnError.STOP));
        operations.addAll(leftoverCanaries(history, changes));
        operations.addAll(restarts.operations());
        operations.addAll(deletions.at(When.BEFORE_APPLY));
        operations.addAll(rollouts.scaleDownStops(deletions.deletes()));
        ordering.sorted(all).forEach(change -> operations.add(Write.of(change)));
        List<Operation.SwitchSelector> switches = SelectorSwitches.among(all, changes.objects());
        operations.addAll(switches);
        operations.addAll(limited.restores());
        operations.addAll(deletions.at(When.AFTER_APPLY));
        operations.addAll(podRestarts(all));
        operations.addAll(deletions.at(When.ONCE_REPLACED));
        operations.addAll(unblocking(all, changes.objects()));
        operations.addAll(promotions);
        operations.addAll(waitAndPostHooks(target.hooks().post(), !promotions.isEmpty()));
        target.restore()
                .ifPresent(restore -> operations.add(new StopIfRefused("all the rest is restored, but not ", false)));
        Timing timing = isUndo
                ? Timing.AFTER_UNDO
                : target.restore().isEmpty() && history.lastGood().isPresent()
                        ? Timing.DURING_ROLLOUT
                        : Timing.ONCE_READY;
        Plan checks = checks(changes, timing);
        operations.addAll(checks.operations());
        // An undo is neither observed nor tested.
        if (!isUndo) {
            operations.add(new Wait(Until.OBSERVED));
            operations.addAll(hooks(Phase.TEST, target.hooks().tests(), OnError.STOP));
        }
        operations.addAll(deletions.at(When.AFTER_SUCCESS));
        operations.addAll(deletions.retains());
        List<String> aboutRollouts =
                new RolloutWarnings(new RunningPods(context.cluster()), rollouts).find(options.waits() && !promotes);
        return plan(operations, changes, ordering)
                .withWarnings(options.waits() ? List.of() : Lists.map(switches, SelectorSwitches::warningWithoutWait))
                .withFaults(checks.faults())
                .withWarnings(Lists.concat(deletions.warnings(), restarts.notes(), aboutRollouts, checks.warnings()));
    }

    /** The plan that only runs the checks. The revision that an undo restores may lack a Service that the failed one had. */
    public Plan checks(Changes changes, Timing timing) {
        CheckPlanner.Planned planned = new CheckPlanner(context, release.namespace(), changes.objects())
                .plan(options.checks().all());
        Plan plan = plan(
                planned.checks().isEmpty() ? List.of() : List.of(new RunChecks(planned.checks(), timing)),
                changes,
                Ordering.NONE);
        return timing == Timing.AFTER_UNDO
                ? plan.withWarnings(Lists.map(
                        planned.faults().entrySet(), fault -> fault.getKey() + " is left out: " + fault.getValue()))
                : plan.withFaults(planned.faults());
    }

    private List<Operation> leftoverCanaries(History history, Changes changes) {
        return new LeftoverCanaries(context, release.name(), guard).removal(history, changes.objects());
    }

    /** Unless waiting was asked for, the hooks come first, as in Helm: some charts cannot become ready before them. */
    private List<Operation> waitAndPostHooks(List<DueHook> post, boolean promotes) {
        List<Operation> operations = new ArrayList<>(hooks(Phase.POST, post, OnError.STOP));
        if (options.waiting() == Waiting.ASKED_FOR && !post.isEmpty()) {
            operations.add(0, new Wait(Until.BUILT_IN_KINDS_READY));
            operations.add(new Wait(Until.CUSTOM_RESOURCES_READY));
        } else if (options.waits()) {
            operations.add(new Wait(Until.READY));
        } else if (promotes) {
            operations.add(new Wait(Until.PROMOTED));
        }
        return operations;
    }

    /** The plan that removes what failed revisions created, and applies nothing: --cleanup-on-fail, or a failed install's undo. */
    public Plan removeCreated(DesiredState state, History history, List<Adoption> adopted) {
        UndoScope.Limited limited =
                undoScope(history).limit(changePlanner.plan(state, history, ReadAhead.NONE), adopted, false);
        Deletions deletions = deletions(limited.changes(), Cascade.BACKGROUND, Ordering.NONE, false);
        List<Operation> operations = new ArrayList<>(limited.restores());
        operations.addAll(deletions.at(When.BEFORE_APPLY));
        operations.addAll(deletions.retains());
        operations.add(new StopIfRefused("all the rest is undone, but not ", true));
        return plan(operations, limited.changes(), Ordering.NONE);
    }

    /** The Namespace that holds the release's records goes last, and not at all with --keep-history. */
    public Plan uninstall(DesiredState state, DueHooks hooks, History history, Cascade cascade, boolean keepHistory) {
        Changes changes = changePlanner.plan(state, history, ReadAhead.NONE);
        Deletions deletions = deletions(changes, cascade, Ordering.NONE, false);
        Predicate<Delete> holdsRecords = delete -> delete.permit().object().contains(release.asObject());
        List<Delete> home = Lists.filter(deletions.deletes(), holdsRecords);

        List<Operation> operations = new ArrayList<>(hooks(Phase.PRE, hooks.pre(), OnError.STOP));
        operations.addAll(leftoverCanaries(history, changes));
        operations.addAll(Lists.filter(deletions.deletes(), holdsRecords.negate()));
        operations.addAll(deletions.retains());
        operations.add(new StopIfRefused("", true));
        if (options.waiting() == Waiting.ASKED_FOR) {
            operations.add(new Wait(Until.GONE));
        }
        operations.addAll(hooks(Phase.POST, hooks.post(), OnError.FAIL_AT_END));
        new DataPlanner(context, changePlanner.store(), changePlanner.appliedObjects(history), state.policy())
                .plan(history, Lists.map(deletions.deletes(), Delete::live))
                .ifPresent(data -> operations.addAll(Lists.concat(
                        List.of(data, new StopIfRefused("", true)),
                        options.waiting() == Waiting.ASKED_FOR ? List.of(new Wait(Until.GONE)) : List.of())));
        if (!keepHistory) {
            home.forEach(delete -> operations.add(delete.at(When.AFTER_SUCCESS)));
            operations.add(new StopIfRefused("", true));
        }
        List<String> staying = Lists.map(home, delete -> delete.id() + " stays: it holds the history");
        return plan(operations, changes, Ordering.NONE).withWarnings(keepHistory ? staying : List.of());
    }

    /** The plan that only runs the tests of a release that is already applied. */
    public static Plan tests(Changes applied, List<DueHook> tests) {
        return plan(hooks(Phase.TEST, tests, OnError.STOP), applied, Ordering.NONE);
    }

    /** The objects that a new revision finds already there, apart from what a failed run made and has yet to remove. */
    public Set<ObjectId> foundBy(Plan plan, History history) {
        return undoScope(history).found(plan.changes());
    }

    private Deletions deletions(Changes changes, Cascade cascade, Ordering ordering, boolean waits) {
        return new DeletionPlanner(context, guard).plan(changes, cascade, ordering, waits);
    }

    private UndoScope undoScope(History history) {
        return new UndoScope(new Ownership(release), changePlanner.appliedObjects(history), history);
    }

    public static List<Operation> hooks(Phase phase, List<DueHook> hooks, OnError onError) {
        return hooks.isEmpty() ? List.of() : List.of(new RunHooks(phase, hooks, onError));
    }

    private List<RestartPods> podRestarts(List<ObjectChange> changes) {
        List<KubeObject> existing = options.restartPods() ? Lists.mapPresent(changes, ObjectChange::live) : List.of();
        String[] kinds = {"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController"};
        return Lists.map(Lists.filter(existing, live -> live.isAny(kinds)), RestartPods::new);
    }

    private static List<UnblockStatefulSet> unblocking(List<ObjectChange> changes, ReleaseObjects objects) {
        Set<ObjectId> good = objects.past().lastGoodObjects();
        List<ObjectId> statefulSets = Lists.filter(Lists.map(changes, ObjectChange::id), id -> id.is("StatefulSet"));
        return Lists.map(statefulSets, id -> new UnblockStatefulSet(id, good.contains(id)));
    }

    private static Plan plan(List<Operation> operations, Changes changes, Ordering ordering) {
        return new Plan(operations, changes.objects(), ordering, changes.remembered(), changes.faults(), List.of());
    }
}
