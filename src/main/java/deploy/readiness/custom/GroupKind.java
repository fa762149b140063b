package deploy.readiness.custom;

import deploy.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The API group and kind that a rule is for. In a rule file, the group may be {@code *.DOMAIN} and the kind {@code *}.
 */
public record GroupKind(String group, String kind) {
    /**
     * The keys that match the object, most specific first: its kind in its group and each parent domain, then any kind.
     */
    static List<GroupKind> covering(JsonNode object) {
        String group = Json.text(object, "/apiVersion").replaceFirst("/?[^/]*$", "");
        List<String> groups = new ArrayList<>(List.of(group));
        for (int dot = group.indexOf('.'); dot < group.lastIndexOf('.'); dot = group.indexOf('.', dot + 1)) {
            groups.add("*" + group.substring(dot));
        }
        return Stream.of(Json.text(object, "/kind"), "*")
                .flatMap(kind -> groups.stream().map(each -> new GroupKind(each, kind)))
                .toList();
    }
}
