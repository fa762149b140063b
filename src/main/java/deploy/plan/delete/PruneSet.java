package deploy.plan.delete;

import deploy.model.KubeObject;
import deploy.plan.delete.DeletionDecision.Kept;
import deploy.plan.delete.DeletionDecision.Permit;
import deploy.release.RetainedObjects;
import java.util.List;

/** The gate's answers to one {@link Removal}. */
public record PruneSet(List<Permit> permitted, List<Kept> kept) {
    /** What stays the release's, for a later run to ask about again. */
    public List<KubeObject> leftovers() {
        return kept.stream()
                .filter(each -> each.reason() != Kept.Reason.RESOURCE_POLICY && each.reason() != Kept.Reason.TAKEN_OVER)
                .map(each -> RetainedObjects.stub(each.live()))
                .toList();
    }
}
