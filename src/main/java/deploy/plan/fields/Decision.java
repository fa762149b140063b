package deploy.plan.fields;

import deploy.argo.Rollouts;
import deploy.model.FieldPath;
import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What is to be written for one change.
 *
 * @param target the object as it is to be
 * @param notes where it keeps more than the chart asks for
 */
public record Decision(Verb verb, KubeObject target, List<String> notes) {
    public enum Verb {
        NONE,
        CREATE,
        PATCH,
        REPLACE
    }

    /** The server assigns parts of their spec and then refuses to change them, so --force patches them instead. */
    private static final List<String> NEVER_REPLACED =
            List.of("PersistentVolumeClaim", "PersistentVolume", "Job", "Pod");

    /** @param force Helm's --force: the chart's object replaces the live one, with all that others added to it */
    static Decision of(ObjectChange change, boolean force) {
        if (change.live().isEmpty()) {
            return new Decision(Verb.CREATE, change.desired(), List.of());
        }
        KubeObject live = change.live().get();
        List<String> notes = new ArrayList<>();
        KubeObject desired = new KubeObject(
                (ObjectNode) withKeptFields(change.desired().json(), change, notes),
                change.desired().source());
        if (force && NEVER_REPLACED.stream().noneMatch(live::is)) {
            return new Decision(Verb.REPLACE, desired, notes);
        }
        List<JsonNode> applied = change.lastApplied().declarations().stream()
                .map(declared -> withKeptFields(declared, change, new ArrayList<>()))
                .toList();
        KubeObject merged = withoutExemptions(ThreeWayMerge.of(applied, desired, live));
        return new Decision(merged.json().equals(live.json()) ? Verb.NONE : Verb.PATCH, merged, notes);
    }

    /** Earlier versions of deploy added this match condition to the release's webhooks, and a killed run left it there. */
    private static KubeObject withoutExemptions(KubeObject object) {
        return !object.id().isAdmissionConfig()
                ? object
                : object.edit(json -> json.findValues("matchConditions").forEach(conditions -> {
                    if (conditions instanceof ArrayNode list) {
                        list.removeIf(condition -> Json.text(condition, "/name").equals("deploy/exempt"));
                    }
                }));
    }

    /** A declaration with the live value in each field that is not the chart's to change. */
    private static JsonNode withKeptFields(JsonNode declared, ObjectChange change, List<String> notes) {
        KubeObject live = change.live().orElseThrow();
        List<FieldPath> kept = keptFields(change);
        if (!declared.isObject() || (kept.isEmpty() && !GrowOnlyFields.areIn(live.id()))) {
            return declared;
        }
        JsonNode copy = declared.deepCopy();
        kept.forEach(path -> path.copy(live.json(), copy));
        if (GrowOnlyFields.areIn(live.id())) {
            notes.addAll(GrowOnlyFields.raise(copy, live));
        }
        return copy;
    }

    private static List<FieldPath> keptFields(ObjectChange change) {
        List<FieldPath> kept = new ArrayList<>(change.policy().ignoreFields());
        if (change.scaledByOthers()) {
            kept.add(FieldPath.parse("spec.replicas"));
        }
        if (change.id().is("PersistentVolumeClaim")
                && change.desired().text("/spec/volumeName").isEmpty()) {
            kept.add(FieldPath.parse("spec.volumeName"));
        }
        if (change.id().is("PersistentVolumeClaim")
                && !change.desired().at("/spec").hasNonNull("storageClassName")) {
            kept.add(FieldPath.parse("spec.storageClassName"));
        }
        if (change.id().is("Service")
                && !change.desired().at("/spec/selector").isEmpty()
                && !change.lastApplied().declares("/spec/selector/" + Rollouts.HASH_LABEL)
                && !change.desired().at("/spec/selector").has(Rollouts.HASH_LABEL)) {
            kept.add(new FieldPath(List.of("spec", "selector", Rollouts.HASH_LABEL)));
        }
        return kept;
    }
}
