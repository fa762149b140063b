package deploy.plan.diff;

import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** What a CRD's schema loses. Most of a schema's text is descriptions, and only a lost or narrowed field can break a resource. */
final class SchemaChanges {
    private final List<String> lost = new ArrayList<>();
    private int gained;

    SchemaChanges(JsonNode before, JsonNode after) {
        compare("", before, after);
    }

    List<String> lost() {
        return lost;
    }

    String summary() {
        return "it loses " + (lost.isEmpty() ? "no field" : "these fields") + ", and gains " + gained
                + "; --full-diff shows the schema";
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
