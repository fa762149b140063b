package deploy.plan;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.policy.ObjectPolicy;
import deploy.util.GoDuration;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.List;
import java.util.Map;

/**
 * One pod of a Deployment's next template, which is tried before the Deployment is changed.
 *
 * @param labels all those of the template. The pod may lack one, so that no load balancer sees it
 * @param copies stand in for the ConfigMaps and Secrets that the run changes
 * @param notes how the pod differs from the template, and why
 */
public record Canary(
        ObjectId deployment,
        Map<String, String> labels,
        KubeObject pod,
        List<KubeObject> copies,
        ObjectPolicy policy,
        List<String> notes) {
    /** What the canary does, for the plan and the log. */
    public String description() {
        List<String> copied =
                copies.isEmpty() ? List.of() : List.of("it reads " + Words.some(Lists.map(copies, KubeObject::id)));
        String what = "runs for " + GoDuration.format(policy.tolerance().canary()) + " as the canary of " + deployment;
        return String.join("; ", Lists.concat(List.of(what), copied, notes));
    }
}
