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
import deploy.plan.fields.WriteRequest;
import deploy.release.RetainedObjects;
import deploy.util.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Works out how an object with a changed immutable field can be deleted and created, if it is sure to come back. */
public record Recreation(RunContext context, DeletionGuard guard) {
    private static final String SIZE = GrowOnlyFields.SIZE;

    public sealed interface Outcome {}

    /** @param grownClaims changes to a StatefulSet's claims, which its controller would leave as they are */
    public record Possible(Permit permit, ObjectChange successor, List<ObjectChange> grownClaims) implements Outcome {}

    public record Impossible(String why) implements Outcome {}

    /** Whether all that stops a StatefulSet's update is that its claim templates ask for more storage. */
    public static boolean onlyGrowsPvcs(ObjectChange change) {
        KubeObject live = change.live().orElseThrow();
        if (!live.is("StatefulSet") || grownTemplates(change).isEmpty()) {
            return false;
        }
        KubeObject atOldSizes = change.desired()
                .edit(json -> Json.items(json, "/spec/volumeClaimTemplates")
                        .forEach(template -> template.withObject("/spec/resources/requests")
                                .set(
                                        "storage",
                                        GrowOnlyFields.templateLike(template, live.json())
                                                .at(SIZE))));
        return ApplyError.frozenFields(change.withDesired(change.resource(), atOldSizes))
                .isEmpty();
    }

    /** Checks again a replacement that the dry run has chosen. */
    public Outcome check(ObjectChange change) {
        return check(
                change,
                change.policy().deleteData() || !BoundPvcs.isBound(change.live().orElseThrow()));
    }

    /** @param replacesPvc whether a PVC may go */
    public Outcome check(ObjectChange change, boolean replacesPvc) {
        KubeObject live = change.live().orElseThrow();
        DeletionDecision answer = guard.recreate(new PruneCandidate(change.resource(), live), replacesPvc);
        if (!(answer instanceof Permit permit)) {
            return new Impossible(((DeletionDecision.Retained) answer).why());
        }
        ObjectChange successor = successor(change);
        try {
            List<ObjectChange> claims = grownClaims(change);
            return (live.is("StatefulSet") ? statefulSetLoss(live, successor.desired()) : Optional.<String>empty())
                    .or(() -> mountedBy(live))
                    .or(() -> missingPermission(permit))
                    .or(() -> refusalToCreate(successor, live))
                    .or(() -> addressInDoubt(successor.desired(), live))
                    .or(() -> claims.stream()
                            .flatMap(claim -> refusalToGrow(claim).stream())
                            .findFirst())
                    .<Outcome>map(Impossible::new)
                    .orElse(new Possible(permit, successor, claims));
        } catch (ApiException e) {
            if (e.isTransient() && !e.isWebhookDown()) {
                throw e;
            }
            return new Impossible(e.getMessage());
        }
    }

    /** Why RBAC forbids the deletion; empty if it does not, or if only the real request can tell. */
    public Optional<String> missingPermission(Permit permit) {
        try {
            context.cluster()
                    .withoutRetryOn(ApiException::isWebhookDown)
                    .dryRun()
                    .delete(permit.object().resource(), permit.live(), KubeClient.Cascade.BACKGROUND);
            return Optional.empty();
        } catch (ApiException e) {
            return e.isRbacDenied() ? Optional.of(e.getMessage()) : Optional.empty();
        }
    }

    /** A StatefulSet is replaced around its pods, which would restart if its template lost what others have added. */
    private static ObjectChange successor(ObjectChange change) {
        KubeObject merged = change.after();
        KubeObject next = change.id().is("StatefulSet")
                ? Normaliser.prepare(merged, change.resource(), merged.namespace())
                : change.desired().edit(json -> {
                    if (change.scaledByOthers()
                            || (merged.at("/spec").has("replicas")
                                    && !json.path("spec").has("replicas"))) {
                        json.withObjectProperty("spec").set("replicas", merged.at("/spec/replicas"));
                    }
                });
        return new ObjectChange(change.resource(), next, change.policy());
    }

    /** A claim's finalizer holds it for as long as a pod that has a node refers to it. */
    private Optional<String> mountedBy(KubeObject live) {
        if (!live.is("PersistentVolumeClaim")) {
            return Optional.empty();
        }
        return context.cluster().list(ApiResource.PODS, live.namespace(), Selector.ALL).stream()
                .filter(pod ->
                        !pod.isTerminating() && !pod.text("/spec/nodeName").isEmpty())
                .filter(pod -> new Workload(pod).mounts(live.id()))
                .findFirst()
                .map(pod -> pod.id() + " still mounts it: roll back or stop that pod's workload first");
    }

    private static Optional<String> statefulSetLoss(KubeObject live, KubeObject next) {
        if (!Json.contains(live.at("/spec/template/metadata/labels"), next.at("/spec/selector/matchLabels"))) {
            return Optional.of("its new selector would not adopt its pods");
        }
        return next.items("/spec/volumeClaimTemplates").stream()
                .filter(template ->
                        GrowOnlyFields.isSmaller(template, GrowOnlyFields.templateLike(template, live.json())))
                .findFirst()
                .map(template ->
                        "the claims of the template " + Json.text(template, "/metadata/name") + " cannot shrink");
    }

    /** A create is validated and admitted before its name is checked. What the old one holds is left out of the trial. */
    private Optional<String> refusalToCreate(ObjectChange successor, KubeObject live) {
        KubeObject trial = successor.desired().edit(json -> {
            Set<String> held = live.is("Service") ? Services.addresses(live) : Set.of();
            for (String field : List.of("clusterIP", "nodePort", "healthCheckNodePort")) {
                json.findParents(field).stream()
                        .filter(parent -> held.contains(Json.text(parent, "/" + field)))
                        .forEach(parent -> ((ObjectNode) parent).remove(List.of(field, "clusterIPs")));
            }
        });
        try {
            context.cluster()
                    .withoutRetryOn(ApiException::isWebhookDown)
                    .dryRun()
                    .create(successor.resource(), trial);
            return Optional.empty();
        } catch (ApiException e) {
            boolean takesTheOldShare = e.isOverQuota()
                    && !live.is("Pod")
                    && live.text("/spec/type")
                            .equals(Optional.of(trial.text("/spec/type"))
                                    .filter(type -> !type.isEmpty())
                                    .orElse(live.is("Service") ? "ClusterIP" : ""));
            if (e.isTransient() && !e.isWebhookDown()) {
                throw e;
            }
            return e.reason() == Reason.ALREADY_EXISTS || takesTheOldShare
                    ? Optional.empty()
                    : Optional.of("the new one would be refused: " + new ApplyError(successor, e).describe());
        }
    }

    /** A dry run does not test whether a cluster IP is free. */
    private Optional<String> addressInDoubt(KubeObject next, KubeObject live) {
        String address = next.text("/spec/clusterIP");
        if (!next.is("Service") || address.matches("|None") || address.equals(live.text("/spec/clusterIP"))) {
            return Optional.empty();
        }
        return context.cluster().listAllNamespaces(ApiResource.SERVICES, Selector.ALL).stream()
                .filter(other -> other.items("/spec/clusterIPs").stream()
                        .anyMatch(held -> held.asString().equals(address)))
                .findFirst()
                .map(other -> "its new address " + address + " is already allocated to " + other.id() + " in "
                        + other.namespace());
    }

    private static List<JsonNode> grownTemplates(ObjectChange change) {
        JsonNode live = change.live().orElseThrow().json();
        return change.desired().items("/spec/volumeClaimTemplates").stream()
                .filter(template -> GrowOnlyFields.isSmaller(GrowOnlyFields.templateLike(template, live), template))
                .toList();
    }

    private List<ObjectChange> grownClaims(ObjectChange change) {
        List<JsonNode> templates = change.id().is("StatefulSet") ? grownTemplates(change) : List.of();
        List<KubeObject> claims = templates.isEmpty()
                ? List.of()
                : context.cluster().list(ApiResource.CLAIMS, change.id().namespace(), Selector.ALL);
        return templates.stream()
                .flatMap(template -> claims.stream()
                        .filter(claim -> new Workload(change.desired())
                                        .ordinalOf(claim.id(), template)
                                        .isPresent()
                                && GrowOnlyFields.isSmaller(claim.json(), template))
                        .map(claim -> new ObjectChange(
                                        ApiResource.CLAIMS,
                                        RetainedObjects.stub(claim)
                                                .edit(json -> json.withObject("/spec/resources/requests")
                                                        .set("storage", template.at(SIZE))),
                                        change.policy())
                                .withLive(Optional.of(claim))))
                .toList();
    }

    /** The server's admission knows whether the claim's storage class allows it. */
    private Optional<String> refusalToGrow(ObjectChange claim) {
        try {
            new WriteRequest(context.cluster().withoutRetryOn(ApiException::isWebhookDown), claim).dryRun();
            return Optional.empty();
        } catch (ApiException e) {
            return Optional.of(claim.id() + " cannot grow: " + e.messageWithoutSubject());
        }
    }
}
