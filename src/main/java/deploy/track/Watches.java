package deploy.track;

import deploy.kube.Context;
import deploy.kube.Mirror;
import deploy.kube.Mirror.State;
import deploy.kube.Resource;
import deploy.kube.Selector;
import deploy.manifest.KubeObject;
import deploy.track.kinds.Container;
import deploy.track.kinds.EventTime;
import deploy.track.kinds.Snapshot;
import deploy.track.kinds.Subject;
import deploy.track.kinds.Surroundings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The cluster as the rules see it: one watch for each kind and namespace, started when first needed. */
final class Watches implements Surroundings, Mirror.Observer, AutoCloseable {
    private record Key(String apiVersion, String kind, String namespace, String purpose) {}

    private static final String WARNINGS = "type=Warning";

    private final Context context;
    private final WatchScope scope;
    private final boolean countEarlierExits;
    private final Map<String, List<KubeObject>> appliedByKind = new HashMap<>();
    private final Map<Key, Mirror> mirrors = new HashMap<>();
    private final Semaphore changes = new Semaphore(0);
    private final PodHistory history = new PodHistory();
    private final Lookups lookups;
    private @Nullable Mirror behind;

    Watches(Context context, WatchScope scope, boolean countEarlierExits) {
        this.countEarlierExits = countEarlierExits;
        this.context = context;
        this.scope = scope;
        this.lookups = new Lookups(context, changes::release);
    }

    Mirror watch(Resource kind, String namespace) {
        return mirror(kind, namespace, "", () -> scope.of(kind, namespace));
    }

    void remember(KubeObject applied) {
        appliedByKind.computeIfAbsent(applied.kind(), kind -> new ArrayList<>()).add(applied);
    }

    boolean areCurrent() {
        return mirrors.values().stream()
                .noneMatch(mirror ->
                        mirror.state() == State.BEHIND && mirror.fault().isEmpty());
    }

    void awaitChange(Duration atMost) {
        try {
            if (changes.tryAcquire(atMost.toMillis(), TimeUnit.MILLISECONDS)) {
                changes.drainPermits();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Why what was read since the last call cannot be trusted, if it cannot. */
    Optional<String> takeDoubt() {
        Optional<Mirror> mirror = Optional.ofNullable(behind);
        behind = null;
        return mirror.map(Mirror::fault)
                .map(fault -> fault.isEmpty() ? "reading its state" : "cannot see it: " + fault);
    }

    Snapshot snapshot(Subject subject) {
        KubeObject applied = subject.applied();
        Mirror mirror = read(subject.resource(), applied.namespace());
        Optional<KubeObject> found = mirror.get(applied.uid());
        boolean gone = false;
        if (found.isEmpty() && mirror.state() != State.BEHIND) {
            // The watch may lag, be forbidden, or have lost sight of an object whose labels changed.
            Lookup lookup = lookups.find(subject.resource(), applied.namespace(), applied.name());
            found = lookup.object().filter(object -> object.uid().equals(applied.uid()));
            gone = lookup.known() && found.isEmpty();
            found.filter(object -> object.is("Pod")).ifPresent(pod -> saw(pod, false));
        }
        KubeObject live = found.or(() -> mirror.lastSeen(applied.uid()))
                .filter(object -> object.generation() >= applied.generation())
                .orElse(applied);
        return new Snapshot(subject, live, gone, context.now(), this);
    }

    @Override
    public boolean canSee(Resource kind, String namespace) {
        boolean forbidden = read(kind, namespace).state() == State.FORBIDDEN;
        if (forbidden && !kind.equals(Resource.CONTROLLER_REVISIONS)) {
            context.events().warn("no right to list " + kind.plural() + ": a failing pod shows only as a timeout");
        }
        return !forbidden;
    }

    @Override
    public boolean canSeeEvents(String namespace) {
        return events(namespace, WARNINGS).state() != State.FORBIDDEN;
    }

    @Override
    public List<KubeObject> all(Resource kind, String namespace) {
        boolean unused =
                kind.namespaced() && !mirrors.containsKey(new Key(kind.apiVersion(), kind.kind(), namespace, ""));
        return unused ? List.of() : watch(kind, namespace).all();
    }

    @Override
    public List<KubeObject> ownedBy(KubeObject owner, Resource kind) {
        return read(kind, owner.namespace()).childrenOf(owner.uid());
    }

    @Override
    public Lookup find(Resource kind, String namespace, String name) {
        return lookups.find(kind, namespace, name);
    }

    @Override
    public List<KubeObject> warningsAbout(KubeObject object) {
        return events(object, WARNINGS).stream()
                .sorted(Comparator.comparing(EventTime::of))
                .toList();
    }

    @Override
    public boolean hasCompletedEvent(KubeObject job) {
        return !events(job, "reason=Completed").isEmpty();
    }

    @Override
    public boolean wasDeletedWhileRunning(KubeObject pod) {
        return history.wasDeletedWhileRunning(pod);
    }

    @Override
    public Past past(KubeObject pod, String container) {
        return history.past(pod, container, context.now());
    }

    @Override
    public List<KubeObject> applied(String kind) {
        return appliedByKind.getOrDefault(kind, List.of());
    }

    @Override
    public void saw(KubeObject object, boolean before) {
        if (object.is("Pod")) {
            boolean counted = countEarlierExits && Container.of(object).stream().anyMatch(Container::isDown);
            history.record(object, before && !counted, context.now());
        }
    }

    @Override
    public void changed() {
        changes.release();
    }

    private List<KubeObject> events(KubeObject about, String fields) {
        return events(about.namespace(), fields).childrenOf(about.uid());
    }

    private Mirror events(String namespace, String fields) {
        return mirror(Resource.EVENTS, namespace, fields, () -> Selector.byFields(fields));
    }

    private Mirror read(Resource kind, String namespace) {
        Mirror mirror = watch(kind, namespace);
        if (mirror.state() == State.BEHIND) {
            behind = mirror;
        }
        return mirror;
    }

    private Mirror mirror(Resource kind, String namespace, String purpose, Supplier<Selector> selector) {
        return mirrors.computeIfAbsent(
                new Key(kind.apiVersion(), kind.kind(), namespace, purpose),
                key -> Mirror.start(context.cluster(), kind, namespace, selector.get(), this));
    }

    @Override
    public void close() {
        mirrors.values().forEach(Mirror::close);
    }
}
