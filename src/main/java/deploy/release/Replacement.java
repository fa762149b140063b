package deploy.release;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The deletion of an object and the creation of its successor. It is stored in the pending record before the first write,
 * so that the next command can finish it after a kill.
 *
 * @param uid the UID of the object that is deleted
 * @param fallback the old object, for when its pods have been orphaned and the successor is refused after all
 */
public record Replacement(ApiResource resource, String uid, KubeObject successor, Optional<KubeObject> fallback) {
    /** The key in the record's data, which is as secret as the release itself. */
    static final String DATA_KEY = "deploy-operation";

    static String encode(List<Replacement> replacements) {
        ObjectNode json = Json.object().put("version", 1);
        ArrayNode list = json.putArray("replacements");
        for (Replacement each : replacements) {
            ObjectNode entry = list.addObject()
                    .put("plural", each.resource.plural())
                    .put("uid", each.uid)
                    .set("successor", each.successor.json());
            each.fallback.ifPresent(old -> entry.set("fallback", old.json()));
        }
        return ReleaseCodec.encode(json);
    }

    static List<Replacement> decode(String encoded) {
        List<JsonNode> entries = Json.items(ReleaseCodec.decodeIfReadable(encoded), "/replacements");
        return Lists.map(Lists.filter(entries, entry -> entry.path("successor").isObject()), Replacement::decode);
    }

    private static Replacement decode(JsonNode entry) {
        KubeObject successor = KubeObject.of(entry.path("successor"));
        boolean namespaced = !successor.namespace().isEmpty();
        ApiResource resource = new ApiResource(
                successor.apiVersion(), successor.kind(), Json.text(entry, "/plural"), namespaced, false);
        Optional<KubeObject> fallback =
                entry.optional("fallback").filter(JsonNode::isObject).map(KubeObject::of);
        return new Replacement(resource, Json.text(entry, "/uid"), successor, fallback);
    }
}
