package deploy.readiness;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the run itself knows, besides what the cluster shows.
 *
 * @param since when the tracker began to watch, just before the apply
 * @param declared the objects as the chart has them
 * @param before by UID, the workloads as they were before the apply
 * @param changed the objects that the run has created or changed, hooks included
 * @param autoscalers the release's HPAs and ScaledObjects that have been applied
 * @param later during a hook, the objects that are applied only after it
 */
public record RunFacts(
        Instant since,
        Map<ObjectId, KubeObject> declared,
        Map<String, KubeObject> before,
        Set<ObjectId> changed,
        List<TrackedResource> autoscalers,
        List<KubeObject> later) {

    public RunFacts {
        declared = Map.copyOf(declared);
        before = Map.copyOf(before);
        changed = Set.copyOf(changed);
        autoscalers = List.copyOf(autoscalers);
        later = List.copyOf(later);
    }
}
