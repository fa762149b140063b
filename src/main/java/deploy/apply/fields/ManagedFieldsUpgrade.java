package deploy.apply.fields;

import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An apply removes exactly the fields that our last apply owned and this one leaves out. Where that would be too few or
 * too many, the record of ownership is corrected first. The object's content does not change.
 *
 * @param fields what our manager must own before the apply
 */
public record ManagedFieldsUpgrade(KubeObject live, ObjectNode fields) {
    /** Empty if the record is right as it is. */
    public static Optional<ManagedFieldsUpgrade> before(Change change) {
        Optional<ManagedFieldsUpgrade> handover = change.live().map(live -> of(change, live));
        handover.ifPresent(found -> found.emptiedBy(change).forEach(ObjectNode::removeAll));
        return handover.filter(ManagedFieldsUpgrade::isNeeded);
    }

    /**
     * An apply that removes the last field of a map removes the map as well, even if it is declared as {}. So a patch has
     * to remove such fields first, and the handover disowns any that come back as defaults.
     */
    static boolean needsPatchFirst(Change change) {
        return change.live()
                .filter(live -> !of(change, live).emptiedBy(change).isEmpty())
                .isPresent();
    }

    static ManagedFieldsUpgrade of(Change change, KubeObject live) {
        // Helm 3's fields have the same manager but another operation, which makes another owner.
        ObjectNode fields = ManagedFields.union(live, ManagedFields::isHelms);
        claimKeysOfStringData(live, fields);
        claimRollingUpdate(change.desired(), live, fields);
        claimServiceAccountAlias(change.desired(), live, fields);
        if (change.autoscaled() && fields.path("f:spec") instanceof ObjectNode spec) {
            spec.remove("f:replicas");
        }
        return new ManagedFieldsUpgrade(live, fields);
    }

    private List<ObjectNode> emptiedBy(Change change) {
        return ManagedFields.emptiedBy(change.desired().json(), fields);
    }

    private boolean isNeeded() {
        boolean byHelm3 =
                ManagedFields.entries(live).stream().anyMatch(entry -> ManagedFields.isHelms(entry) && !isApply(entry));
        return byHelm3 || !fields.equals(ManagedFields.union(live, ManagedFields::isHelms));
    }

    public static boolean ownsReplicas(KubeObject live) {
        return ManagedFields.union(live, ManagedFields::isHelms).path("f:spec").has("f:replicas");
    }

    /** Fails with a conflict if the object has changed since it was read. */
    ArrayNode patch() {
        ArrayNode operations = Json.array();
        operations
                .addObject()
                .put("op", "replace")
                .put("path", "/metadata/resourceVersion")
                .put("value", live.resourceVersion());
        ArrayNode entries = operations
                .addObject()
                .put("op", "add")
                .put("path", "/metadata/managedFields")
                .putArray("value");
        ManagedFields.entries(live).stream()
                .filter(entry -> !ManagedFields.isHelms(entry))
                .forEach(entries::add);
        entries.addObject()
                .put("manager", KubeClient.MANAGER)
                .put("operation", "Apply")
                .put("apiVersion", live.apiVersion())
                .put("fieldsType", "FieldsV1")
                .set("fieldsV1", fields);
        return operations;
    }

    private static boolean isApply(JsonNode entry) {
        return Json.text(entry, "/operation").equals("Apply");
    }

    /** Helm 4 owns a Secret's keys under stringData, a field that is never stored. */
    private static void claimKeysOfStringData(KubeObject live, ObjectNode fields) {
        if (live.is("Secret") && fields.has("f:stringData")) {
            ManagedFields.add(fields.withObjectProperty("f:data"), fields.remove("f:stringData"));
        }
    }

    /** The server defaults rollingUpdate for nobody, and then forbids it beside another strategy. */
    private static void claimRollingUpdate(KubeObject desired, KubeObject live, ObjectNode fields) {
        for (String strategy : List.of("strategy", "updateStrategy")) {
            String type = desired.text("/spec/" + strategy + "/type");
            JsonNode rollingUpdate = live.at("/spec/" + strategy + "/rollingUpdate");
            boolean leavesIt = !type.isEmpty()
                    && !type.equals("RollingUpdate")
                    && !type.equals(live.text("/spec/" + strategy + "/type"));
            if (leavesIt && rollingUpdate.isObject() && !live.id().isCustom()) {
                ManagedFields.add(
                        fields.withObject("/f:spec/f:" + strategy + "/f:rollingUpdate"),
                        ManagedFields.covering(rollingUpdate));
            }
        }
    }

    /** The server copies serviceAccountName to its old name, from which it would restore a dropped one. */
    private static void claimServiceAccountAlias(KubeObject desired, KubeObject live, ObjectNode fields) {
        String podSpec =
                live.is("CronJob") ? "/f:spec/f:jobTemplate/f:spec/f:template/f:spec" : "/f:spec/f:template/f:spec";
        boolean dropped = Json.text(desired.podSpec(), "/serviceAccountName").isEmpty()
                && Json.text(desired.podSpec(), "/serviceAccount").isEmpty()
                && live.podSpec().has("serviceAccount");
        if (dropped
                && fields.at(podSpec) instanceof ObjectNode owned
                && (owned.has("f:serviceAccountName") || owned.has("f:serviceAccount"))) {
            owned.putObject("f:serviceAccount");
            owned.putObject("f:serviceAccountName");
        }
    }
}
