package deploy.plan.delete;

import deploy.graph.Workload;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.release.Hook;
import deploy.release.Ownership;
import deploy.release.ReleaseId;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Finds what uninstall --delete-data deletes besides the manifest. It takes only what a fact ties to the release. */
public record ReleaseData(RunContext context, ReleaseId release) {
    /**
     * The PVCs of these declared StatefulSets. The name must be one that the controller gives, and besides, the PVC must bear the
     * selector's labels, which the controller puts on it, or belong to one of the replicas that run now.
     *
     * @param going the live objects that the uninstall deletes
     */
    public List<PruneCandidate> pvcs(List<KubeObject> statefulSets, List<KubeObject> going) {
        List<Workload> running = Lists.map(Lists.filter(going, live -> live.is("StatefulSet")), Workload::new);
        Set<String> uids = Set.copyOf(Lists.map(going, KubeObject::uid));
        List<PruneCandidate> found = new ArrayList<>();
        for (List<KubeObject> sets : Lists.groups(
                Lists.filter(
                        statefulSets,
                        set -> !set.items("/spec/volumeClaimTemplates").isEmpty()),
                KubeObject::namespace)) {
            for (KubeObject pvc : list(ApiResource.CLAIMS, sets.get(0).namespace(), Selector.ALL)) {
                Lists.first(sets, set -> isOf(new Workload(set), pvc, running))
                        .filter(set -> !uids.contains(pvc.uid()) && isFree(pvc))
                        .ifPresent(set -> found.add(new PruneCandidate(ApiResource.CLAIMS, pvc)));
            }
        }
        return unused(found, set -> uids.contains(set.uid()));
    }

    private static boolean isOf(Workload set, KubeObject pvc, List<Workload> running) {
        boolean labelled = !set.matchLabels().isEmpty()
                && pvc.labels().entrySet().containsAll(set.matchLabels().entrySet());
        return set.ordinalOf(pvc.id()).isPresent()
                && (labelled
                        || Lists.any(
                                running,
                                live -> live.id().equals(set.id())
                                        && live.ordinalOf(pvc.id())
                                                .filter(live::hasOrdinal)
                                                .isPresent()));
    }

    /** Without the PVCs that a StatefulSet which stays would mount, whichever release it has gone to. */
    public List<PruneCandidate> unused(List<PruneCandidate> pvcs, Predicate<KubeObject> goes) {
        return Lists.flatMap(Lists.groups(pvcs, pvc -> pvc.id().namespace()), inOne -> {
            List<KubeObject> staying = Lists.filter(
                    list(ApiResource.STATEFUL_SETS, inOne.get(0).id().namespace(), Selector.ALL), goes.negate());
            return Lists.filter(inOne, pvc -> Lists.none(staying, set -> new Workload(set).mounts(pvc.id())));
        });
    }

    /** The live objects of these declared hooks: they have the hook's name and labels, and Helm's hook annotation. */
    public List<PruneCandidate> hookObjects(List<KubeObject> hooks) {
        Map<String, PruneCandidate> byUid = new LinkedHashMap<>();
        Parallel.flatMap(
                        Lists.groups(hooks, hook -> List.of(hook.id(), hook.text("/metadata/generateName"))),
                        this::madeFrom)
                .forEach(each -> byUid.put(each.live().uid(), each));
        return List.copyOf(byUid.values());
    }

    /** @param versions each way in which the revisions have declared one hook */
    private List<PruneCandidate> madeFrom(List<KubeObject> versions) {
        KubeObject latest = versions.get(versions.size() - 1);
        Optional<ApiResource> served = context.discovery().findAnyVersion(latest.apiVersion(), latest.kind());
        if (served.isEmpty()) {
            return List.of();
        }
        List<KubeObject> found = latest.name().isEmpty()
                ? list(served.get(), latest.namespace(), Selector.ALL)
                : context.cluster().get(served.get(), latest.id()).stream().toList();
        Predicate<KubeObject> isMade = live -> Lists.any(
                versions,
                hook -> Hook.made(hook, live)
                        && live.labels().entrySet().containsAll(hook.labels().entrySet()));
        return Lists.map(
                Lists.filter(
                        found, live -> !live.annotation("helm.sh/hook").isEmpty() && isFree(live) && isMade.test(live)),
                live -> new PruneCandidate(served.get(), live, latest));
    }

    private boolean isFree(KubeObject live) {
        return !live.isTerminating() && (Ownership.isUnclaimed(live) || new Ownership(release).owns(live));
    }

    private List<KubeObject> list(ApiResource kind, String namespace, Selector selector) {
        return context.cluster().list(kind, namespace, selector);
    }
}
