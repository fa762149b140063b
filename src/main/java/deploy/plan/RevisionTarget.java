package deploy.plan;

import deploy.plan.fields.ObjectChange;
import deploy.release.Adoption;
import deploy.release.Revision;
import java.util.List;
import java.util.Optional;

/**
 * The revision that an install, upgrade or rollback is to reach.
 *
 * @param terminatingCrds CRDs of crds/ that are being deleted; they go in with the chart, whose operator may hold them
 */
public record RevisionTarget(
        int number, DesiredState state, DueHooks hooks, List<ObjectChange> terminatingCrds, Optional<Restore> restore) {
    /**
     * What only a rollback has.
     *
     * @param promotes whether progressive rollouts skip their steps, which they do unless nobody promoted that version
     * @param adopted what the failed revision of this run adopted, which its record may have had no room for
     */
    public record Restore(Revision source, boolean promotes, List<Adoption> adopted) {}
}
