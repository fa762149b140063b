package deploy.readiness;

import deploy.graph.ObjectGraph;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What the run itself knows, besides what the cluster shows. The tracker adds to it, and rules only read it.
 *
 * @param since when the tracker began to watch, just before the apply
 * @param declared the objects as the chart has them
 * @param before by UID, the workloads as they were before the apply
 * @param changed the objects that the run has created or changed, hooks included
 * @param autoscalers the release's HPAs and ScaledObjects that have been applied
 * @param later during a hook, the objects that are applied only after it
 * @param undeletable the UIDs of old pods that block a StatefulSet's update, and that the run may not delete
 */
public record RunFacts(
        Instant since,
        Map<ObjectId, KubeObject> declared,
        Map<String, KubeObject> before,
        Set<ObjectId> changed,
        List<TrackedResource> autoscalers,
        List<KubeObject> later,
        Set<String> undeletable) {

    public static RunFacts of(Instant since, List<KubeObject> declared) {
        Map<ObjectId, KubeObject> byId = new HashMap<>();
        declared.forEach(object -> byId.put(object.id(), object));
        return new RunFacts(
                since,
                byId,
                new ConcurrentHashMap<>(),
                new HashSet<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new HashSet<>());
    }

    /** Remembers a declared workload as it was before the apply, from an informer's first list. */
    public void found(KubeObject object) {
        if (object.at("/spec/template").isObject() && declared.containsKey(object.id())) {
            before.putIfAbsent(object.uid(), object);
        }
    }

    public void applied(TrackedResource tracked) {
        if (tracked.isWritten()) {
            changed.add(tracked.id());
        }
        if (ObjectGraph.scaleTarget(tracked.applied()).isPresent()) {
            autoscalers.add(tracked);
        }
    }

    public void appliesLater(List<KubeObject> objects) {
        later.clear();
        later.addAll(objects);
    }
}
