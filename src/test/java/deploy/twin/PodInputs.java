package deploy.twin;

import deploy.util.Json;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the pods of an {@link App} cannot start without, worked out without the code under test. */
final class PodInputs {
    static final String POD_SPEC = "/spec/template/spec";

    private PodInputs() {}

    /** The ids of its ServiceAccount, and of the ConfigMaps and Secrets that it does not read as optional. */
    static Set<String> required(JsonNode podSpec) {
        Set<String> ids = new HashSet<>();
        if (podSpec.has("serviceAccountName")) {
            ids.add("serviceaccount/" + Json.text(podSpec, "/serviceAccountName"));
        }
        Map.of("configMapRef", "configmap/", "secretRef", "secret/")
                .forEach((field, kind) -> podSpec.findValues(field).stream()
                        .filter(reference -> !Json.flag(reference, "/optional"))
                        .forEach(reference -> ids.add(kind + Json.text(reference, "/name"))));
        return ids;
    }

    /** What the manifest's real pods require, and it does not declare. */
    static Set<String> missingFrom(Map<String, ObjectNode> manifest) {
        return manifest.values().stream()
                .filter(PodInputs::runsPods)
                .flatMap(workload -> required(workload.at(POD_SPEC)).stream())
                .filter(id -> !manifest.containsKey(id))
                .collect(Collectors.toSet());
    }

    static boolean runsPods(JsonNode object) {
        return App.Part.WORKLOAD.ids.contains(Trees.id(object))
                && object.at(POD_SPEC + "/nodeSelector").isMissingNode();
    }
}
