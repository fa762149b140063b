package deploy.saved;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation;
import deploy.plan.Operation.Write;
import deploy.plan.Plan;
import deploy.plan.diff.Comparison;
import deploy.plan.diff.Difference;
import deploy.plan.fields.Decision;
import deploy.plan.fields.FieldManager;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The existing objects that a plan changes or deletes, as its reviewer saw them. They come from the local merge and not from the
 * server's dry run, so a plan that was made with read-only rights compares alike.
 */
public record ReviewedObjects(Map<ObjectId, Seen> changed, Map<ObjectId, KubeObject> deleted) {
    record Seen(KubeObject live, KubeObject target) {}

    public static ReviewedObjects of(Plan plan) {
        Map<ObjectId, Seen> changed = new LinkedHashMap<>();
        writesToExisting(plan)
                .forEach(write -> changed.put(
                        write.change().id(),
                        new Seen(
                                bare(write.change().live().orElseThrow()),
                                bare(write.change().after()))));
        Map<ObjectId, KubeObject> deleted = new LinkedHashMap<>();
        plan.all(Operation.Delete.class).forEach(delete -> deleted.put(delete.id(), bare(delete.live())));
        return new ReviewedObjects(changed, deleted);
    }

    private static List<Write> writesToExisting(Plan plan) {
        return Lists.filter(
                Lists.concat(plan.prerequisites(), plan.all(Write.class)),
                write -> write.change().live().isPresent()
                        && !write.change().isTerminating()
                        && write.change().decision().verb() != Decision.Verb.NONE);
    }

    private static KubeObject bare(KubeObject object) {
        ObjectNode content = object.content();
        content.withObjectProperty("metadata").put("uid", object.uid());
        return KubeObject.of(content);
    }

    /** For each object, what this later plan would overwrite or delete that the reviewed one did not show. */
    public Map<ObjectId, String> unseenIn(Plan later) {
        Map<ObjectId, String> unseen = new LinkedHashMap<>();
        for (Write write : writesToExisting(later)) {
            List<String> paths = unseenFields(write);
            if (!paths.isEmpty()) {
                unseen.put(
                        write.change().id(),
                        "it would overwrite " + Words.some(paths) + ", which the plan did not show as it is now");
            }
        }
        for (Operation.Delete delete : later.all(Operation.Delete.class)) {
            KubeObject seen = deleted.get(delete.id());
            if (seen == null || !seen.uid().equals(delete.live().uid())) {
                unseen.put(
                        delete.id(),
                        seen == null
                                ? "it would be deleted, which the plan did not show"
                                : "it would be deleted, and has been created anew since the plan");
            } else if (!editedSince(seen, delete.live(), false).isEmpty()) {
                unseen.put(
                        delete.id(),
                        "it would be deleted, and has changed since the plan in "
                                + Words.some(editedSince(seen, delete.live(), false)));
            }
        }
        return unseen;
    }

    /** Each field must go from and to the values that were shown. An object that is replaced whole loses its other fields too. */
    private List<String> unseenFields(Write write) {
        ObjectChange change = write.change();
        KubeObject live = change.live().orElseThrow();
        Seen seen = changed.get(change.id());
        Predicate<Difference> wasShown = each -> seen != null
                && Json.same(each.in(seen.live().json()), each.before())
                && Json.same(each.in(seen.target().json()), each.after());
        List<Difference> unseen = Lists.filter(Comparison.BY_KEY.of(live, change.after()), wasShown.negate());
        boolean whole = write instanceof Operation.Replace || change.decision().verb() == Decision.Verb.REPLACE;
        boolean resetsReplicas =
                !Json.same(live.at("/spec/replicas"), change.decision().target().at("/spec/replicas"));
        return Lists.concat(
                        Lists.map(unseen, Difference::path),
                        whole && seen != null ? editedSince(seen.live(), live, resetsReplicas) : List.of())
                .stream()
                .distinct()
                .toList();
    }

    /**
     * The labels and annotations of controllers and of a restart change by themselves and hold no data.
     *
     * @param withReplicas whether a new replica count matters, which it does not for an object that is deleted
     */
    private static List<String> editedSince(KubeObject seen, KubeObject live, boolean withReplicas) {
        Predicate<Difference> isRoutine = each -> (!withReplicas && each.path().equals("spec.replicas"))
                || each.path().contains("annotations.kubectl.kubernetes.io/")
                || (each.steps().contains(new Difference.Key("metadata"))
                        && !each.path().matches("(?s)(data|binaryData)\\..*")
                        && Lists.none(each.managersIn(live), FieldManager::isPerson));
        return Lists.map(Lists.filter(Comparison.BY_KEY.of(seen, live), isRoutine.negate()), Difference::path);
    }

    JsonNode json() {
        ObjectNode json = Json.object();
        ArrayNode list = json.putArray("changed");
        changed.values()
                .forEach(seen -> list.addObject()
                        .set("live", seen.live().json())
                        .set("target", seen.target().json()));
        json.putArray("deleted").addAll(Lists.map(deleted.values(), KubeObject::json));
        return json;
    }

    static ReviewedObjects of(JsonNode json) {
        Map<ObjectId, Seen> changed = new LinkedHashMap<>();
        for (JsonNode each : Json.items(json, "/changed")) {
            Seen seen = new Seen(KubeObject.of(each.path("live")), KubeObject.of(each.path("target")));
            changed.put(seen.live().id(), seen);
        }
        Map<ObjectId, KubeObject> deleted = new LinkedHashMap<>();
        Lists.map(Json.items(json, "/deleted"), KubeObject::of).forEach(live -> deleted.put(live.id(), live));
        return new ReviewedObjects(changed, deleted);
    }
}
