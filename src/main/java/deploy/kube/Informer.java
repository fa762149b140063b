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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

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

    private static final Logger LOG = LoggerFactory.getLogger(Informer.class);
    private static final Duration PAUSE = Duration.ofMillis(500);

    /** A resumed watch replays what was missed, and does not say when it has caught up. */
    private static final Duration REPLAY = Duration.ofSeconds(1);

    private final KubeClient cluster;
    private final ApiResource resource;
    private final String namespace;
    private final Selector selector;
    private final Observer observer;
    private final StopSignal closed = new StopSignal();
    private final Map<String, KubeObject> byUid = new LinkedHashMap<>();
    private final Map<String, KubeObject> deleted = new HashMap<>();
    private volatile State state = State.STALE;
    private volatile long currentFrom = System.nanoTime();
    private volatile String fault = "";
    private volatile @Nullable Closeable stream;
    private String version = "";
    private boolean listedBefore;

    private Informer(KubeClient cluster, ApiResource resource, String namespace, Selector selector, Observer observer) {
        this.cluster = cluster.withStop(closed).withoutRetry();
        this.resource = resource;
        this.namespace = namespace;
        this.selector = selector;
        this.observer = observer;
    }

    public static Informer start(
            KubeClient cluster, ApiResource resource, String namespace, Selector selector, Observer observer) {
        Informer informer = new Informer(cluster, resource, namespace, selector, observer);
        Parallel.background(informer::run);
        return informer;
    }

    public State state() {
        return System.nanoTime() - currentFrom < 0 ? State.STALE : state;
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
                closed.sleep(PAUSE);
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
            if (version.isEmpty()) {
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
            markStale(ApiException.unanswered(e).getMessage());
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
        LOG.debug("the informer for {} is stale", resource.plural());
    }

    private void list() {
        KubeClient.Listing listing = cluster.listing(resource, namespace, selector);
        synchronized (this) {
            all().forEach(this::remove);
            listing.items().forEach(object -> put(object, !listedBefore));
        }
        listedBefore = true;
        version = listing.resourceVersion();
        state = State.CURRENT;
        observer.changed();
    }

    private void watch() throws IOException {
        try (InputStream body = cluster.watch(resource, namespace, selector, version)) {
            stream = body;
            closed.check();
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
        if (!type.equals("BOOKMARK")) {
            synchronized (this) {
                KubeObject changed = KubeObject.of(object);
                put(changed, false);
                if (type.equals("DELETED")) {
                    remove(changed);
                }
            }
            observer.changed();
        }
    }

    private void put(KubeObject object, boolean before) {
        get(object.uid()).ifPresent(this::remove);
        deleted.remove(object.uid());
        byUid.put(object.uid(), object);
        observer.saw(object, before);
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
