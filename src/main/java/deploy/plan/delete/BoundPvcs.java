package deploy.plan.delete;

import deploy.argo.Rollouts;
import deploy.graph.CustomKinds;
import deploy.graph.ObjectGraph;
import deploy.graph.Owner;
import deploy.graph.Workload;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the bound PVCs that would go with an object. It remembers what it reads, so each review needs a new one. */
public final class BoundPvcs {
    /**
     * @param pvcs the bound PVCs that would go along, as far as the account can see them
     * @param why empty if no data would be lost
     */
    public record Loss(List<KubeObject> pvcs, Optional<String> why) {
        static final Loss NONE = new Loss(List.of(), Optional.empty());

        static Loss of(List<KubeObject> pvcs) {
            return new Loss(
                    pvcs, pvcs.stream().findFirst().map(pvc -> "deleting it would delete the bound " + pvc.id()));
        }

        static Loss unknown(String what) {
            return new Loss(List.of(), Optional.of("it may take PVCs along, and the account may not " + what));
        }
    }

    private record Listing(ApiResource kind, String namespace) {}

    private final RunContext context;
    private final Map<Listing, Optional<List<KubeObject>>> listings = new HashMap<>();
    private final Map<Owner, Optional<KubeObject>> owners = new HashMap<>();
    private final Set<Owner> hiddenOwners = new HashSet<>();

    public BoundPvcs(RunContext context) {
        this.context = context;
    }

    /** Where RBAC hides the answer, a kind that may hold data is taken to hold some. */
    public Loss lostWith(KubeObject live) {
        if (live.isAny("PersistentVolumeClaim", "PersistentVolume")) {
            return isBound(live) ? new Loss(List.of(), Optional.of("it is bound, and may hold data")) : Loss.NONE;
        }
        if (live.is("Pod") || (live.namespace().isEmpty() && !mayHoldData(live))) {
            return Loss.NONE;
        }
        Optional<List<KubeObject>> bound = in(live.is("Namespace") ? live.name() : live.namespace());
        if (bound.isEmpty()) {
            return mayHoldData(live) ? Loss.unknown("list them") : Loss.NONE;
        }
        List<KubeObject> lost = Lists.filter(bound.get(), pvc -> goesWith(pvc, live));
        return lost.isEmpty() && live.id().isCustom() && mayHoldData(live)
                ? hiddenLoss(live, bound.get())
                : Loss.of(lost);
    }

    private static boolean mayHoldData(KubeObject live) {
        return live.isAny("Namespace", "CustomResourceDefinition")
                || deletesItsPvcs(live)
                || (live.id().isCustom() && !CustomKinds.onlyConfigures(live) && !Rollouts.is(live.id()));
    }

    public static boolean deletesItsPvcs(KubeObject statefulSet) {
        String whenDeleted = statefulSet.text("/spec/persistentVolumeClaimRetentionPolicy/whenDeleted");
        return whenDeleted.equals("Delete")
                && !statefulSet.items("/spec/volumeClaimTemplates").isEmpty();
    }

    private boolean goesWith(KubeObject pvc, KubeObject live) {
        Predicate<KubeObject> madeIt =
                set -> new Workload(set).ordinalOf(pvc.id()).isPresent();
        return live.is("Namespace")
                || (deletesItsPvcs(live) && madeIt.test(live))
                || isOwnedBy(pvc, live)
                || CustomKinds.deletesPvc(live, pvc)
                // Many operators delete the PVCs of their StatefulSets, which have no owner reference.
                || statefulSetsOf(live).anyMatch(madeIt);
    }

    private Loss hiddenLoss(KubeObject custom, List<KubeObject> bound) {
        if (bound.stream().anyMatch(pvc -> ownersOf(pvc).anyMatch(hiddenOwners::contains))) {
            return Loss.unknown("read their owners");
        }
        boolean hidden = !bound.isEmpty()
                && list(ApiResource.STATEFUL_SETS, custom.namespace()).isEmpty();
        return hidden ? Loss.unknown("list StatefulSets") : Loss.NONE;
    }

    /** Whether the live custom resource of this declaration would take a bound PVC along. */
    public boolean areHeldBy(KubeObject declared) {
        Owner owner = new Owner(declared.apiVersion(), declared.kind(), declared.name(), "", false);
        Optional<KubeObject> live = mayHoldData(declared) ? read(owner, declared.namespace()) : Optional.empty();
        return live.isPresent() && lostWith(live.get()).why().isPresent();
    }

    /** The StatefulSets that a custom resource owns. */
    Stream<KubeObject> statefulSetsOf(KubeObject owner) {
        return owner.id().isCustom()
                ? list(ApiResource.STATEFUL_SETS, owner.namespace()).orElse(List.of()).stream()
                        .filter(set -> isOwnedBy(set, owner))
                : Stream.empty();
    }

    /** The pods with PVCs that the operators of these custom resources run in a namespace. */
    Stream<Workload> podsRunFor(ObjectGraph resources, String namespace) {
        boolean any = Lists.any(resources.objects(), each -> each.id().isCustom() && mayHoldData(each));
        return (any ? list(ApiResource.PODS, namespace).orElse(List.of()) : List.<KubeObject>of())
                .stream()
                        .map(Workload::new)
                        .filter(pod -> ownersOf(pod.object())
                                .map(owner -> owner.id(namespace))
                                .anyMatch(id -> id.isCustom() && !Rollouts.is(id) && resources.has(id)));
    }

    /** The bound PVCs of a namespace, or of all for "". Empty if the account may not list them. */
    public Optional<List<KubeObject>> in(String namespace) {
        return list(ApiResource.PVCS, namespace)
                .map(all -> Lists.filter(all, pvc -> isBound(pvc) && !pvc.isTerminating()));
    }

    /** PVCs that the account may not list count as bound. */
    public Stream<ObjectId> mountedBy(Workload workload) {
        return workload.pvcs().isEmpty()
                ? Stream.empty()
                : in(workload.id().namespace())
                        .map(bound -> bound.stream().map(KubeObject::id).filter(workload::mounts))
                        .orElseGet(workload.pvcs()::stream);
    }

    boolean mayBeBound(ObjectId pvc) {
        return in(pvc.namespace())
                .map(bound -> bound.stream().anyMatch(each -> each.id().equals(pvc)))
                .orElse(true);
    }

    /** A Released volume still has the data of the PVC that it was bound to. */
    public static boolean isBound(KubeObject pvcOrVolume) {
        return pvcOrVolume.text("/status/phase").matches("Bound|Released")
                || !pvcOrVolume.text("/spec/volumeName").isEmpty();
    }

    /** Whether pods on several nodes may mount it. */
    public static boolean isShareable(KubeObject pvc) {
        return Lists.any(Json.texts(pvc.json(), "/spec/accessModes", ""), mode -> mode.endsWith("Many"));
    }

    /** Of the pods, only those with a PVC are kept. */
    private Optional<List<KubeObject>> list(ApiResource kind, String namespace) {
        return listings.computeIfAbsent(
                new Listing(kind, namespace),
                key -> ApiException.unlessForbidden(() -> namespace.isEmpty()
                        ? context.cluster().listAllNamespaces(kind, Selector.ALL)
                        : context.cluster()
                                .list(
                                        kind,
                                        namespace,
                                        Selector.ALL,
                                        each -> !each.is("Pod")
                                                || !new Workload(each).pvcs().isEmpty())));
    }

    /** A CRD takes every resource of its kind along. */
    private boolean isOwnedBy(KubeObject object, KubeObject live) {
        return ownersOf(object).anyMatch(owner -> owner.uid().equals(live.uid()) || live.defines(owner.id("")));
    }

    /** A PVC that a pod owns is an ephemeral volume, which is meant to go with the pod. */
    private Stream<Owner> ownersOf(KubeObject object) {
        Function<Owner, Optional<KubeObject>> read = owner -> read(owner, object.namespace());
        return Owner.chain(
                object, owner -> owner.kind().equals("Pod") ? Optional.empty() : owners.computeIfAbsent(owner, read));
    }

    static Optional<KubeObject> readOwner(RunContext context, Owner owner, String namespace) {
        KubeClient client = context.cluster().withoutRetryOn(ApiException::isWebhookDown);
        Optional<ApiResource> kind = context.discovery().findAnyVersion(owner.apiVersion(), owner.kind());
        return kind.flatMap(found -> client.get(found, namespace, owner.name()));
    }

    private Optional<KubeObject> read(Owner owner, String namespace) {
        try {
            return readOwner(context, owner, namespace);
        } catch (ApiException e) {
            if (!e.isForbidden() && !e.isWebhookDown()) {
                throw e;
            }
            hiddenOwners.add(owner);
            return Optional.empty();
        }
    }
}
