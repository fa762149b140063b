package deploy.plan.delete;

import deploy.graph.Owner;
import deploy.graph.Workload;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.PodPhase;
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

/** Finds what uninstall --delete-data deletes besides the manifest. It takes only objects whose name and labels, or owner, show that they belong to the release. */
public record ReleaseData(RunContext context, ReleaseId release) {
    private static final List<List<String>> OTHER_WORKLOADS = List.of(
            List.of("apps/v1", "Deployment"),
            List.of("apps/v1", "DaemonSet"),
            List.of("batch/v1", "CronJob"),
            List.of("v1", "Pod"));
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
            for (KubeObject pvc : list(ApiResource.PVCS, sets.get(0).namespace())) {
                Lists.first(sets, set -> isOf(new Workload(set), pvc, running))
                        .filter(set -> !uids.contains(pvc.uid()) && isFree(pvc) && !isAdopted(pvc, uids))
                        .ifPresent(set -> found.add(new PruneCandidate(ApiResource.PVCS, pvc)));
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

    /** Whether something that stays owns the PVC. A StatefulSet's retention policy makes it or its pod the owner. */
    private static boolean isAdopted(KubeObject pvc, Set<String> going) {
        return Lists.any(
                Owner.of(pvc),
                owner -> !going.contains(owner.uid()) && !owner.kind().matches("StatefulSet|Pod"));
    }

    /** Without the PVCs that a workload which stays would mount, as when another release took one as its existingClaim. */
    public List<PruneCandidate> unused(List<PruneCandidate> pvcs, Predicate<KubeObject> goes) {
        return Lists.flatMap(Lists.groups(pvcs, pvc -> pvc.id().namespace()), inOne -> {
            List<KubeObject> staying =
                    Lists.filter(workloadsIn(inOne.get(0).id().namespace()), goes.negate());
            return Lists.filter(inOne, pvc -> Lists.none(staying, workload -> uses(workload, pvc.id())));
        });
    }

    private List<KubeObject> workloadsIn(String namespace) {
        List<KubeObject> others = Parallel.flatMap(
                OTHER_WORKLOADS,
                kind -> context.discovery()
                        .findAnyVersion(kind.get(0), kind.get(1))
                        .flatMap(served -> ApiException.unlessForbidden(() -> list(served, namespace)))
                        .orElse(List.of()));
        return Lists.concat(list(ApiResource.STATEFUL_SETS, namespace), others);
    }

    /** A pod counts only if it runs on its own, and is not the StatefulSet's, which --cascade=orphan leaves without an owner. */
    private static boolean uses(KubeObject workload, ObjectId pvc) {
        boolean ignored = workload.is("Pod")
                && (!Owner.of(workload).isEmpty()
                        || !PodPhase.isActive(workload)
                        || pvc.name().endsWith("-" + workload.name()));
        return !ignored && new Workload(workload).mounts(pvc);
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
                ? list(served.get(), latest.namespace())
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

    private List<KubeObject> list(ApiResource kind, String namespace) {
        return context.cluster().list(kind, namespace, Selector.ALL);
    }
}
