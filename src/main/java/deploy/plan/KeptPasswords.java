package deploy.plan;

import deploy.apply.fields.Change;
import deploy.model.KubeObject;
import deploy.prune.Answer;
import deploy.prune.Passwords;
import deploy.prune.Removal;
import deploy.release.Leftovers;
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
        List<Answer.Kept> kept = new ArrayList<>();
        List<KubeObject> stubs = new ArrayList<>();
        List<Change> changes = new ArrayList<>();
        for (Change change : plan.changes()) {
            Map<String, String> keys = keysToKeep(change);
            changes.add(keys.isEmpty() ? change : withLiveKeys(change, keys.keySet()));
            // Only --force would remove a key that the chart never had, so keeping one is no news.
            keys.keySet().removeIf(key -> !change.lastApplied().declares("/data/" + key));
            keys.values()
                    .forEach(why ->
                            kept.add(new Answer.Kept(change.live().orElseThrow(), Answer.Kept.Reason.PASSWORD, why)));
            if (!keys.isEmpty()) {
                // The stub names the keys, so that a later run still knows them as the release's.
                stubs.add(Leftovers.stub(change.desired())
                        .edit(json -> keys.keySet()
                                .forEach(key -> json.withObjectProperty("data").put(key, ""))));
            }
        }
        return new Plan(
                changes,
                plan.removal(),
                kept,
                new Leftovers(plan.leftovers().objects(), passwords.ofUnusedClaims()).and(stubs),
                plan.faults());
    }

    /** Each with the reason. */
    private Map<String, String> keysToKeep(Change change) {
        Map<String, String> keys = new TreeMap<>();
        change.live().filter(live -> live.is("Secret")).stream()
                .flatMap(live -> live.at("/data").propertyNames().stream())
                .filter(key -> !change.desired().at("/data").hasNonNull(key))
                .forEach(key -> passwords.reasonToKeep(change.id(), key).ifPresent(why -> keys.put(key, why)));
        return keys;
    }

    private static Change withLiveKeys(Change change, Set<String> keys) {
        JsonNode live = change.live().orElseThrow().at("/data");
        return change.withDesired(
                change.resource(),
                change.desired()
                        .edit(json -> keys.forEach(
                                key -> json.withObjectProperty("data").set(key, live.path(key)))));
    }
}
