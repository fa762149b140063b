package deploy.readiness;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Compares pod templates that have passed through other hands. */
final class Templates {
    private static final List<String> QUANTITIES = List.of("resources", "sizeLimit", "divisor", "overhead");

    private Templates() {}

    /** Additions, such as a restart's annotation or an injected variable, leave the applied template in force. */
    static boolean isReplaced(KubeObject applied, KubeObject live) {
        JsonNode spec = applied.at("/spec/template/spec");
        return live.generation() > applied.generation()
                && !Json.contains(live.at("/spec/template/spec"), live.id().isCustom() ? comparable(spec) : spec);
    }

    /** A custom resource keeps "0.5" as it was written, until its controller respells it as "500m". */
    static JsonNode comparable(JsonNode template) {
        JsonNode copy = template.deepCopy();
        for (String field : QUANTITIES) {
            copy.findParents(field).forEach(parent -> ((ObjectNode) parent).remove(field));
        }
        return copy;
    }
}
