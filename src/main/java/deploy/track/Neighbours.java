package deploy.track;

import deploy.graph.Owner;
import deploy.model.KubeObject;
import deploy.readiness.Observation;
import deploy.readiness.TrackedResource;
import deploy.readiness.pod.Startup;
import deploy.util.Lists;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What is starting around one object of the release, apart from the release's own objects and that object's owners. */
@FunctionalInterface
interface Neighbours {
    Neighbours NONE = (object, pod, earliest) -> Optional.of(List.of());

    /**
     * @param pod the object's pod that has crashed
     * @param earliest the answer must be no older than this
     * @return empty until the answer has come
     */
    Optional<List<Startup>> of(Observation object, KubeObject pod, Instant earliest);

    /**
     * Leaves out the release's own objects and pods, which its rules judge, and the crashing object's owners and
     * dependents, which wait for it rather than the reverse.
     *
     * @param ownPods the pods of the release's objects
     */
    static List<Startup> among(
            List<Startup> found, List<TrackedResource> release, KubeObject object, List<KubeObject> ownPods) {
        Set<String> parents = new HashSet<>(Set.of(object.uid()));
        ownPods.forEach(pod -> parents.addAll(Lists.map(Owner.of(pod), Owner::uid)));
        Set<String> own = new HashSet<>(parents);
        own.addAll(Lists.map(ownPods, KubeObject::uid));
        own.addAll(Lists.map(Owner.of(object), Owner::uid));
        own.addAll(Lists.map(release, tracked -> tracked.applied().uid()));
        return Lists.filter(found, each -> !own.contains(each.uid()) && Collections.disjoint(parents, each.owners()));
    }
}
