package deploy.plan.check;

import deploy.graph.Reference;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What pods take from other objects, key by key. */
final class PodInputs {
    private static final Map<String, String> VOLUME_SOURCES = Map.of("configMap", "ConfigMap", "secret", "Secret");

    private PodInputs() {}

    /** A volume that lists its items reads only those. */
    static List<Reference> of(Workload workload) {
        KubeObject object = workload.object();
        ObjectNode spec = ((ObjectNode) object.podSpec()).deepCopy();
        Stream.Builder<Reference> itemised = Stream.builder();
        VOLUME_SOURCES.forEach((field, kind) -> {
            for (JsonNode volume : spec.findParents(field)) {
                JsonNode source = volume.path(field);
                ObjectId target = new ObjectId(
                        "",
                        kind,
                        object.namespace(),
                        Json.text(source, source.has("secretName") ? "/secretName" : "/name"));
                for (JsonNode item : Json.items(source, "/items")) {
                    itemised.add(new Reference(target, Json.text(item, "/key"), Json.flag(source, "/optional")));
                    ((ObjectNode) volume).remove(field);
                }
            }
        });
        // A StatefulSet's claim takes the place of a volume of the same name.
        object.items("/spec/volumeClaimTemplates")
                .forEach(claim -> Json.items(spec, "/volumes").stream()
                        .filter(volume -> volume.path("name").equals(claim.at("/metadata/name")))
                        .forEach(volume -> ((ObjectNode) volume).removeAll()));
        ObjectNode pod =
                Json.object().put("apiVersion", "v1").put("kind", "Pod").set("spec", spec);
        pod.putObject("metadata").put("namespace", object.namespace());
        return Stream.concat(Reference.in(KubeObject.of(pod)).stream(), itemised.build())
                .filter(reference -> !reference.target().name().isEmpty())
                .distinct()
                .toList();
    }

    /** The keys and values of a ConfigMap or Secret. */
    static Map<String, String> data(JsonNode object) {
        Map<String, String> data = Json.strings(object, "/data");
        data.putAll(Json.strings(object, "/binaryData"));
        return data;
    }
}
