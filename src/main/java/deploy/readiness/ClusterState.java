package deploy.readiness;

import deploy.graph.Owner;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.util.Lists;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A copy of all that the tracker knows at one moment.
 *
 * @param pods the history of each pod, by its UID
 * @param relatedKinds by API group, as far as they have been discovered
 */
public record ClusterState(
        Instant now,
        Map<Need.Watch, Cache> caches,
        Map<Need.Get, Lookup> lookups,
        Map<String, PodHistory> pods,
        Map<String, List<ApiResource>> relatedKinds,
        RunFacts run) {

    /**
     * The content of one informer.
     *
     * @param staleness why the content may be out of date, if it may
     * @param skippedParents the UIDs of the objects whose children the informer has not kept, since nobody had asked for them
     */
    public record Cache(
            OwnerIndex index, boolean forbidden, Optional<Staleness> staleness, Set<String> skippedParents) {
        public static final Cache NOT_SYNCED =
                new Cache(OwnerIndex.of(List.of()), false, Optional.of(Staleness.LISTING), Set.of());
    }

    /** @param byParent the objects by the UID of each owner or, for events, of the involved object */
    public record OwnerIndex(List<KubeObject> objects, Map<String, List<KubeObject>> byParent) {
        public static OwnerIndex of(List<KubeObject> objects) {
            Map<String, List<KubeObject>> byParent = new HashMap<>();
            for (KubeObject object : objects) {
                parents(object)
                        .forEach(uid -> byParent.computeIfAbsent(uid, key -> new ArrayList<>())
                                .add(object));
            }
            byParent.replaceAll((uid, children) -> List.copyOf(children));
            return new OwnerIndex(List.copyOf(objects), Map.copyOf(byParent));
        }

        List<KubeObject> childrenOf(KubeObject parent) {
            return byParent.getOrDefault(parent.uid(), List.of());
        }

        public static List<String> parents(KubeObject object) {
            return object.is("Event")
                    ? List.of(object.text("/involvedObject/uid"))
                    : Lists.map(Owner.of(object), Owner::uid);
        }
    }
}
