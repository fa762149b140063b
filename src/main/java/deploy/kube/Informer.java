package deploy.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.model.KubeObject;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A copy of one kind in one namespace, kept current by a list and then a watch. */
public final class Informer implements AutoCloseable {
    public enum State {
        /** Not listed yet, or cut off: what it holds may be out of date. */
        BEHIND,
        CURRENT,
        FORBIDDEN
    }

    public interface Observer {
        /** @param before whether the object was there when the mirror started */
        void saw(KubeObject object, boolean before);

        void changed();
    }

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
    private final Map<String, Map<String, KubeObject>> byParent = new HashMap<>();
    private final Map<String, KubeObject> deleted = new HashMap<>();
    private volatile State state = State.BEHIND;
    private volatile long currentFrom = System.nanoTime();
    private volatile String fault = "";
    private volatile @Nullable Closeable stream;
    private String version = "";
    private boolean listedBefore;

    private Informer(KubeClient cluster, ApiResource resource, String namespace, Selector selector, Observer observer) {
        this.cluster = cluster.urgent().once();
        this.resource = resource;
        this.namespace = namespace;
        this.selector = selector;
        this.observer = observer;
    }

    public static Informer start(
            KubeClient cluster, ApiResource resource, String namespace, Selector selector, Observer observer) {
        Informer mirror = new Informer(cluster, resource, namespace, selector, observer);
        Parallel.background(mirror::run);
        return mirror;
    }

    public State state() {
        return System.nanoTime() - currentFrom < 0 ? State.BEHIND : state;
    }

    /** Why it was last cut off; empty if it never was. */
    public String fault() {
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

    /** The objects that this UID controls, or the events about it. */
    public synchronized List<KubeObject> childrenOf(String uid) {
        return List.copyOf(byParent.getOrDefault(uid, Map.of()).values());
    }

    private void run() {
        try {
            while (true) {
                closed.check();
                follow();
                closed.sleep(PAUSE);
            }
        } catch (StopSignal.Cancelled done) {
            state = State.BEHIND;
        }
    }

    private void follow() {
        boolean justListed = false;
        try {
            if (version.isEmpty()) {
                list();
                justListed = true;
            }
            watch();
        } catch (ApiException e) {
            boolean listRefused = version.isEmpty();
            version = "";
            if (listRefused && (e.isForbidden() || e.code() == 405)) {
                state = State.FORBIDDEN;
                observer.changed();
                closed.sleep(Duration.ofSeconds(10));
            } else if (!justListed) {
                // Where only the watch is refused, listing again and again keeps the picture current.
                cutOff(e.getMessage());
            }
        } catch (IOException e) {
            cutOff(ApiException.unanswered(e).getMessage());
        } catch (JacksonException cutInTheMiddleOfALine) {
            cutOff("the connection was cut");
        } catch (DeployException e) {
            cutOff(e.getMessage());
        }
    }

    private void cutOff(String why) {
        state = State.BEHIND;
        fault = why;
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
            BufferedReader lines = new BufferedReader(new InputStreamReader(body, UTF_8));
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (!line.isBlank()) {
                    accept(Json.parse(line));
                }
            }
        }
    }

    private void accept(JsonNode event) {
        String type = Json.text(event, "/type");
        JsonNode object = event.path("object");
        if (type.equals("ERROR") || !object.isObject()) {
            // Any error inside the stream, 410 Gone above all, is cured by a new list.
            state = State.BEHIND;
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
        byParent.computeIfAbsent(parent(object), parent -> new LinkedHashMap<>())
                .put(object.uid(), object);
        observer.saw(object, before);
    }

    private void remove(KubeObject object) {
        byUid.remove(object.uid());
        byParent.getOrDefault(parent(object), new HashMap<>()).remove(object.uid());
        deleted.put(object.uid(), object);
    }

    private static String parent(KubeObject object) {
        return object.is("Event") ? object.text("/involvedObject/uid") : object.controller();
    }

    @Override
    public void close() {
        closed.raise(new StopSignal.Cancelled("the end of the wait"));
        Streams.closeQuietly(stream);
    }
}
