package deploy.plan;

import deploy.model.ObjectId;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.fields.ObjectChange;
import deploy.release.RetainedObjects;
import deploy.util.Lists;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How the cluster differs from a desired state, before anything is put in order.
 *
 * @param leaving the live objects of the release that the desired state lacks
 * @param retains what stays although the desired state lacks it, as far as that is decided already
 * @param remembered what the revision's record must remember in any case
 */
public record Changes(
        List<ObjectChange> changes,
        List<PruneCandidate> leaving,
        List<Operation.Retain> retains,
        ReleaseObjects objects,
        RetainedObjects remembered,
        Map<ObjectId, String> faults) {
    /**
     * Takes these leaving objects out, and counts them as staying.
     *
     * @param owned those of them that stay the release's, so that a later run prunes them
     */
    Changes sparing(List<PruneCandidate> spared, List<PruneCandidate> owned, List<Operation.Retain> named) {
        Set<ObjectId> ids = Set.copyOf(Lists.map(spared, PruneCandidate::id));
        return new Changes(
                changes,
                Lists.filter(leaving, candidate -> !ids.contains(candidate.id())),
                Lists.concat(retains, named),
                objects.keeping(Lists.map(spared, PruneCandidate::live)),
                remembered.and(Lists.map(owned, candidate -> RetainedObjects.stub(candidate.live()))),
                faults);
    }
}
