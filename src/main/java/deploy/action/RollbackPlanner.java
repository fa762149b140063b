package deploy.action;

import deploy.argo.RolloutStates;
import deploy.graph.Reference;
import deploy.kube.RunContext;
import deploy.kube.SecretLookups;
import deploy.plan.DesiredState;
import deploy.plan.DueHook;
import deploy.plan.DueHooks;
import deploy.plan.Plan;
import deploy.plan.Planner;
import deploy.plan.ReadAhead;
import deploy.plan.RevisionTarget;
import deploy.plan.RevisionTarget.Restore;
import deploy.plan.check.PortForwardAccess;
import deploy.plan.delete.ReleaseObjects.Purpose;
import deploy.policy.Policy;
import deploy.release.Adoption;
import deploy.release.History;
import deploy.release.Hook;
import deploy.release.RecoveryState;
import deploy.release.RecoveryState.RolloutState;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import deploy.util.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans a new revision with the content of an earlier one. */
public record RollbackPlanner(RunContext context, RunOptions options, Planner planner, Records records) {
    Release copyOf(Revision source, History history) {
        return source.release()
                .asRevision(history.nextNumber(), source.release().info("first_deployed"), context.now())
                .with(ReleaseStatus.PENDING_ROLLBACK, describe(source));
    }

    /** A rollback that was asked for. The rest of the policy is not checked, since a stored revision must be restorable. */
    PlannedRevision rollback(History history, Revision source) {
        PlannedRevision next = plan(history, source, copyOf(source, history), Purpose.DEPLOY, List.of());
        options.policy()
                .skips()
                .check(Lists.concat(next.plan().desired(), next.target().state().hooks()), context.events()::warn);
        new PortForwardAccess(context.cluster()).require(next.plan(), context.events());
        return next;
    }

    /** The rollback that undoes a failure of this very run. */
    PlannedRevision undo(History history, Revision source, Release copy, List<Adoption> adopted) {
        return plan(history, source, copy, Purpose.UNDO, adopted);
    }

    Map<Integer, RolloutState> rollouts(History history) {
        return new RolloutStates(context, records.store().id().namespace()).find(history);
    }

    private PlannedRevision plan(
            History history, Revision source, Release release, Purpose purpose, List<Adoption> adopted) {
        boolean automatic = purpose == Purpose.UNDO;
        SecretLookups.redact(source.recoveryState().lookups(), context);
        context.events().redactor().learnSupplied(release.config());
        Policy policy = source.policyOver(options.policy());
        DesiredState state = DesiredState.stored(release, purpose, policy);
        Map<Integer, RolloutState> rollouts = rollouts(history);
        boolean promotes = history.rollouts(rollouts).getOrDefault(source.number(), RolloutState.PROMOTED)
                == RolloutState.PROMOTED;
        DueHooks hooks = options.planning().hooks() ? hooks(history, source, release, state) : DueHooks.NONE;
        Optional<Restore> restore = Optional.of(new Restore(source, promotes, adopted));
        RevisionTarget target = new RevisionTarget(
                release.revision(), state, options.withTests(hooks, release, policy), List.of(), restore);
        Plan plan = planner.revision(target, history, ReadAhead.NONE);
        context.events().step(RollbackSummary.target(source, state.objects()));
        boolean undoable = !automatic && options.onFailure() != RunOptions.OnFailure.LEAVE;
        RecoveryState pending = records.pendingState(
                        policy, undoable, planner.foundBy(plan, history), rollouts, plan.restarts())
                .withLookups(source.recoveryState().lookups());
        String description = automatic ? describe(source) : options.descriptionOr(describe(source));
        return new PlannedRevision(
                ReleaseAction.ROLLBACK,
                history,
                release,
                source.userLabels(),
                pending,
                target,
                plan,
                description,
                List.of());
    }

    /** Besides the rollback hooks, it restores each hook's ConfigMap or Secret that the restored pods use. */
    private static DueHooks hooks(History history, Revision source, Release release, DesiredState state) {
        DueHooks own = DueHooks.of("rollback", release, state.policy());
        Set<String> used = state.objects().stream()
                .flatMap(object -> Reference.in(object).stream())
                .map(reference -> reference.target().toString())
                .collect(Collectors.toSet());
        Stream<DueHook> restored = source.hooks().stream()
                .filter(hook -> hook.kind().matches("ConfigMap|Secret")
                        && used.contains(hook.toString())
                        && !hook.runsOn("pre-rollback"))
                .filter(hook -> wasApplied(hook, source) && wasReplaced(hook, source, history))
                .map(hook -> new DueHook(hook, "pre-rollback", DueHook.Mode.RESTORE));
        return new DueHooks(Stream.concat(restored, own.pre().stream()).toList(), own.post(), List.of());
    }

    /** A record also has the hooks that did not run, rendered anew, and their random values were never in the cluster. */
    private static boolean wasApplied(Hook hook, Revision source) {
        return hook.hasSucceeded() || (source.release().isRollback() && hook.runsOn("pre-upgrade", "post-upgrade"));
    }

    private static boolean wasReplaced(Hook hook, Revision source, History history) {
        return history.sinceLastGood().stream()
                .filter(revision -> revision.number() != source.number())
                .flatMap(revision -> revision.hooks().stream())
                .anyMatch(later -> later.hasNameOf(hook)
                        && later.runsOn("pre-upgrade", "post-upgrade", "pre-rollback", "post-rollback"));
    }

    private static String describe(Revision source) {
        return "Rollback to " + source.number();
    }
}
