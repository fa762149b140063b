package deploy.action;

import deploy.apply.Ordering;
import deploy.apply.Plan;
import deploy.apply.Planner.Target;
import deploy.manifest.KubeObject;
import deploy.release.History;
import deploy.release.Notes;
import deploy.release.Release;
import deploy.release.ReleaseId;
import deploy.release.SizeLimit;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The next revision, ready to be locked and applied.
 *
 * @param history the one that it was made from
 * @param leftovers what it leaves in place for a later run to prune
 */
record Candidate(
        Operation operation,
        History history,
        Release release,
        Map<String, String> labels,
        Notes notes,
        Target target,
        Plan plan,
        Ordering ordering,
        List<KubeObject> leftovers) {
    /** Its size is one fault among the others, so that all are listed together. */
    Candidate {
        Optional<String> tooLarge = SizeLimit.fault(release);
        if (tooLarge.isPresent()) {
            plan = plan.withFaults(
                    Map.of(new ReleaseId(release.name(), release.namespace()).asObject(), tooLarge.get()));
        }
    }
}
