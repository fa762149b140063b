package deploy.plan;

import deploy.model.KubeObject;
import deploy.plan.delete.DeletionDecision;
import deploy.plan.delete.Passwords;
import deploy.plan.delete.Removal;
import deploy.plan.fields.ObjectChange;
import deploy.release.RetainedObjects;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Keeps, in a Secret that stays, each dropped key that pods still read or that may open data which is kept. */
record KeptPasswords(Passwords passwords) {
    Plan addTo(Plan plan) {
        if (plan.removal().purpose() == Removal.Purpose.UNINSTALL) {
            return plan;
        }
        List<DeletionDecision.Kept> kept = new ArrayList<>();
        List<KubeObject> stubs = new ArrayList<>();
        List<ObjectChange> changes = new ArrayList<>();
        for (ObjectChange change : plan.changes()) {
            Map<String, String> keys = keysToKeep(change);
            changes.add(keys.isEmpty() ? change : withLiveKeys(change, keys.keySet()));
            // Only --force would remove a key that the chart never had, so keeping one is no news.
            keys.keySet().removeIf(key -> !change.lastApplied().declares("/data/" + key));
            keys.values()
                    .forEach(why -> kept.add(new DeletionDecision.Kept(
                            change.live().orElseThrow(), DeletionDecision.Kept.Reason.PASSWORD, why)));
            if (!keys.isEmpty()) {
                // The stub names the keys, so that a later run still knows them as the release's.
                stubs.add(RetainedObjects.stub(change.desired())
                        .edit(json -> keys.keySet()
                                .forEach(key -> json.withObjectProperty("data").put(key, ""))));
            }
        }
        return new Plan(
                changes,
                plan.removal(),
                kept,
                new RetainedObjects(plan.leftovers().objects(), passwords.ofUnusedClaims()).and(stubs),
                plan.faults());
    }

    /** Each with the reason. */
    private Map<String, String> keysToKeep(ObjectChange change) {
        Map<String, String> keys = new TreeMap<>();
        change.live().filter(live -> live.is("Secret")).stream()
                .flatMap(live -> live.at("/data").propertyNames().stream())
                .filter(key -> !change.desired().at("/data").hasNonNull(key))
                .forEach(key -> passwords.reasonToKeep(change.id(), key).ifPresent(why -> keys.put(key, why)));
        return keys;
    }

    private static ObjectChange withLiveKeys(ObjectChange change, Set<String> keys) {
        JsonNode live = change.live().orElseThrow().at("/data");
        return change.withDesired(
                change.resource(),
                change.desired()
                        .edit(json -> keys.forEach(
                                key -> json.withObjectProperty("data").set(key, live.path(key)))));
    }
}
