package deploy.plan;

import deploy.model.ObjectId;
import deploy.plan.DryRun.Checked;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A plan beside the cluster.
 *
 * @param prerequisites what goes in first, outside the plan: the namespace, crds/
 * @param local whether the results are our own merges, since the server was not asked
 * @param unchecked what it could not check, and why
 */
public record Comparison(Checked checked, List<Step> prerequisites, boolean local, List<String> unchecked) {
    public Comparison refusing(ObjectId id, String why) {
        Map<ObjectId, String> faults = new LinkedHashMap<>(checked.faults());
        faults.put(id, why);
        return new Comparison(
                new Checked(checked.steps(), checked.deletions(), faults), prerequisites, local, unchecked);
    }
}
