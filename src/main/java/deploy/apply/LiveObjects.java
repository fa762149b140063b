package deploy.apply;

import deploy.common.Parallel;
import deploy.kube.ApiException;
import deploy.kube.Cluster;
import deploy.kube.Resource;
import deploy.kube.Selector;
import deploy.manifest.KubeObject;
import deploy.manifest.ObjectId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * The present state of a set of objects.
 *
 * @param unreadable those that the account may not read, and why
 */
record LiveObjects(Map<ObjectId, KubeObject> found, Map<ObjectId, String> unreadable) {
    private record Collection(Resource resource, String namespace) {}

    /** Up to here, single reads take one or two round trips, and never bring other releases' objects along. */
    private static final int FEW = 2 * Parallel.WIDTH;

    static LiveObjects read(Cluster cluster, Map<ObjectId, Resource> wanted) {
        LiveObjects live = new LiveObjects(new ConcurrentHashMap<>(), new ConcurrentHashMap<>());
        List<Collection> crowded = wanted.entrySet().stream()
                .collect(Collectors.groupingBy(
                        entry -> new Collection(entry.getValue(), entry.getKey().namespace()), Collectors.counting()))
                .entrySet()
                .stream()
                .filter(group -> group.getValue() > FEW)
                .map(Map.Entry::getKey)
                .toList();
        Parallel.each(
                crowded,
                collection -> list(cluster, collection).stream()
                        .filter(object -> wanted.containsKey(object.id()))
                        .forEach(object -> live.found.put(object.id(), object)));
        Parallel.each(
                wanted.entrySet().stream()
                        .filter(entry -> !live.found.containsKey(entry.getKey()))
                        .toList(),
                entry -> live.readOne(cluster, entry.getKey(), entry.getValue()));
        return live;
    }

    Optional<KubeObject> get(ObjectId id) {
        return Optional.ofNullable(found.get(id));
    }

    private static List<KubeObject> list(Cluster cluster, Collection collection) {
        try {
            return cluster.list(collection.resource(), collection.namespace(), Selector.byLabels(Ownership.SELECTOR));
        } catch (ApiException e) {
            if (e.isTransient()) {
                throw e;
            }
            return List.of();
        }
    }

    private void readOne(Cluster cluster, ObjectId id, Resource resource) {
        try {
            cluster.get(resource, id.namespace(), id.name()).ifPresent(object -> found.put(id, object));
        } catch (ApiException e) {
            if (!e.isForbidden() && e.code() != 400) {
                throw e;
            }
            unreadable.put(id, e.getMessage());
        }
    }
}
