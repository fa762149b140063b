package deploy.prune;

import deploy.model.KubeObject;
import deploy.prune.Answer.Kept;
import deploy.prune.Answer.Permit;
import deploy.release.Leftovers;
import java.util.List;

/** The gate's answers to one {@link Removal}. */
public record PruneSet(List<Permit> permitted, List<Kept> kept) {
    /** What stays the release's, for a later run to ask about again. */
    public List<KubeObject> leftovers() {
        return kept.stream()
                .filter(each -> each.reason() != Kept.Reason.RESOURCE_POLICY && each.reason() != Kept.Reason.TAKEN_OVER)
                .map(each -> Leftovers.stub(each.live()))
                .toList();
    }
}
