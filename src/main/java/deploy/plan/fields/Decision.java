package deploy.plan.fields;

import deploy.argo.Rollouts;
import deploy.model.FieldPath;
import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Lists;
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

    enum Strategy {
        MERGE,
        /** A merge in which a custom resource, too, gets every declared field back. */
        RESTORE,
        /** Helm's --force: the chart's object replaces the live one, with all that others added to it. */
        FORCE
    }

    static Decision of(ObjectChange change, Strategy strategy) {
        if (change.live().isEmpty()) {
            return new Decision(Verb.CREATE, change.desired(), List.of());
        }
        KubeObject live = change.live().get();
        List<String> notes = new ArrayList<>();
        ObjectNode json = (ObjectNode) withKeptFields(change.desired().json(), change, notes);
        KubeObject desired = new KubeObject(json, change.desired().source());
        // The server assigns parts of these kinds' specs and then refuses to change them, so --force patches them.
        if (strategy == Strategy.FORCE && !live.isAny("PersistentVolumeClaim", "PersistentVolume", "Job", "Pod")) {
            return new Decision(Verb.REPLACE, desired, notes);
        }
        List<JsonNode> applied = Lists.map(
                change.lastApplied().declarations(), declared -> withKeptFields(declared, change, new ArrayList<>()));
        KubeObject merged = withoutExemptions(ThreeWayMerge.of(applied, desired, live, strategy == Strategy.RESTORE));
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
        KubeObject desired = change.desired();
        JsonNode spec = desired.at("/spec");
        if (desired.is("PersistentVolumeClaim")
                && Json.text(spec, "/volumeName").isEmpty()) {
            kept.add(FieldPath.parse("spec.volumeName"));
        }
        if (desired.is("PersistentVolumeClaim") && !spec.hasNonNull("storageClassName")) {
            kept.add(FieldPath.parse("spec.storageClassName"));
        }
        if (desired.is("Service")
                && !spec.path("selector").isEmpty()
                && !spec.path("selector").has(Rollouts.HASH_LABEL)
                && !change.lastApplied().declares("/spec/selector/" + Rollouts.HASH_LABEL)) {
            kept.add(new FieldPath(List.of("spec", "selector", Rollouts.HASH_LABEL)));
        }
        return kept;
    }
}
