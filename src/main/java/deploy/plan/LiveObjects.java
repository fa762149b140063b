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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The present state of a set of objects.
 *
 * @param unreadable those that the account may not read, or whose conversion webhook does not answer
 */
public record LiveObjects(Map<ObjectId, KubeObject> found, Map<ObjectId, ApiException> unreadable) {
    private record Collection(ApiResource resource, String namespace) {}

    /** This many objects of a kind are read one by one: that takes one round trip, and fetches no others. */
    private static final int FEW = Parallel.WIDTH;

    static LiveObjects read(KubeClient client, Map<ObjectId, ApiResource> wanted) {
        return read(client, wanted, List.of());
    }

    /** @param known those that have just been read */
    static LiveObjects read(KubeClient client, Map<ObjectId, ApiResource> wanted, List<KubeObject> known) {
        // A conversion webhook that is down is not waited for, since the release may be about to repair it.
        KubeClient cluster = client.withoutRetryOn(ApiException::isWebhookDown);
        LiveObjects live = new LiveObjects(new ConcurrentHashMap<>(), new ConcurrentHashMap<>());
        known.forEach(object -> live.found.put(object.id(), object));
        Map<Collection, Set<String>> unread = new HashMap<>();
        wanted.forEach((id, kind) -> {
            if (!live.found.containsKey(id)) {
                unread.computeIfAbsent(new Collection(kind, id.namespace()), first -> new HashSet<>())
                        .add(id.name());
            }
        });
        List<KubeObject> listed = Parallel.flatMap(
                Lists.filter(unread.entrySet(), each -> each.getValue().size() > FEW),
                each -> list(cluster, each.getKey(), each.getValue()));
        listed.forEach(object -> live.found.put(object.id(), object));
        live.found.keySet().retainAll(wanted.keySet());
        Parallel.each(
                Lists.filter(wanted.entrySet(), entry -> !live.found.containsKey(entry.getKey())),
                entry -> live.readOne(cluster, entry.getKey(), entry.getValue()));
        return live;
    }

    public Optional<KubeObject> get(ObjectId id) {
        return Optional.ofNullable(found.get(id));
    }

    Optional<String> forbidden(ObjectId id) {
        return Optional.ofNullable(awaitsConversion(id) ? null : unreadable.get(id))
                .map(ApiException::getMessage);
    }

    boolean awaitsConversion(ObjectId id) {
        ApiException error = unreadable.get(id);
        return error != null && error.isWebhookDown();
    }

    private static List<KubeObject> list(KubeClient cluster, Collection collection, Set<String> names) {
        try {
            return cluster.listNamed(
                    collection.resource(), collection.namespace(), Selector.byLabels(Ownership.SELECTOR), names);
        } catch (ApiException e) {
            ApplyError.throwIfTransient(e);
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
