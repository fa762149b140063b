package deploy.graph;

import deploy.util.Json;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Evaluates a metav1.LabelSelector. */
public final class LabelSelectors {
    private LabelSelectors() {}

    /** An empty selector matches everything. */
    public static boolean matches(JsonNode selector, Map<String, String> labels) {
        return labels.entrySet()
                        .containsAll(Json.strings(selector, "/matchLabels").entrySet())
                && Json.items(selector, "/matchExpressions").stream().allMatch(each -> holds(each, labels));
    }

    private static boolean holds(JsonNode requirement, Map<String, String> labels) {
        String value = labels.get(Json.text(requirement, "/key"));
        boolean listed = value != null && Json.texts(requirement, "/values", "").contains(value);
        return switch (Json.text(requirement, "/operator")) {
            case "In" -> listed;
            case "NotIn" -> !listed;
            case "Exists" -> value != null;
            default -> value == null;
        };
    }
}
