package deploy.readiness.workload;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Compares pod templates that controllers or webhooks may have edited. */
public final class PodTemplates {
    private static final List<String> QUANTITIES = List.of("resources", "sizeLimit", "divisor", "overhead");

    private PodTemplates() {}

    /** Additions, such as a restart's annotation or an injected variable, leave the applied template in force. */
    public static boolean isReplaced(KubeObject applied, KubeObject live) {
        JsonNode spec = applied.at("/spec/template/spec");
        return live.generation() > applied.generation()
                && !Json.contains(live.at("/spec/template/spec"), live.id().isCustom() ? comparable(spec) : spec);
    }

    /** A custom resource keeps "0.5" as it was written, until its controller rewrites it as "500m". */
    static JsonNode comparable(JsonNode template) {
        JsonNode copy = template.deepCopy();
        for (String field : QUANTITIES) {
            copy.findParents(field).forEach(parent -> ((ObjectNode) parent).remove(field));
        }
        return copy;
    }
}
