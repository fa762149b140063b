package deploy.plan;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.release.Ownership;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * The present state of a set of objects.
 *
 * @param unreadable those that the account may not read, or whose conversion webhook does not answer
 */
public record LiveObjects(Map<ObjectId, KubeObject> found, Map<ObjectId, ApiException> unreadable) {
    private record Collection(ApiResource resource, String namespace) {}

    /** Up to here, single reads take one or two round trips, and never bring other releases' objects along. */
    private static final int FEW = 2 * Parallel.WIDTH;

    static LiveObjects read(KubeClient client, Map<ObjectId, ApiResource> wanted) {
        return read(client, wanted, List.of());
    }

    /** @param known those that have just been read */
    static LiveObjects read(KubeClient client, Map<ObjectId, ApiResource> wanted, List<KubeObject> known) {
        // The release may be about to mend that webhook.
        KubeClient cluster = client.withoutRetryOn(ApiException::isWebhookDown);
        LiveObjects live = new LiveObjects(new ConcurrentHashMap<>(), new ConcurrentHashMap<>());
        known.forEach(object -> live.found.put(object.id(), object));
        List<Collection> crowded = wanted.entrySet().stream()
                .filter(entry -> !live.found.containsKey(entry.getKey()))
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
                Lists.filter(wanted.entrySet(), entry -> !live.found.containsKey(entry.getKey())),
                entry -> live.readOne(cluster, entry.getKey(), entry.getValue()));
        return live;
    }

    public Optional<KubeObject> get(ObjectId id) {
        return Optional.ofNullable(found.get(id));
    }

    Optional<String> forbidden(ObjectId id) {
        return Optional.ofNullable(unreadable.get(id))
                .filter(error -> !error.isWebhookDown())
                .map(ApiException::getMessage);
    }

    boolean awaitsConversion(ObjectId id) {
        return Optional.ofNullable(unreadable.get(id))
                .filter(ApiException::isWebhookDown)
                .isPresent();
    }

    private static List<KubeObject> list(KubeClient cluster, Collection collection) {
        try {
            return cluster.list(collection.resource(), collection.namespace(), Selector.byLabels(Ownership.SELECTOR));
        } catch (ApiException e) {
            if (e.isTransient() && !e.isWebhookDown()) {
                throw e;
            }
            return List.of();
        }
    }

    private void readOne(KubeClient cluster, ObjectId id, ApiResource resource) {
        try {
            cluster.get(resource, id.namespace(), id.name()).ifPresent(object -> found.put(id, object));
        } catch (ApiException e) {
            if (!e.isForbidden() && e.code() != 400 && !e.isWebhookDown()) {
                throw e;
            }
            unreadable.put(id, e);
        }
    }
}
