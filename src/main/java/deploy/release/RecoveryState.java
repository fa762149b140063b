package deploy.release;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.DeployException;
import deploy.util.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a later run needs to know and Helm's record has no place for. It lives in one annotation, which Helm ignores or
 * drops, so each part errs on the safe side when it is missing.
 *
 * @param undoable the run promised to remove what it creates if it fails
 * @param found objects new to the release that were already in the cluster
 * @param leftovers objects that the manifest does not name and a later run should still prune
 * @param ordering the order that the policy file gave, for rollbacks
 */
public record RecoveryState(
        boolean undoable, Set<ObjectId> found, List<KubeObject> leftovers, Optional<JsonNode> ordering) {
    public static final RecoveryState NONE = new RecoveryState(false, Set.of(), List.of(), Optional.empty());

    /** After a success, nothing is left to undo. */
    public RecoveryState settled(List<KubeObject> stillToPrune) {
        return new RecoveryState(false, Set.of(), stillToPrune, ordering);
    }

    public String encode() {
        ObjectNode json = Json.object().put("version", 1).put("undoable", undoable);
        ArrayNode ids = json.putArray("found");
        found.forEach(id -> ids.addArray()
                .add(id.group())
                .add(id.kind())
                .add(id.namespace())
                .add(id.name()));
        ArrayNode stubs = json.putArray("leftovers");
        leftovers.forEach(object -> stubs.addObject()
                .put("apiVersion", object.apiVersion())
                .put("kind", object.kind())
                .putObject("metadata")
                .put("namespace", object.namespace())
                .put("name", object.name()));
        ordering.ifPresent(policy -> json.set("ordering", policy));
        return equals(NONE) ? "" : ReleaseCodec.encode(json);
    }

    static RecoveryState decode(String encoded) {
        try {
            JsonNode json = encoded.isEmpty() ? Json.object() : ReleaseCodec.decode(encoded);
            return new RecoveryState(
                    Json.flag(json, "/undoable"),
                    Json.items(json, "/found").stream()
                            .map(id -> new ObjectId(
                                    Json.text(id, "/0"), Json.text(id, "/1"), Json.text(id, "/2"), Json.text(id, "/3")))
                            .collect(Collectors.toSet()),
                    Json.items(json, "/leftovers").stream()
                            .filter(JsonNode::isObject)
                            .map(KubeObject::of)
                            .toList(),
                    json.optional("ordering"));
        } catch (DeployException damaged) {
            return NONE;
        }
    }
}
