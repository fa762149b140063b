package deploy.kube;

import deploy.model.KubeObject;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A cache of one kind in one namespace, kept current by a list and then a watch. */
public final class Informer implements AutoCloseable {
    public enum State {
        /** Not listed yet, or disconnected, so the cache may be stale. */
        STALE,
        CURRENT,
        FORBIDDEN
    }

    public interface Observer {
        /** @param before whether the object was there when the informer started */
        void saw(KubeObject object, boolean before);

        void changed();
    }

    public interface Filter {
        /** @param listed whether the object comes from a list, and not from the watch */
        boolean keeps(KubeObject object, boolean listed);
    }

    private static final Logger LOG = LoggerFactory.getLogger(Informer.class);
    private static final Duration PAUSE = Duration.ofMillis(500);

    /** A resumed watch replays what was missed, and does not say when it has caught up. */
    private static final Duration REPLAY = Duration.ofSeconds(1);

    private final KubeClient cluster;
    private final ApiResource resource;
    private final String namespace;
    private final Selector selector;
    private final Filter filter;
    private final Observer observer;

    /** The UIDs in the first list that the filter did not keep, so that a later list knows that they are not new. */
    private final Set<String> skippedAtFirst = new HashSet<>();

    private final AtomicInteger listsAskedFor = new AtomicInteger();
    private volatile int listsDone;
    private final StopSignal closed = new StopSignal();
    private final Map<String, KubeObject> byUid = new LinkedHashMap<>();
    private final Map<String, KubeObject> deleted = new HashMap<>();
    private volatile State state = State.STALE;
    private volatile long currentFrom = System.nanoTime();
    private volatile String fault = "";
    private volatile @Nullable Closeable stream;
    private String version = "";
    private boolean listedBefore;

    private Informer(
            KubeClient cluster,
            ApiResource resource,
            String namespace,
            Selector selector,
            Filter filter,
            Observer observer) {
        this.filter = filter;
        this.cluster = cluster.withStop(closed).withoutRetry();
        this.resource = resource;
        this.namespace = namespace;
        this.selector = selector;
        this.observer = observer;
    }

    public static Informer start(
            KubeClient cluster,
            ApiResource resource,
            String namespace,
            Selector selector,
            Filter filter,
            Observer observer) {
        Informer informer = new Informer(cluster, resource, namespace, selector, filter, observer);
        Parallel.background(informer::run);
        return informer;
    }

    public State state() {
        return System.nanoTime() - currentFrom < 0 || isListDue() ? State.STALE : state;
    }

    /** Lists again, because the filter now wants objects that it skipped. The informer is stale until that list has ended. */
    public void listAgain() {
        if (state == State.CURRENT) {
            // An earlier error is over, and must not be given as the reason for this wait.
            fault = "";
        }
        listsAskedFor.incrementAndGet();
        Streams.closeQuietly(stream);
    }

    private boolean isListDue() {
        return listsAskedFor.get() != listsDone && state != State.FORBIDDEN;
    }

    /** The last error of its list or watch; empty if there was none. */
    public String lastError() {
        return fault;
    }

    public synchronized List<KubeObject> all() {
        return List.copyOf(byUid.values());
    }

    public synchronized Optional<KubeObject> get(String uid) {
        return Optional.ofNullable(byUid.get(uid));
    }

    /** The last state of an object that has since gone. */
    public synchronized Optional<KubeObject> lastSeen(String uid) {
        return Optional.ofNullable(deleted.get(uid));
    }

    private void run() {
        try {
            while (true) {
                closed.check();
                listAndWatch();
                closed.sleep(isListDue() && !version.isEmpty() ? Duration.ZERO : PAUSE);
            }
        } catch (StopSignal.Cancelled done) {
            // The informer was closed.
        } finally {
            state = State.STALE;
        }
    }

    private void listAndWatch() {
        boolean justListed = false;
        try {
            if (version.isEmpty() || isListDue()) {
                version = "";
                list();
                justListed = true;
            }
            watch();
        } catch (StopSignal.Cancelled e) {
            throw e;
        } catch (ApiException e) {
            boolean listRefused = version.isEmpty();
            version = "";
            if (listRefused && (e.isForbidden() || e.code() == 405)) {
                state = State.FORBIDDEN;
                observer.changed();
                closed.sleep(Duration.ofSeconds(10));
            } else if (!justListed) {
                // If only the watch is refused, polling with lists keeps the cache current.
                markStale(e.getMessage());
            }
        } catch (IOException e) {
            markStale(isListDue() ? fault : ApiException.unanswered(e).getMessage());
        } catch (RuntimeException e) {
            // An event may have been lost or half applied, so only a new list is trusted.
            version = "";
            String why = DeployException.of(e).getMessage();
            markStale(e instanceof JacksonException ? "a watch event is not JSON" : why);
        }
    }

    private void markStale(String why) {
        state = State.STALE;
        fault = why;
        closed.check();
        LOG.debug("the informer for {} is stale", resource.plural());
    }

    private void list() {
        int asked = listsAskedFor.get();
        List<KubeObject> kept = new ArrayList<>();
        String listed = cluster.forEach(resource, namespace, selector, object -> {
            if (filter.keeps(object, true)) {
                kept.add(slim(object));
            } else if (!listedBefore) {
                skippedAtFirst.add(object.uid());
            }
        });
        synchronized (this) {
            all().forEach(this::remove);
            kept.forEach(object -> put(object, !listedBefore));
        }
        listedBefore = true;
        version = listed;
        state = State.CURRENT;
        listsDone = asked;
        observer.changed();
    }

    private void watch() throws IOException {
        try (InputStream body = cluster.watch(resource, namespace, selector, version)) {
            stream = body;
            closed.check();
            if (isListDue()) {
                return;
            }
            if (state != State.CURRENT) {
                currentFrom = System.nanoTime() + REPLAY.toNanos();
                state = State.CURRENT;
            }
            Streams.forEachLine(body, line -> {
                JsonNode event = Json.parse(line);
                if (!event.isMissingNode()) {
                    accept(event);
                }
            });
        }
    }

    private void accept(JsonNode event) {
        String type = Json.text(event, "/type");
        JsonNode object = event.path("object");
        if (type.equals("ERROR") || !object.isObject()) {
            // Any error inside the stream, such as 410 Gone, needs a new list.
            state = State.STALE;
            throw ApiException.of((int) Json.number(object, "/code", 500), Json.bytes(object));
        }
        version = Json.text(object, "/metadata/resourceVersion");
        if (!type.equals("BOOKMARK") && keeps(KubeObject.of(object))) {
            synchronized (this) {
                KubeObject changed = slim(FieldSets.sharedIn(object));
                put(changed, false);
                if (type.equals("DELETED")) {
                    remove(changed);
                }
            }
            observer.changed();
        }
    }

    /** An object in the cache is followed even if it loses its labels or its owner, or its old state would stay for ever. */
    private boolean keeps(KubeObject changed) {
        return get(changed.uid()).isPresent() || filter.keeps(changed, false);
    }

    /** Drops the largest fields that no rule reads, from an object that nobody else has yet. */
    private static KubeObject slim(KubeObject object) {
        if (object.isAny("Pod", "ReplicaSet", "Event", "Node")) {
            object.items("/metadata/managedFields").forEach(entry -> ((ObjectNode) entry).remove("fieldsV1"));
        }
        if (object.is("Node") && object.at("/status") instanceof ObjectNode status) {
            status.remove("images");
        }
        return object;
    }

    private void put(KubeObject object, boolean before) {
        get(object.uid()).ifPresent(this::remove);
        deleted.remove(object.uid());
        byUid.put(object.uid(), object);
        observer.saw(object, skippedAtFirst.remove(object.uid()) || before);
    }

    private void remove(KubeObject object) {
        byUid.remove(object.uid());
        deleted.put(object.uid(), object);
    }

    @Override
    public void close() {
        closed.raise(new StopSignal.Cancelled("the end of the wait"));
        Streams.closeQuietly(stream);
    }
}
