package deploy.readiness;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.ClusterState.Cache;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Answers the queries of one evaluation from a {@link ClusterState}, and lists what they asked for. Data that the state
 * lacks reads as empty or unknown until the tracker has met the {@link Need}.
 */
public final class ClusterView {
    private static final String WARNINGS = "type=Warning";

    private final ClusterState state;
    private final Set<Need> needs = new LinkedHashSet<>();
    private Optional<String> staleness = Optional.empty();

    public ClusterView(ClusterState state) {
        this.state = state;
    }

    public List<Need> needs() {
        return List.copyOf(needs);
    }

    /** Why the owned objects that were read may be out of date, if they may. */
    public Optional<String> staleness() {
        return staleness;
    }

    public Instant now() {
        return state.now();
    }

    /** For a kind whose absence makes the verdict worse, so that the user is warned. */
    public boolean mayList(ApiResource kind, String namespace) {
        boolean forbidden = isForbidden(kind, namespace);
        if (forbidden) {
            needs.add(new Need.ListPermission(kind));
        }
        return !forbidden;
    }

    public boolean isForbidden(ApiResource kind, String namespace) {
        return requiredCache(kind, namespace).forbidden();
    }

    public boolean mayListEvents(String namespace) {
        return !cache(new Need.Watch(ApiResource.EVENTS, namespace, WARNINGS)).forbidden();
    }

    /** By controller UID, never by labels. */
    public List<KubeObject> ownedBy(KubeObject owner, ApiResource kind) {
        return requiredCache(kind, owner.namespace()).index().childrenOf(owner);
    }

    public List<KubeObject> nodes() {
        return cache(new Need.Watch(ApiResource.NODES, "")).index().objects();
    }

    /** The pods that are watched for the release's workloads. Asks for no informer of its own. */
    public List<KubeObject> watchedPods(String namespace) {
        return state.caches()
                .getOrDefault(new Need.Watch(ApiResource.PODS, namespace), Cache.NOT_SYNCED)
                .index()
                .objects();
    }

    public Lookup find(ApiResource kind, String namespace, String name) {
        Need.Get get = new Need.Get(kind, namespace, name);
        needs.add(get);
        return state.lookups().getOrDefault(get, Lookup.UNKNOWN);
    }

    /** Oldest first. Empty without the permission to list events. */
    public List<KubeObject> warningsAbout(KubeObject object) {
        return events(object, WARNINGS).stream()
                .sorted(Comparator.comparing(EventTime::of))
                .toList();
    }

    public boolean hasCompletedEvent(KubeObject job) {
        return !events(job, "reason=Completed").isEmpty();
    }

    public boolean wasDeletedWhileRunning(KubeObject pod) {
        return state.deletedWhileRunning().contains(pod.uid());
    }

    public ContainerHistory history(KubeObject pod, String container) {
        return state.containers()
                .getOrDefault(new ContainerHistory.ContainerId(pod.uid(), container), ContainerHistory.NONE);
    }

    List<KubeObject> autoscalers() {
        return state.autoscalers();
    }

    private List<KubeObject> events(KubeObject about, String fields) {
        return cache(new Need.Watch(ApiResource.EVENTS, about.namespace(), fields))
                .index()
                .childrenOf(about);
    }

    /** A cache that must be current before the evaluation counts. Events and nodes only add detail. */
    private Cache requiredCache(ApiResource kind, String namespace) {
        Cache cache = cache(new Need.Watch(kind, namespace));
        staleness = cache.staleness().or(() -> staleness);
        return cache;
    }

    private Cache cache(Need.Watch watch) {
        needs.add(watch);
        return state.caches().getOrDefault(watch, Cache.NOT_SYNCED);
    }
}
