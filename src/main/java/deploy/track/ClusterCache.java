package deploy.track;

import deploy.kube.ApiResource;
import deploy.kube.Informer;
import deploy.kube.Informer.State;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.readiness.ClusterState;
import deploy.readiness.ClusterState.Cache;
import deploy.readiness.ClusterState.OwnerIndex;
import deploy.readiness.ClusterView;
import deploy.readiness.Lookup;
import deploy.readiness.Need;
import deploy.readiness.Observation;
import deploy.readiness.RunFacts;
import deploy.readiness.Staleness;
import deploy.readiness.TrackedResource;
import deploy.readiness.pod.Container;
import deploy.util.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;

/** Runs the informers and lookups that the rules need, and copies their content into a {@link ClusterState}. */
final class ClusterCache implements Informer.Observer, AutoCloseable {
    private record InformerKey(String apiVersion, String kind, String namespace, Selector selector) {}

    private final RunContext context;
    private final WatchScope scope;
    private final boolean countEarlierExits;

    /** Discovery and the rules may describe one kind by unequal {@link ApiResource}s, which share an informer. */
    private final Map<InformerKey, Informer> informers = new HashMap<>();

    private final Map<Need.Watch, Informer> watches = new HashMap<>();
    private final Map<Need.Watch, Selector> selectors = new HashMap<>();
    private final Map<Informer, OwnerIndex> indexes = new HashMap<>();
    private final RunFacts run;
    private final RelatedKindDiscovery relatedKinds;
    private final Semaphore changes = new Semaphore(0);
    private final PodRecorder history = new PodRecorder();
    private final LookupCache lookups;

    ClusterCache(RunContext context, WatchScope scope, RunFacts run, boolean countEarlierExits) {
        this.run = run;
        this.relatedKinds = new RelatedKindDiscovery(context.discovery(), changes::release);
        this.context = context;
        this.scope = scope;
        this.countEarlierExits = countEarlierExits;
        this.lookups = new LookupCache(context, changes::release);
    }

    void provide(Need need) {
        if (need instanceof Need.Watch watch) {
            watches.computeIfAbsent(watch, this::informer);
        } else if (need instanceof Need.Get get) {
            lookups.refresh(get);
        } else if (need instanceof Need.RelatedKinds related) {
            relatedKinds.discover(related.group());
        } else if (need instanceof Need.ListPermission missing) {
            String kinds = missing.kind().plural();
            context.events().warn("no RBAC permission to list " + kinds + ": a failing pod shows only as a timeout");
        }
    }

    Informer informer(Need.Watch watch) {
        ApiResource kind = watch.kind();
        Selector selector = selectors.computeIfAbsent(watch, this::selector);
        return informers.computeIfAbsent(
                new InformerKey(kind.apiVersion(), kind.kind(), watch.namespace(), selector),
                key -> Informer.start(context.cluster(), kind, watch.namespace(), selector, this));
    }

    private Selector selector(Need.Watch watch) {
        boolean unscoped = watch.wholeNamespace() || !watch.fields().isEmpty();
        return unscoped ? Selector.byFields(watch.fields()) : scope.of(watch.kind(), watch.namespace());
    }

    void applied(TrackedResource tracked) {
        lookups.invalidate(tracked.applied());
        run.applied(tracked);
    }

    /** Whether each informer has either listed its objects or failed to. */
    boolean hasSynced() {
        Predicate<Informer> listing =
                it -> it.state() == State.STALE && it.lastError().isEmpty();
        return Lists.none(informers.values(), listing);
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

    Observation observe(TrackedResource tracked) {
        KubeObject applied = tracked.applied();
        Informer informer = informer(new Need.Watch(tracked.resource(), applied.namespace()));
        Optional<Staleness> staleness = staleness(informer, informer.state());
        Optional<KubeObject> found = informer.get(applied.uid());
        boolean gone = false;
        if (found.isEmpty() && staleness.isEmpty()) {
            // The informer may lag or be forbidden, or the object's labels may no longer match its selector.
            Lookup lookup = lookups.refresh(new Need.Get(tracked.resource(), applied.namespace(), applied.name()));
            found = lookup.object().filter(object -> object.uid().equals(applied.uid()));
            gone = lookup.known() && found.isEmpty();
            found.ifPresent(object -> saw(object, false));
        }
        KubeObject live = found.or(() -> informer.lastSeen(applied.uid()))
                .filter(object -> object.generation() >= applied.generation())
                .orElse(applied);
        if (live.is("Pod")) {
            history.recordIfUnseen(live, context.now());
        }
        return new Observation(tracked, live, gone, staleness);
    }

    /** The pod history is copied after the informers, so that it covers every pod in them. */
    ClusterState state() {
        Map<Need.Watch, Cache> caches = new HashMap<>();
        watches.forEach((watch, informer) -> caches.put(watch, copy(informer)));
        Instant now = context.now();
        Map<Need.Get, Lookup> found = lookups.results();
        return new ClusterState(now, caches, found, history.histories(), relatedKinds.results(), run);
    }

    /** Answers a question from the state, then starts whatever informers and lookups it asked for. */
    <T> T ask(ClusterState state, Function<ClusterView, T> question) {
        ClusterView cluster = new ClusterView(state);
        T answer = question.apply(cluster);
        cluster.needs().forEach(this::provide);
        return answer;
    }

    /** Reads the informer's state before its objects, so that objects are never older than a state of "current". */
    private Cache copy(Informer informer) {
        State state = informer.state();
        List<KubeObject> objects = informer.all();
        OwnerIndex index = indexes.get(informer);
        if (index == null || !index.objects().equals(objects)) {
            index = OwnerIndex.of(objects);
            indexes.put(informer, index);
        }
        return new Cache(index, state == State.FORBIDDEN, staleness(informer, state));
    }

    private static Optional<Staleness> staleness(Informer informer, State state) {
        return state == State.STALE ? Optional.of(new Staleness(informer.lastError())) : Optional.empty();
    }

    @Override
    public void saw(KubeObject object, boolean before) {
        if (object.is("Pod")) {
            boolean counted = countEarlierExits && Container.of(object).stream().anyMatch(Container::isDown);
            history.record(object, before && !counted, context.now());
        } else if (object.is("Event")) {
            history.recordEvent(object, before, context.now());
        } else if (before) {
            run.found(object);
        }
    }

    @Override
    public void changed() {
        changes.release();
    }

    @Override
    public void close() {
        informers.values().forEach(Informer::close);
    }
}
