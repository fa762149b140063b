package deploy.readiness.workload;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Compares pod templates that controllers or webhooks may have edited. */
public final class PodTemplates {
    private static final List<String> QUANTITIES = List.of("resources", "sizeLimit", "divisor", "overhead");

    private PodTemplates() {}

    /** The template without resource quantities: a custom resource keeps "0.5" until its controller writes "500m". */
    public static JsonNode comparable(JsonNode template) {
        JsonNode copy = template.deepCopy();
        for (String field : QUANTITIES) {
            copy.findParents(field).forEach(parent -> ((ObjectNode) parent).remove(field));
        }
        return copy;
    }
}
