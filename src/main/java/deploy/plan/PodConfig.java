package deploy.plan;

import deploy.graph.Reference;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A ConfigMap or Secret, as pods see it change.
 *
 * @param earlier each content that pods may have loaded
 */
record PodConfig(KubeObject next, List<JsonNode> earlier) {
    /** A run that failed may have written the content and not got as far as the restart. */
    static PodConfig of(ObjectChange each) {
        List<JsonNode> declared = each.lastApplied().declarations();
        List<JsonNode> earlier = new ArrayList<>();
        earlier.add(each.live().map(KubeObject::json).orElseGet(Json::object));
        if (declared.size() > 1 && each.policy().ignoreFields().isEmpty()) {
            declared.stream()
                    .filter(JsonNode::isObject)
                    .filter(old -> !Reference.data(old)
                            .equals(Reference.data(each.desired().json())))
                    .forEach(earlier::add);
        }
        return new PodConfig(each.after(), earlier);
    }

    ObjectId id() {
        return next.id();
    }

    /** @param key empty for any */
    boolean changes(String key) {
        Map<String, String> data = Reference.data(next.json());
        return earlier.stream()
                .map(Reference::data)
                .anyMatch(old -> key.isEmpty() ? !old.equals(data) : !Objects.equals(old.get(key), data.get(key)));
    }

    /** By Stakater's Reloader or by Wave. */
    boolean areReloadedFor(KubeObject workload) {
        Map<String, String> notes = Json.strings(workload.json(), "/spec/template/metadata/annotations");
        notes.putAll(workload.annotations());
        String ofKind = next.kind().toLowerCase(Locale.ROOT) + ".reloader.stakater.com/";
        return !next.annotation("reloader.stakater.com/ignore").equals("true")
                && (Stream.of("reloader.stakater.com/auto", ofKind + "auto", "wave.pusher.com/update-on-config-change")
                                .anyMatch(key -> "true".equals(notes.get(key)))
                        || ("true".equals(notes.get("reloader.stakater.com/search"))
                                && next.annotation("reloader.stakater.com/match")
                                        .equals("true"))
                        || List.of(notes.getOrDefault(ofKind + "reload", "")
                                        .strip()
                                        .split("\\s*,\\s*"))
                                .contains(next.name()));
    }
}
