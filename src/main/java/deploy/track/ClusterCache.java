package deploy.track;

import deploy.kube.ApiResource;
import deploy.kube.Informer;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.readiness.ClusterState;
import deploy.readiness.ClusterState.Cache;
import deploy.readiness.ClusterView;
import deploy.readiness.Lookup;
import deploy.readiness.Need;
import deploy.readiness.Observation;
import deploy.readiness.RunFacts;
import deploy.readiness.Staleness;
import deploy.readiness.TrackedResource;
import deploy.readiness.pod.Container;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Runs the informers and lookups that the rules need, and copies their content into a {@link ClusterState}. */
final class ClusterCache implements Informer.Observer, AutoCloseable {
    private record Key(String apiVersion, String kind, String namespace, String fields, boolean wholeNamespace) {}

    private final RunContext context;
    private final WatchScope scope;
    private final boolean countEarlierExits;

    /** Discovery and the rules may describe one kind by unequal {@link ApiResource}s, which share an informer. */
    private final Map<Key, KindCache> kinds = new HashMap<>();

    private final Map<Need.Watch, KindCache> watches = new HashMap<>();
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
            watches.computeIfAbsent(watch, this::start);
        } else if (need instanceof Need.Children children) {
            start(children.watch()).keepChildrenOf(children.parentUid());
        } else if (need instanceof Need.Get get) {
            lookups.refresh(get);
        } else if (need instanceof Need.RelatedKinds related) {
            relatedKinds.discover(related.group());
        } else if (need instanceof Need.ListPermission missing) {
            String kinds = missing.kind().plural();
            context.events().warn("no RBAC permission to list " + kinds + ": a failing pod shows only as a timeout");
        }
    }

    /** Starts the informers, unless they run already. */
    KindCache start(Need.Watch watch) {
        ApiResource kind = watch.kind();
        return kinds.computeIfAbsent(
                new Key(kind.apiVersion(), kind.kind(), watch.namespace(), watch.fields(), watch.wholeNamespace()),
                key -> new KindCache(context.cluster(), watch, scope(watch), this));
    }

    private WatchScope.Scope scope(Need.Watch watch) {
        return watch.wholeNamespace() || !watch.fields().isEmpty()
                ? new WatchScope.Scope(List.of(Selector.byFields(watch.fields())), object -> false)
                : scope.of(watch.kind(), watch.namespace());
    }

    void applied(TrackedResource tracked) {
        lookups.invalidate(tracked.applied());
        run.applied(tracked);
    }

    /** Whether each informer has either listed its objects or failed to. */
    boolean hasSynced() {
        return kinds.values().stream().allMatch(KindCache::hasSynced);
    }

    /** Whether an informer still shows this object without a deletion timestamp. */
    boolean showsUndeleted(KubeObject object) {
        return kinds.values().stream()
                .flatMap(kind -> kind.copiesOf(object.uid()))
                .anyMatch(cached -> !cached.isTerminating());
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
        KindCache kind = start(new Need.Watch(tracked.resource(), applied.namespace()));
        Optional<Staleness> staleness = kind.staleness();
        Optional<KubeObject> found = kind.get(applied.uid());
        boolean gone = false;
        if (found.isEmpty() && staleness.isEmpty()) {
            // The informer may lag or be forbidden, or the object's labels may no longer match its selector.
            Lookup lookup = lookups.refresh(new Need.Get(tracked.resource(), applied.namespace(), applied.name()));
            found = lookup.object().filter(object -> object.uid().equals(applied.uid()));
            gone = lookup.known() && found.isEmpty();
            found.ifPresent(object -> saw(object, false));
        }
        KubeObject live = found.or(() -> kind.lastSeen(applied.uid()))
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
        watches.forEach((watch, kind) -> caches.put(watch, kind.copy()));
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
        kinds.values().forEach(KindCache::close);
    }
}
