package deploy.plan;

import deploy.model.ObjectId;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.fields.ObjectChange;
import deploy.release.RetainedObjects;
import deploy.util.Lists;
import java.util.List;
import java.util.Map;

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
    /** Takes these leaving objects out, and counts them as staying. */
    Changes sparing(List<PruneCandidate> spared) {
        return new Changes(
                changes,
                leaving.stream()
                        .filter(candidate -> !spared.contains(candidate))
                        .toList(),
                retains,
                objects.keeping(spared.stream().map(PruneCandidate::live).toList()),
                remembered,
                faults);
    }

    /** The same, but the spared objects stay the release's, so that a later run prunes them. */
    Changes postponing(List<PruneCandidate> spared, List<Operation.Retain> named) {
        Changes rest = sparing(spared);
        return new Changes(
                changes,
                rest.leaving,
                Lists.concat(retains, named),
                rest.objects,
                remembered.and(spared.stream()
                        .map(candidate -> RetainedObjects.stub(candidate.live()))
                        .toList()),
                faults);
    }
}
