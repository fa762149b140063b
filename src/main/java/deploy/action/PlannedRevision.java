package deploy.action;

import deploy.model.KubeObject;
import deploy.plan.Ordering;
import deploy.plan.Plan;
import deploy.plan.Planner.Target;
import deploy.plan.Step;
import deploy.release.History;
import deploy.release.RecoveryState;
import deploy.release.Release;
import deploy.release.ReleaseId;
import deploy.release.SizeLimit;
import deploy.util.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The next revision, ready to be locked and applied.
 *
 * @param history the one that it was made from
 * @param leftovers what it leaves in place for a later run to prune
 * @param description what its record says after a success
 * @param undoesFailure whether it is the automatic rollback of this very run
 */
record PlannedRevision(
        Operation operation,
        History history,
        Release release,
        Map<String, String> labels,
        RecoveryState notes,
        Target target,
        Plan plan,
        Ordering ordering,
        List<KubeObject> leftovers,
        String description,
        boolean undoesFailure) {
    /** Its size is one fault among the others, so that all are listed together. */
    PlannedRevision {
        Optional<String> tooLarge = SizeLimit.fault(release);
        if (tooLarge.isPresent()) {
            plan = plan.withFaults(
                    Map.of(new ReleaseId(release.name(), release.namespace()).asObject(), tooLarge.get()));
        }
    }

    /** When an install is tried again, its pods may already have stored data under a password that a hook generated. */
    boolean keepsFromEarlierTry(KubeObject hook) {
        boolean resumed = operation == Operation.INSTALL
                && !history.unfinished().isEmpty()
                && plan.changes().stream().anyMatch(change -> change.live().isPresent());
        return resumed
                && (hook.is("Secret") || hook.is("PersistentVolumeClaim"))
                && !hook.annotation("helm.sh/hook").contains("upgrade");
    }

    String headline(List<Step> steps) {
        long unchanged = steps.stream().filter(Step.Unchanged.class::isInstance).count();
        long refused = steps.stream().filter(Step.Refused.class::isInstance).count();
        return operation.doing + " " + release.name() + " as revision " + release.revision() + ": "
                + Words.count(steps.size() - unchanged - refused, "object") + " to apply, " + unchanged + " unchanged";
    }
}
