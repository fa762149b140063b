package deploy.fake;

import deploy.model.KubeObject;
import java.io.InputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** The stored objects and every change to them, as in etcd. Callers hold the server's lock. */
final class ObjectStore {
    /** @param before empty when the object was created; after is empty when it was deleted */
    private record Mutation(Optional<KubeObject> before, Optional<KubeObject> after) {}

    private final Map<String, Map<String, KubeObject>> byKind = new TreeMap<>();
    private final List<Mutation> log = new ArrayList<>();
    private final List<Consumer<Mutation>> watchers = new CopyOnWriteArrayList<>();

    static String ref(String kind, String namespace, String name) {
        return kind + "/" + (namespace.isEmpty() || namespace.equals(FakeCluster.NAMESPACE) ? "" : namespace + "/")
                + name;
    }

    static String ref(KubeObject object) {
        return ref(object.kind(), object.namespace(), object.name());
    }

    static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** The latest resourceVersion. */
    int version() {
        return log.size();
    }

    List<KubeObject> all() {
        return byKind.values().stream()
                .flatMap(objects -> objects.values().stream())
                .toList();
    }

    List<KubeObject> all(String kind) {
        return List.copyOf(byKind.getOrDefault(kind, Map.of()).values());
    }

    Optional<KubeObject> find(String kind, String namespace, String name) {
        return all(kind).stream()
                .filter(each ->
                        each.namespace().equals(namespace) && each.name().equals(name))
                .findFirst();
    }

    Optional<KubeObject> find(ServedKind kind, String namespace, String name) {
        return Optional.ofNullable(byKind.getOrDefault(kind.kind(), Map.of()).get(key(kind.group(), namespace, name)));
    }

    /** The objects whose controller this is. */
    List<KubeObject> children(KubeObject owner, String kind) {
        return all(kind).stream()
                .filter(each -> each.controller().equals(owner.uid()))
                .toList();
    }

    /** A write that changes nothing keeps the resourceVersion. */
    KubeObject put(KubeObject object) {
        Map<String, KubeObject> objects = byKind.computeIfAbsent(object.kind(), kind -> new TreeMap<>());
        Optional<KubeObject> before = Optional.ofNullable(objects.get(key(object)));
        if (before.isPresent() && before.get().json().equals(object.json())) {
            return before.get();
        }
        KubeObject stored = withVersion(object, version() + 1);
        objects.put(key(object), stored);
        publish(new Mutation(before, Optional.of(stored)));
        return stored;
    }

    void remove(KubeObject object) {
        if (byKind.get(object.kind()).remove(key(object)) != null) {
            publish(new Mutation(Optional.of(withVersion(object, version() + 1)), Optional.empty()));
        }
    }

    /** Every object that has gone, in order, whoever deleted it. */
    List<KubeObject> removed() {
        return log.stream()
                .filter(each -> each.after().isEmpty())
                .flatMap(each -> each.before().stream())
                .toList();
    }

    /** An object that stops matching is reported as deleted, and one that starts to as added. */
    InputStream watch(int since, Predicate<KubeObject> matches, Function<KubeObject, JsonNode> view) {
        WatchStream stream = new WatchStream();
        Consumer<Mutation> watcher = mutation -> {
            Optional<KubeObject> before = mutation.before().filter(matches);
            if (mutation.after().filter(matches).isPresent()) {
                stream.send(
                        before.isPresent() ? "MODIFIED" : "ADDED",
                        view.apply(mutation.after().get()));
            } else if (before.isPresent()) {
                stream.send("DELETED", view.apply(mutation.after().orElse(before.get())));
            }
        };
        log.subList(since, log.size()).forEach(watcher);
        watchers.add(watcher);
        stream.onClose(() -> watchers.remove(watcher));
        return stream;
    }

    private void publish(Mutation mutation) {
        log.add(mutation);
        watchers.forEach(watcher -> watcher.accept(mutation));
    }

    private static KubeObject withVersion(KubeObject object, int version) {
        return object.edit(json -> json.withObjectProperty("metadata").put("resourceVersion", "" + version));
    }

    private static String key(KubeObject object) {
        return key(object.id().group(), object.namespace(), object.name());
    }

    private static String key(String group, String namespace, String name) {
        return group + "/" + namespace + "/" + name;
    }
}
