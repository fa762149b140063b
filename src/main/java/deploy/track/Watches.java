package deploy.track;

import deploy.kube.ApiResource;
import deploy.kube.Informer;
import deploy.kube.Informer.State;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.readiness.ClusterView;
import deploy.readiness.Container;
import deploy.readiness.EventTime;
import deploy.readiness.Snapshot;
import deploy.readiness.TrackedResource;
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
final class Watches implements ClusterView, Informer.Observer, AutoCloseable {
    private record Key(String apiVersion, String kind, String namespace, String purpose) {}

    private static final String WARNINGS = "type=Warning";

    private final RunContext context;
    private final WatchScope scope;
    private final boolean countEarlierExits;
    private final Map<String, List<KubeObject>> appliedByKind = new HashMap<>();
    private final Map<Key, Informer> mirrors = new HashMap<>();
    private final Semaphore changes = new Semaphore(0);
    private final PodHistory history = new PodHistory();
    private final Lookups lookups;
    private @Nullable Informer behind;

    Watches(RunContext context, WatchScope scope, boolean countEarlierExits) {
        this.countEarlierExits = countEarlierExits;
        this.context = context;
        this.scope = scope;
        this.lookups = new Lookups(context, changes::release);
    }

    Informer watch(ApiResource kind, String namespace) {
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
        Optional<Informer> mirror = Optional.ofNullable(behind);
        behind = null;
        return mirror.map(Informer::fault)
                .map(fault -> fault.isEmpty() ? "reading its state" : "cannot see it: " + fault);
    }

    Snapshot snapshot(TrackedResource subject) {
        KubeObject applied = subject.applied();
        Informer mirror = read(subject.resource(), applied.namespace());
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
    public boolean canSee(ApiResource kind, String namespace) {
        boolean forbidden = read(kind, namespace).state() == State.FORBIDDEN;
        if (forbidden && !kind.equals(ApiResource.CONTROLLER_REVISIONS)) {
            context.events().warn("no right to list " + kind.plural() + ": a failing pod shows only as a timeout");
        }
        return !forbidden;
    }

    @Override
    public boolean canSeeEvents(String namespace) {
        return events(namespace, WARNINGS).state() != State.FORBIDDEN;
    }

    @Override
    public List<KubeObject> all(ApiResource kind, String namespace) {
        boolean unused =
                kind.namespaced() && !mirrors.containsKey(new Key(kind.apiVersion(), kind.kind(), namespace, ""));
        return unused ? List.of() : watch(kind, namespace).all();
    }

    @Override
    public List<KubeObject> ownedBy(KubeObject owner, ApiResource kind) {
        return read(kind, owner.namespace()).childrenOf(owner.uid());
    }

    @Override
    public Lookup find(ApiResource kind, String namespace, String name) {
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

    private Informer events(String namespace, String fields) {
        return mirror(ApiResource.EVENTS, namespace, fields, () -> Selector.byFields(fields));
    }

    private Informer read(ApiResource kind, String namespace) {
        Informer mirror = watch(kind, namespace);
        if (mirror.state() == State.BEHIND) {
            behind = mirror;
        }
        return mirror;
    }

    private Informer mirror(ApiResource kind, String namespace, String purpose, Supplier<Selector> selector) {
        return mirrors.computeIfAbsent(
                new Key(kind.apiVersion(), kind.kind(), namespace, purpose),
                key -> Informer.start(context.cluster(), kind, namespace, selector.get(), this));
    }

    @Override
    public void close() {
        mirrors.values().forEach(Informer::close);
    }
}
