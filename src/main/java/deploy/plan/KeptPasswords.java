package deploy.plan;

import deploy.model.KubeObject;
import deploy.plan.Operation.Retain;
import deploy.plan.delete.DeletionDecision.Retained;
import deploy.plan.delete.PruneCandidate;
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
            Map<String, String> keys = keysToKeep(change, found.leaving());
            changes.add(keys.isEmpty() ? change : withLiveKeys(change, keys.keySet()));
            // Only --force would remove a key that the chart never had, so keeping such a key is not reported.
            keys.keySet().removeIf(key -> !change.lastApplied().declares("/data/" + key));
            for (String why : keys.values()) {
                retains.add(new Retain(new Retained(change.live().orElseThrow(), Retained.Reason.PASSWORD, why)));
            }
            if (!keys.isEmpty()) {
                stubs.add(stubWithKeys(change.desired(), keys.keySet()));
            }
        }
        RetainedObjects remembered = new RetainedObjects(found.remembered().objects(), passwords.ofUnmountedPvcs());
        return new Changes(changes, found.leaving(), retains, found.objects(), remembered.and(stubs), found.faults());
    }

    /** The stub names the keys, so that a later run still knows them as the release's. */
    private static KubeObject stubWithKeys(KubeObject secret, Set<String> keys) {
        return RetainedObjects.stub(secret)
                .edit(json ->
                        keys.forEach(key -> json.withObjectProperty("data").put(key, "")));
    }

    /** Each key comes with the reason to keep it. */
    private Map<String, String> keysToKeep(ObjectChange change, List<PruneCandidate> leaving) {
        Map<String, String> keys = new TreeMap<>();
        KubeObject desired = change.desired();
        if (desired.is("Secret") && change.live().isPresent()) {
            for (String key : change.live().get().at("/data").propertyNames()) {
                if (!desired.at("/data").hasNonNull(key)) {
                    passwords.reasonToKeep(desired, key, leaving).ifPresent(why -> keys.put(key, why));
                }
            }
        }
        return keys;
    }

    private static ObjectChange withLiveKeys(ObjectChange change, Set<String> keys) {
        JsonNode live = change.live().orElseThrow().at("/data");
        return change.editing(
                json -> keys.forEach(key -> json.withObjectProperty("data").set(key, live.path(key))));
    }
}
