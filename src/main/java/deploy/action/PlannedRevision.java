package deploy.action;

import deploy.model.KubeObject;
import deploy.plan.DesiredState;
import deploy.plan.DueHook;
import deploy.plan.Ordering;
import deploy.plan.Plan;
import deploy.plan.Step;
import deploy.plan.delete.PruneCandidate;
import deploy.policy.Policy;
import deploy.release.History;
import deploy.release.RecoveryState;
import deploy.release.Release;
import deploy.release.ReleaseId;
import deploy.release.Revision;
import deploy.release.SizeLimit;
import deploy.util.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The next revision, ready to be locked and applied.
 *
 * @param history the one that it was made from
 * @param description what its record says after a success
 */
record PlannedRevision(
        ReleaseAction operation,
        History history,
        Release release,
        Map<String, String> labels,
        RecoveryState recoveryState,
        DesiredState target,
        Plan plan,
        Ordering ordering,
        Hooks hooks,
        String description,
        Optional<Restore> restore) {
    /**
     * What only a rollback has.
     *
     * @param givenBack what returns to the state in which a failed revision found it
     * @param promotes whether Rollouts skip their steps, which they do unless nobody ever promoted the restored version
     */
    record Restore(Revision source, List<PruneCandidate> givenBack, boolean promotes) {}

    record Hooks(List<DueHook> pre, List<DueHook> post) {
        static final Hooks NONE = new Hooks(List.of(), List.of());

        static Hooks of(ReleaseAction operation, Release release, Policy policy) {
            return new Hooks(
                    DueHook.on(operation.preHooks(), release, policy),
                    DueHook.on(operation.postHooks(), release, policy));
        }
    }

    /** Its size is one fault among the others, so that all are listed together. */
    PlannedRevision {
        Optional<String> tooLarge = SizeLimit.fault(release);
        if (tooLarge.isPresent()) {
            plan = plan.withFaults(
                    Map.of(new ReleaseId(release.name(), release.namespace()).asObject(), tooLarge.get()));
        }
    }

    boolean isRollback() {
        return operation == ReleaseAction.ROLLBACK;
    }

    boolean promotesRollouts() {
        return restore.filter(Restore::promotes).isPresent();
    }

    /** Each with its namespace. */
    List<KubeObject> preHookObjects() {
        return plan.removal().hooks().stream()
                .filter(object -> hooks.pre().stream()
                        .map(DueHook::hook)
                        .anyMatch(hook ->
                                hook.kind().equals(object.kind()) && hook.name().equals(object.name())))
                .toList();
    }

    /** Whether its chart or values differ from those of the revision before. */
    boolean differsFromLatest() {
        return history.latest()
                .flatMap(Revision::releaseIfReadable)
                .filter(release::hasContentOf)
                .isEmpty();
    }

    String headline(List<Step> steps) {
        long unchanged = steps.stream().filter(Step.Unchanged.class::isInstance).count();
        long refused = steps.stream().filter(Step.Refused.class::isInstance).count();
        return operation.doing + " " + release.name() + " as revision " + release.revision() + ": "
                + Words.count(steps.size() - unchanged - refused, "object") + " to apply, " + unchanged + " unchanged";
    }
}
