package deploy.readiness;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.ClusterState.Cache;
import deploy.util.Lists;
import java.time.Instant;
import java.util.ArrayList;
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
    private final Set<Need> needs;
    private final List<Staleness> staleness;
    private final boolean wholeNamespace;

    public ClusterView(ClusterState state) {
        this(state, new LinkedHashSet<>(), new ArrayList<>(), false);
    }

    private ClusterView(ClusterState state, Set<Need> needs, List<Staleness> staleness, boolean wholeNamespace) {
        this.state = state;
        this.needs = needs;
        this.staleness = staleness;
        this.wholeNamespace = wholeNamespace;
    }

    /** A view without label selectors, since an operator's labels are unknown. It shares this one's needs. */
    public ClusterView wholeNamespace() {
        return new ClusterView(state, needs, staleness, true);
    }

    public RunFacts run() {
        return state.run();
    }

    public List<Need> needs() {
        return List.copyOf(needs);
    }

    /** Why the owned objects that were read may be out of date, if they may. */
    public Optional<Staleness> staleness() {
        return staleness.stream().findFirst();
    }

    public Instant now() {
        return state.now();
    }

    /** Whether RBAC allows listing the kind. If it does not, the user is warned that failures show later. */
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
        return !cache(eventWatch(namespace, WARNINGS)).forbidden();
    }

    /** Whether the pod's warnings are still being listed. In a crowded namespace they are kept only from this call on. */
    public boolean isReadingWarningsAbout(KubeObject pod) {
        Need.Watch watch = eventWatch(pod.namespace(), WARNINGS);
        Cache cache = cache(watch);
        needs.add(new Need.Children(watch, pod.uid()));
        return cache.staleness().equals(Optional.of(Staleness.LISTING))
                || cache.skippedParents().contains(pod.uid());
    }

    /** The objects whose controller reference names the owner. Labels are not used, since selectors may overlap. */
    public List<KubeObject> ownedBy(KubeObject owner, ApiResource kind) {
        String uid = owner.uid();
        return Lists.filter(dependentsOf(owner, kind, owner.namespace()), it -> uid.equals(it.controller()));
    }

    /** The objects with any owner reference to the owner, since not every operator sets {@code controller: true}. */
    public List<KubeObject> dependentsOf(KubeObject owner, ApiResource kind, String namespace) {
        if (requiredCache(kind, namespace).skippedParents().contains(owner.uid())) {
            staleness.add(Staleness.LISTING);
        }
        return knownDependentsOf(owner, kind, namespace);
    }

    /** As {@link #dependentsOf}, but does not wait for the list, which a broken conversion webhook may withhold. */
    public List<KubeObject> knownDependentsOf(KubeObject owner, ApiResource kind, String namespace) {
        return children(watch(kind, namespace), owner);
    }

    private List<KubeObject> children(Need.Watch watch, KubeObject parent) {
        Cache cache = cache(watch);
        needs.add(new Need.Children(watch, parent.uid()));
        return cache.index().childrenOf(parent);
    }

    public List<ApiResource> kindsRelatedTo(String group) {
        needs.add(new Need.RelatedKinds(group));
        return state.relatedKinds().getOrDefault(group, List.of());
    }

    public List<KubeObject> nodes() {
        return cache(new Need.Watch(ApiResource.NODES, "")).index().objects();
    }

    /** The pods that are watched for the release's workloads. Asks for no informer of its own. */
    public List<KubeObject> watchedPods(String namespace) {
        Cache pods = state.caches().getOrDefault(watch(ApiResource.PODS, namespace), Cache.NOT_SYNCED);
        return pods.index().objects();
    }

    public Lookup find(ApiResource kind, String namespace, String name) {
        Need.Get get = new Need.Get(kind, namespace, name);
        needs.add(get);
        return state.lookups().getOrDefault(get, Lookup.UNKNOWN);
    }

    /** The object's Warning events, oldest first. Empty if RBAC forbids listing events. */
    public List<KubeObject> warningsAbout(KubeObject object) {
        return Lists.sorted(events(object, WARNINGS), Comparator.comparing(EventTime::of));
    }

    /** The events of this reason, of whatever type. */
    public List<KubeObject> eventsAbout(KubeObject object, String reason) {
        return events(object, "reason=" + reason);
    }

    public PodHistory history(KubeObject pod) {
        return state.pods().getOrDefault(pod.uid(), PodHistory.NONE);
    }

    private List<KubeObject> events(KubeObject about, String fields) {
        return children(eventWatch(about.namespace(), fields), about);
    }

    private static Need.Watch eventWatch(String namespace, String fields) {
        return new Need.Watch(ApiResource.EVENTS, namespace, fields, false);
    }

    private Need.Watch watch(ApiResource kind, String namespace) {
        return new Need.Watch(kind, namespace, "", wholeNamespace);
    }

    /** A cache that must be current before the evaluation counts. Events and nodes only add detail. */
    private Cache requiredCache(ApiResource kind, String namespace) {
        Cache cache = cache(watch(kind, namespace));
        cache.staleness().ifPresent(staleness::add);
        return cache;
    }

    private Cache cache(Need.Watch watch) {
        needs.add(watch);
        return state.caches().getOrDefault(watch, Cache.NOT_SYNCED);
    }
}
