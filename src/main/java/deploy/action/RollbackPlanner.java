package deploy.action;

import deploy.action.PlannedRevision.Hooks;
import deploy.graph.Reference;
import deploy.plan.DesiredState;
import deploy.plan.DueHook;
import deploy.plan.Ordering;
import deploy.plan.Plan;
import deploy.plan.delete.Removal.Purpose;
import deploy.policy.Policy;
import deploy.policy.PolicyFile;
import deploy.release.History;
import deploy.release.Hook;
import deploy.release.RecoveryState;
import deploy.release.RecoveryState.RolloutState;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans a new revision with the content of an earlier one. */
record RollbackPlanner(ReleaseSession session) {
    Release copyOf(Revision source, History history) {
        return source.release()
                .asRevision(
                        history.nextNumber(),
                        source.release().info("first_deployed"),
                        session.context().now())
                .with(ReleaseStatus.PENDING_ROLLBACK, describe(source));
    }

    /** @param automatic whether it undoes a failure of this very run */
    PlannedRevision plan(History history, Revision source, Release release, boolean automatic) {
        RunOptions options = session.options();
        Policy policy = policyOf(source);
        DesiredState target = DesiredState.stored(release, automatic ? Purpose.UNDO : Purpose.PRUNE, policy);
        Plan plan = session.planner().plan(target, history);
        session.events().step(RollbackSummary.target(source, target.objects()));
        UndoScope scope = new UndoScope(session, history);
        UndoScope.Limited limited = scope.limit(plan);
        RecoveryState notes = session.notes(
                history, policy, !automatic && options.onFailure() != RunOptions.OnFailure.LEAVE, scope.found(plan));
        boolean promotes = history.rollouts(notes.rollouts()).getOrDefault(source.number(), RolloutState.PROMOTED)
                == RolloutState.PROMOTED;
        return new PlannedRevision(
                ReleaseAction.ROLLBACK,
                history,
                release,
                source.userLabels(),
                notes,
                target,
                limited.plan(),
                Ordering.ofStored(plan.changes(), session.events()::warn),
                options.hooks() ? hooks(history, source, release, plan) : Hooks.NONE,
                automatic ? describe(source) : options.descriptionOr(describe(source)),
                Optional.of(new PlannedRevision.Restore(
                        source,
                        Stream.concat(limited.givenBack().stream(), limited.older().stream())
                                .toList(),
                        promotes)));
    }

    private Hooks hooks(History history, Revision source, Release release, Plan plan) {
        Hooks own = Hooks.of(ReleaseAction.ROLLBACK, release, plan.removal().policy());
        Set<String> used = plan.desired().stream()
                .flatMap(object -> Reference.in(object).stream())
                .map(reference -> reference.target().toString())
                .collect(Collectors.toSet());
        Stream<DueHook> restored = source.hooks().stream()
                .filter(hook -> hook.kind().matches("ConfigMap|Secret")
                        && used.contains(hook.kind() + "/" + hook.name())
                        && !hook.runsOn("pre-rollback"))
                .filter(hook -> wasInForce(hook, source) && wasReplaced(hook, source, history))
                .map(hook -> new DueHook(hook, "pre-rollback", DueHook.Mode.RESTORE));
        return new Hooks(Stream.concat(restored, own.pre().stream()).toList(), own.post());
    }

    /** A record also has the hooks that did not run, rendered anew, and their random values were never in the cluster. */
    private static boolean wasInForce(Hook hook, Revision source) {
        return hook.hasSucceeded() || (source.release().isRollback() && hook.runsOn("pre-upgrade", "post-upgrade"));
    }

    private static boolean wasReplaced(Hook hook, Revision source, History history) {
        return history.sinceLastGood().stream()
                .filter(revision -> revision.number() != source.number())
                .flatMap(revision -> revision.hooks().stream())
                .anyMatch(later -> later.kind().equals(hook.kind())
                        && later.name().equals(hook.name())
                        && later.runsOn("pre-upgrade", "post-upgrade", "pre-rollback", "post-rollback"));
    }

    private Policy policyOf(Revision source) {
        Policy policy = session.options().policy();
        return source.recoveryState()
                .policy()
                .map(stored -> PolicyFile.parse(stored, "the policy stored with revision " + source.number()))
                .map(stored -> policy.with(policy.file().withStored(stored)))
                .orElse(policy);
    }

    private static String describe(Revision source) {
        return "Rollback to " + source.number();
    }
}
