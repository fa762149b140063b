package deploy.plan;

import deploy.graph.Services;
import deploy.graph.Workload;
import deploy.kube.ApiException;
import deploy.kube.ApiException.Reason;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.plan.delete.BoundPvcs;
import deploy.plan.delete.DeletionDecision;
import deploy.plan.delete.DeletionDecision.Permit;
import deploy.plan.delete.DeletionGuard;
import deploy.plan.delete.PruneCandidate;
import deploy.plan.fields.GrowOnlyFields;
import deploy.plan.fields.ObjectChange;
import deploy.plan.fields.WriteConflict;
import deploy.plan.fields.WriteRequest;
import deploy.release.RetainedObjects;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Works out how an object with a changed immutable field can be deleted and created, if it is sure to come back. */
public record Recreation(RunContext context, DeletionGuard guard) {

    public sealed interface Outcome {}

    /**
     * @param grownPvcs changes to a StatefulSet's PVCs, which its controller would leave as they are
     * @param downtime why all of a workload's pods stop at once; empty if they do not
     * @param detaches whether a Deployment's pods reach its successor as {@link DetachedReplicaSets}
     */
    public record Possible(
            Permit permit,
            ObjectChange successor,
            List<ObjectChange> grownPvcs,
            Optional<String> downtime,
            boolean detaches)
            implements Outcome {
        public boolean keepsPods() {
            return detaches || permit.cascade() == KubeClient.Cascade.ORPHAN;
        }

        public Optional<String> warning() {
            return downtime.map(
                    why -> successor.id() + " will be down: all its pods stop before the new ones start, since " + why);
        }
    }

    public record Impossible(String why) implements Outcome {}

    /**
     * Whether all that stops a StatefulSet's update is in the sizes, labels or annotations of its volumeClaimTemplates, so
     * that its pods stay on the same disks. The server tells, by accepting the update without those changes.
     */
    public boolean keepsItsPvcs(ObjectChange change) {
        JsonNode live = change.live().orElseThrow().json();
        if (!change.id().is("StatefulSet")
                || Lists.any(
                        change.desired().items("/spec/volumeClaimTemplates"),
                        template -> GrowOnlyFields.templateLike(template, live).isMissingNode())) {
            return false;
        }
        ObjectChange withoutThem = change.editing(json -> {
            for (JsonNode template : Json.items(json, "/spec/volumeClaimTemplates")) {
                JsonNode present = GrowOnlyFields.templateLike(template, live);
                GrowOnlyFields.copySize(present, template);
                ((ObjectNode) template).set("metadata", present.path("metadata"));
            }
        });
        try {
            new WriteRequest(client(), withoutThem).dryRun();
            return true;
        } catch (WriteConflict e) {
            // The server has accepted it, and the conflict with a person's edit is found again later.
            return true;
        } catch (ApiException e) {
            ApplyError.throwIfTransient(e);
            return false;
        }
    }

    /** Checks again a replacement that the dry run has chosen. */
    public Outcome check(ObjectChange change) {
        KubeObject live = change.live().orElseThrow();
        return check(change, change.policy().deleteData() || !BoundPvcs.isBound(live));
    }

    /** @param replacesPvc whether a PVC may go */
    public Outcome check(ObjectChange change, boolean replacesPvc) {
        KubeObject live = change.live().orElseThrow();
        ObjectChange successor = successor(change);
        WorkloadDowntime pods = new WorkloadDowntime(client(), new Workload(live), new Workload(successor.desired()));
        boolean rolls = live.isAny("Deployment", "DaemonSet", "StatefulSet");
        Optional<String> overlap = rolls ? pods.overlap() : Optional.empty();
        Optional<String> adopter = rolls && overlap.isEmpty() ? pods.otherAdopter(change.resource()) : Optional.empty();
        Optional<String> downtime = rolls
                ? overlap.or(() -> adopter.filter(any -> !pods.surges()))
                        .or(() -> pods.refusalToLabel(adopter.isPresent()))
                : Optional.empty();
        boolean keepsPods = rolls && downtime.isEmpty();
        KubeClient.Cascade cascade = overlap.isPresent()
                ? KubeClient.Cascade.FOREGROUND
                : keepsPods && adopter.isEmpty() ? KubeClient.Cascade.ORPHAN : KubeClient.Cascade.BACKGROUND;
        DeletionDecision answer = guard.recreate(new PruneCandidate(change.resource(), live), replacesPvc, cascade);
        if (!(answer instanceof Permit permit)) {
            return new Impossible(((DeletionDecision.Retained) answer).why());
        }
        try {
            List<ObjectChange> pvcs = grownPvcs(change);
            return (live.is("StatefulSet")
                            ? downtime.or(() -> shrinkingPvcs(live, successor.desired()))
                            : Optional.<String>empty())
                    .or(() -> mountedBy(live))
                    .or(() -> missingPermission(permit))
                    .or(() -> refusalToCreate(successor, live))
                    .or(() -> addressInDoubt(successor.desired(), live))
                    .or(() ->
                            Lists.mapPresent(pvcs, this::refusalToGrow).stream().findFirst())
                    .<Outcome>map(Impossible::new)
                    .orElse(new Possible(permit, successor, pvcs, downtime, keepsPods && adopter.isPresent()));
        } catch (ApiException e) {
            ApplyError.throwIfTransient(e);
            return new Impossible(e.getMessage());
        }
    }

    /** Why RBAC forbids the deletion; empty if it does not, or if only the real request can tell. */
    public Optional<String> missingPermission(Permit permit) {
        try {
            client().dryRun().delete(permit.object().resource(), permit.live(), KubeClient.Cascade.BACKGROUND);
            return Optional.empty();
        } catch (ApiException e) {
            return e.isRbacDenied() ? Optional.of(e.getMessage()) : Optional.empty();
        }
    }

    /** A StatefulSet is replaced around its pods, which would restart if its template lost what others have added. */
    private static ObjectChange successor(ObjectChange change) {
        KubeObject merged = change.after();
        KubeObject next = change.desired();
        JsonNode replicas = merged.at("/spec/replicas");
        if (next.is("StatefulSet")) {
            next = Normaliser.prepare(merged, change.resource(), merged.namespace());
        } else if (change.scaledByOthers()
                || (!replicas.isMissingNode() && !next.at("/spec").has("replicas"))) {
            next = next.edit(json -> json.withObjectProperty("spec").set("replicas", replicas));
        }
        return new ObjectChange(change.resource(), next, change.policy());
    }

    /** A PVC's finalizer holds it for as long as a scheduled pod refers to it. */
    private Optional<String> mountedBy(KubeObject live) {
        if (!live.is("PersistentVolumeClaim")) {
            return Optional.empty();
        }
        List<KubeObject> pods = context.cluster()
                .list(ApiResource.PODS, live.namespace(), Selector.ALL, pod -> new Workload(pod).mounts(live.id()));
        Predicate<KubeObject> scheduled = pod -> !pod.text("/spec/nodeName").isEmpty() && !pod.isTerminating();
        return Lists.first(pods, scheduled)
                .map(pod -> pod.id() + " still mounts it: roll back or stop that pod's workload first");
    }

    private static Optional<String> shrinkingPvcs(KubeObject live, KubeObject next) {
        Predicate<JsonNode> shrinks =
                each -> GrowOnlyFields.isSmaller(each, GrowOnlyFields.templateLike(each, live.json()));
        return Lists.first(next.items("/spec/volumeClaimTemplates"), shrinks)
                .map(each -> "the PVCs of the claim template " + Json.text(each, "/metadata/name") + " cannot shrink");
    }

    /** The server validates and admits a create before it checks the name. The trial omits the old Service's addresses. */
    private Optional<String> refusalToCreate(ObjectChange successor, KubeObject live) {
        KubeObject trial =
                Services.without(live.is("Service") ? Services.addresses(live) : Set.of(), successor.desired());
        try {
            client().dryRun().create(successor.resource(), trial);
            return Optional.empty();
        } catch (ApiException e) {
            boolean takesTheOldShare =
                    e.isOverQuota() && !live.is("Pod") && typeOf(live).equals(typeOf(trial));
            ApplyError.throwIfTransient(e);
            return e.reason() == Reason.ALREADY_EXISTS || takesTheOldShare
                    ? Optional.empty()
                    : Optional.of("the new one would be refused: " + new ApplyError(successor, e).describe());
        }
    }

    private static String typeOf(KubeObject object) {
        String type = object.text("/spec/type");
        return type.isEmpty() && object.is("Service") ? "ClusterIP" : type;
    }

    /** A dry run does not test whether a cluster IP is free. */
    private Optional<String> addressInDoubt(KubeObject next, KubeObject live) {
        String address = next.text("/spec/clusterIP");
        if (!next.is("Service") || address.matches("|None") || address.equals(live.text("/spec/clusterIP"))) {
            return Optional.empty();
        }
        return context.cluster().listAllNamespaces(ApiResource.SERVICES, Selector.ALL).stream()
                // Before Kubernetes 1.20, a Service has only clusterIP.
                .filter(other -> address.equals(other.text("/spec/clusterIP"))
                        || Json.texts(other.json(), "/spec/clusterIPs", "").contains(address))
                .findFirst()
                .map(other -> "its new address " + address + " is already allocated to " + other.id() + " in "
                        + other.namespace());
    }

    private static List<JsonNode> grownTemplates(ObjectChange change) {
        JsonNode live = change.live().orElseThrow().json();
        return Lists.filter(
                change.desired().items("/spec/volumeClaimTemplates"),
                template -> GrowOnlyFields.isSmaller(GrowOnlyFields.templateLike(template, live), template));
    }

    private List<ObjectChange> grownPvcs(ObjectChange change) {
        List<JsonNode> templates = change.id().is("StatefulSet") ? grownTemplates(change) : List.of();
        if (templates.isEmpty()) {
            return List.of();
        }
        Workload set = new Workload(change.desired());
        List<ObjectChange> grown = new ArrayList<>();
        for (KubeObject pvc : context.cluster().list(ApiResource.PVCS, set.id().namespace(), Selector.ALL)) {
            for (JsonNode template : templates) {
                if (set.ordinalOf(pvc.id(), template).isPresent() && GrowOnlyFields.isSmaller(pvc.json(), template)) {
                    KubeObject larger = RetainedObjects.stub(pvc).edit(json -> GrowOnlyFields.copySize(template, json));
                    grown.add(new ObjectChange(ApiResource.PVCS, larger, change.policy()).withLive(Optional.of(pvc)));
                }
            }
        }
        return grown;
    }

    /** The server's admission knows whether the PVC's StorageClass lets it grow. */
    private Optional<String> refusalToGrow(ObjectChange pvc) {
        try {
            new WriteRequest(client(), pvc).dryRun();
            return Optional.empty();
        } catch (ApiException e) {
            return Optional.of(pvc.id() + " cannot grow: " + e.messageWithoutSubject());
        }
    }

    private KubeClient client() {
        return context.cluster().withoutRetryOn(ApiException::isWebhookDown);
    }
}
