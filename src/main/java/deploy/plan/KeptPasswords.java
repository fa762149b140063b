package deploy.plan;

import deploy.model.KubeObject;
import deploy.plan.Operation.Retain;
import deploy.plan.delete.DeletionDecision.Retained;
import deploy.plan.delete.PvcPasswords;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.fields.ObjectChange;
import deploy.release.RetainedObjects;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Keeps, in a Secret that stays, each dropped key that pods still require or that may open retained data. */
record KeptPasswords(PvcPasswords passwords) {
    Changes addTo(Changes found) {
        if (found.objects().purpose() == ReleaseObjects.Purpose.UNINSTALL) {
            return found;
        }
        List<Retain> retains = new ArrayList<>(found.retains());
        List<KubeObject> stubs = new ArrayList<>();
        List<ObjectChange> changes = new ArrayList<>();
        for (ObjectChange change : found.changes()) {
            Map<String, String> keys = keysToKeep(change);
            changes.add(keys.isEmpty() ? change : withLiveKeys(change, keys.keySet()));
            // Only --force would remove a key that the chart never had, so keeping such a key is not reported.
            keys.keySet().removeIf(key -> !change.lastApplied().declares("/data/" + key));
            keys.values()
                    .forEach(why -> retains.add(
                            new Retain(new Retained(change.live().orElseThrow(), Retained.Reason.PASSWORD, why))));
            if (!keys.isEmpty()) {
                // The stub names the keys, so that a later run still knows them as the release's.
                stubs.add(RetainedObjects.stub(change.desired())
                        .edit(json -> keys.keySet()
                                .forEach(key -> json.withObjectProperty("data").put(key, ""))));
            }
        }
        return new Changes(
                changes,
                found.leaving(),
                retains,
                found.objects(),
                new RetainedObjects(found.remembered().objects(), passwords.ofUnmountedPvcs()).and(stubs),
                found.faults());
    }

    /** Each key comes with the reason to keep it. */
    private Map<String, String> keysToKeep(ObjectChange change) {
        Map<String, String> keys = new TreeMap<>();
        change.live().filter(live -> live.is("Secret")).stream()
                .flatMap(live -> live.at("/data").propertyNames().stream())
                .filter(key -> !change.desired().at("/data").hasNonNull(key))
                .forEach(key -> passwords.reasonToKeep(change.desired(), key).ifPresent(why -> keys.put(key, why)));
        return keys;
    }

    private static ObjectChange withLiveKeys(ObjectChange change, Set<String> keys) {
        JsonNode live = change.live().orElseThrow().at("/data");
        return change.editing(
                json -> keys.forEach(key -> json.withObjectProperty("data").set(key, live.path(key))));
    }
}
