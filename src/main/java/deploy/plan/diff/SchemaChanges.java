package deploy.plan.diff;

import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a CRD's schema loses. Most of a schema's text is descriptions, and only a lost or narrowed field can break a resource. */
final class SchemaChanges {
    private static final String KEEPS_UNKNOWN = "x-kubernetes-preserve-unknown-fields";

    /** The keywords that are only prose, or that are compared on their own. Any other is a default or validates. */
    private static final List<String> NO_RULES = List.of(
            "description",
            "title",
            "example",
            "externalDocs",
            "type",
            "required",
            "properties",
            "items",
            "additionalProperties",
            KEEPS_UNKNOWN);

    private final List<String> lost = new ArrayList<>();
    private int gained;
    private int otherRules;

    SchemaChanges(JsonNode before, JsonNode after) {
        compare("", before, after);
    }

    List<String> lost() {
        return lost;
    }

    String summary() {
        return "it loses " + (lost.isEmpty() ? "no field" : "these fields") + ", and gains " + gained
                + (otherRules == 0 ? "" : "; the default or validation changes for " + otherRules)
                + "; --full-diff shows the schema";
    }

    private static JsonNode rules(JsonNode schema) {
        return schema.deepCopy() instanceof ObjectNode copy ? copy.remove(NO_RULES) : schema;
    }

    private void compare(String path, JsonNode before, JsonNode after) {
        String name = path.isEmpty() ? "" : path.substring(1);
        if (before.isMissingNode() || after.isMissingNode()) {
            gained += before.isMissingNode() && !after.isMissingNode() ? 1 : 0;
            if (!before.isMissingNode()) {
                lost.add(name);
            }
        } else if (!before.path("type").equals(after.path("type")) && after.has("type")) {
            lost.add(name + ": its type becomes " + Json.text(after, "/type"));
        } else if (!before.equals(after)) {
            otherRules += rules(before).equals(rules(after)) ? 0 : 1;
            if (Json.flag(before, "/" + KEEPS_UNKNOWN) && !Json.flag(after, "/" + KEEPS_UNKNOWN)) {
                lost.add((name.isEmpty() ? "" : name + ": ") + "every field that the schema does not name");
            }
            Lists.filter(
                            Json.texts(after, "/required", ""),
                            key -> !Json.texts(before, "/required", "").contains(key))
                    .forEach(key -> lost.add((path + "." + key).substring(1) + ": it becomes required"));
            Lists.filter(
                            Json.items(before, "/enum"),
                            value -> after.has("enum")
                                    && !Json.items(after, "/enum").contains(value))
                    .forEach(value -> lost.add(name + ": the value " + value));
            for (String key : new LinkedHashSet<>(Lists.concat(
                    before.path("properties").propertyNames(),
                    after.path("properties").propertyNames()))) {
                compare(
                        path + "." + key,
                        before.path("properties").path(key),
                        after.path("properties").path(key));
            }
            compare(path + "[]", before.path("items"), after.path("items"));
            compare(path + ".*", before.path("additionalProperties"), after.path("additionalProperties"));
        }
    }
}
