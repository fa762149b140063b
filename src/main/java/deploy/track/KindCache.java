package deploy.track;

import deploy.kube.Informer;
import deploy.kube.Informer.State;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.readiness.ClusterState.Cache;
import deploy.readiness.ClusterState.OwnerIndex;
import deploy.readiness.Need;
import deploy.readiness.Staleness;
import deploy.util.Lists;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The informers for one kind in one namespace. No selector finds what an operator makes, so some cover a whole namespace. Memory
 * still follows the release: past a few of others' objects, only the children of what a rule has asked about are kept.
 */
final class KindCache implements AutoCloseable {
    /** Up to this many unrelated objects are kept from a list, so that most namespaces need no second list. */
    private static final int MOST_LISTED = 100;

    /** The same limit once the watch has added unrelated objects too. */
    private static final int MOST_WITH_NEW_ONES = 400;

    private final Predicate<KubeObject> wanted;
    private final Set<String> askedParents = new HashSet<>();
    private final Set<String> others = new HashSet<>();
    private final Set<String> skippedParents = new HashSet<>();
    private final List<Informer> informers;
    private OwnerIndex index = OwnerIndex.of(List.of());

    KindCache(KubeClient cluster, Need.Watch watch, WatchScope.Scope scope, Informer.Observer observer) {
        this.wanted = scope.wanted();
        this.informers = Lists.map(
                scope.selectors(),
                selector -> Informer.start(cluster, watch.kind(), watch.namespace(), selector, this::keeps, observer));
    }

    private synchronized boolean keeps(KubeObject object, boolean listed) {
        List<String> parents = OwnerIndex.parents(object);
        if (wanted.test(object) || !Collections.disjoint(parents, askedParents) || others.contains(object.uid())) {
            return true;
        }
        if (others.size() < (listed ? MOST_LISTED : MOST_WITH_NEW_ONES)) {
            return others.add(object.uid());
        }
        skippedParents.addAll(parents);
        return false;
    }

    /** From now on this object's children are kept. If one has been skipped, the cache is stale until it has listed again. */
    synchronized void keepChildrenOf(String uid) {
        askedParents.add(uid);
        if (skippedParents.remove(uid)) {
            informers.forEach(Informer::listAgain);
        }
    }

    /** Whether each informer has either listed its objects or failed to. */
    boolean hasSynced() {
        return Lists.none(
                informers,
                each -> each.state() == State.STALE && each.lastError().isEmpty());
    }

    Optional<Staleness> staleness() {
        return Lists.first(informers, each -> each.state() == State.STALE).map(each -> new Staleness(each.lastError()));
    }

    Optional<KubeObject> get(String uid) {
        return copiesOf(uid).findFirst();
    }

    /** An object that several selectors match is in several informers, which may be at different points. */
    Stream<KubeObject> copiesOf(String uid) {
        return informers.stream().flatMap(each -> each.get(uid).stream());
    }

    Optional<KubeObject> lastSeen(String uid) {
        return informers.stream().flatMap(each -> each.lastSeen(uid).stream()).findFirst();
    }

    /** Reads the informers' state before their objects, so that objects are never older than a state of "current". */
    Cache copy() {
        Optional<Staleness> staleness = staleness();
        boolean forbidden = Lists.any(informers, each -> each.state() == State.FORBIDDEN);
        Map<String, KubeObject> byUid = new LinkedHashMap<>();
        informers.forEach(informer -> informer.all().forEach(object -> byUid.put(object.uid(), object)));
        List<KubeObject> objects = List.copyOf(byUid.values());
        if (!index.objects().equals(objects)) {
            index = OwnerIndex.of(objects);
        }
        synchronized (this) {
            return new Cache(index, forbidden, staleness, Set.copyOf(skippedParents));
        }
    }

    @Override
    public void close() {
        informers.forEach(Informer::close);
    }
}
