package deploy.readiness.workload;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Compares pod templates that controllers or webhooks may have edited. */
public final class PodTemplates {
    private static final List<String> QUANTITIES = List.of("resources", "sizeLimit", "divisor", "overhead");

    private PodTemplates() {}

    /** A custom resource keeps "0.5" as it was written, until its controller rewrites it as "500m". */
    public static JsonNode comparable(JsonNode template) {
        JsonNode copy = template.deepCopy();
        for (String field : QUANTITIES) {
            copy.findParents(field).forEach(parent -> ((ObjectNode) parent).remove(field));
        }
        return copy;
    }
}
