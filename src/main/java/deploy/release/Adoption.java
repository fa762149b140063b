package deploy.release;

import deploy.model.ObjectId;
import deploy.util.Json;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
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
        List<Adoption> adoptions = new ArrayList<>();
        for (JsonNode each : Json.items(ReleaseCodec.decodeIfReadable(encoded), "/objects")) {
            if (each.path("undo") instanceof ObjectNode undo) {
                adoptions.add(new Adoption(RecoveryState.decodeId(each.path("id")), Json.text(each, "/uid"), undo));
            }
        }
        return adoptions;
    }

    /** Leaves out the patch, which may hold secrets. */
    @Override
    public String toString() {
        return id.toString();
    }
}
