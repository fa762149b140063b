package deploy.release;

import deploy.model.ObjectId;
import deploy.util.DeployException;
import deploy.util.Json;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How to give an object that a revision took over its earlier content back.
 *
 * @param undo a JSON merge patch, which may hold secrets
 */
public record Adoption(ObjectId id, String uid, ObjectNode undo) {
    /** Beside Helm's own key in the record's data, which is as secret as the release. */
    public static final String DATA_KEY = "deploy-adopted";

    static String encode(List<Adoption> adoptions) {
        ObjectNode json = Json.object().put("version", 1);
        ArrayNode list = json.putArray("objects");
        adoptions.forEach(each -> list.addObject()
                .put("uid", each.uid())
                .set("id", RecoveryState.encode(each.id()))
                .set("undo", each.undo()));
        return ReleaseCodec.encode(json);
    }

    static List<Adoption> decode(String encoded) {
        try {
            return Json.items(encoded.isEmpty() ? Json.object() : ReleaseCodec.decode(encoded), "/objects").stream()
                    .filter(each -> each.path("undo").isObject())
                    .map(each ->
                            new Adoption(RecoveryState.decodeId(each.path("id")), Json.text(each, "/uid"), (ObjectNode)
                                    each.path("undo")))
                    .toList();
        } catch (DeployException damaged) {
            return List.of();
        }
    }

    /** Never the patch. */
    @Override
    public String toString() {
        return id.toString();
    }
}
