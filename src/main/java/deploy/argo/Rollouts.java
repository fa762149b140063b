package deploy.argo;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the manifest of an Argo Rollout says about the objects around it. */
public final class Rollouts {
    public static final String API_VERSION = "argoproj.io/v1alpha1";
    public static final String KIND = "Rollout";

    /** The label by which the controller points a Service at the pods of one version. */
    public static final String HASH_LABEL = "rollouts-pod-template-hash";

    /** On a Service, the name of the Rollout that has put the hash in its selector. */
    private static final String MANAGED_BY = "argo-rollouts.argoproj.io/managed-by-rollouts";

    private Rollouts() {}

    public static boolean is(ObjectId id) {
        return id.kind().equals(KIND) && id.group().equals("argoproj.io");
    }

    /** The workload whose pod template the Rollout uses through workloadRef. */
    public static Optional<ObjectId> workloadRef(KubeObject rollout) {
        JsonNode ref = rollout.at("/spec/workloadRef");
        String apiVersion = ref.path("apiVersion").asString("apps/v1");
        String kind = ref.path("kind").asString("Deployment");
        return is(rollout.id()) && ref.isObject()
                ? Optional.of(ObjectId.of(apiVersion, kind, rollout.namespace(), Json.text(ref, "/name")))
                : Optional.empty();
    }

    /** Whether the Rollout scales this workload down, and so decides its replica count. */
    public static boolean takesOver(KubeObject rollout, ObjectId workload) {
        return workloadRef(rollout).equals(Optional.of(workload)) && scalesDown(rollout);
    }

    /** Whether the object is a Rollout that scales down the workload which it refers to. */
    public static boolean scalesDown(KubeObject rollout) {
        return is(rollout.id()) && rollout.text("/spec/workloadRef/scaleDown").matches("onsuccess|progressively");
    }

    /** Edits a Rollout, or a patch for one, so that it leaves the replica count of its workload alone. */
    public static void stopScaleDown(ObjectNode rollout) {
        rollout.withObject("/spec/workloadRef").put("scaleDown", "never");
    }

    /** A Rollout without a stable version skips its steps. */
    public static boolean hasStableVersion(KubeObject rollout) {
        return rollout.hasText("/status/stableRS");
    }

    /** Whether the current version is the stable one. */
    public static boolean isPromoted(KubeObject rollout) {
        return rollout.text("/status/currentPodHash").equals(rollout.text("/status/stableRS"));
    }

    public static Optional<ObjectId> activeService(KubeObject rollout) {
        return service(rollout, "/spec/strategy/blueGreen/activeService");
    }

    /** The Service that stays on the stable pods until a new version is promoted. */
    public static Optional<ObjectId> stableService(KubeObject rollout) {
        return activeService(rollout).or(() -> service(rollout, "/spec/strategy/canary/stableService"));
    }

    private static Optional<ObjectId> service(KubeObject rollout, String field) {
        return Optional.of(new ObjectId("", "Service", rollout.namespace(), rollout.text(field)))
                .filter(service -> !service.name().isEmpty());
    }

    /** Whether the controller has put the hash of one version in the Service's selector. */
    public static boolean selectsOneVersion(KubeObject service) {
        return service.at("/spec/selector").has(HASH_LABEL);
    }

    /** Whether the object is a Service that this Rollout has narrowed to one version. */
    public static boolean manages(ObjectId rollout, KubeObject service) {
        return is(rollout)
                && service.is("Service")
                && service.namespace().equals(rollout.namespace())
                && service.annotation(MANAGED_BY).equals(rollout.name());
    }

    /**
     * The patch that the controller sends for a Service once its Rollout has gone. See
     * https://github.com/argoproj/argo-rollouts/blob/master/service/service.go
     */
    public static ObjectNode serviceCleanUpPatch() {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/annotations").putNull(MANAGED_BY);
        patch.withObject("/spec/selector").putNull(HASH_LABEL);
        return patch;
    }

    /** The patch that resumes a Rollout which its spec pauses; empty if it is not paused. */
    public static Optional<ObjectNode> resumePatch(KubeObject rollout) {
        return Optional.of(Json.object().set("spec", Json.object().put("paused", false)))
                .filter(patch -> rollout.flag("/spec/paused"));
    }

    /** The status patch of {@code kubectl argo rollouts promote --full}; empty if the current version is the stable one. */
    public static Optional<ObjectNode> promotionPatch(KubeObject rollout) {
        return Optional.of(Json.object().set("status", Json.object().put("promoteFull", true)))
                .filter(patch -> !isPromoted(rollout));
    }

    /** Whether the Rollout's strategy gives these labels to its stable, canary, active or preview pods. */
    public static boolean addsLabels(KubeObject rollout, Map<String, String> labels) {
        return is(rollout.id())
                && rollout.at("/spec/strategy").findValues("labels").stream()
                        .anyMatch(added -> Json.strings(added, "").entrySet().containsAll(labels.entrySet()));
    }
}
