package deploy.readiness.custom;

import deploy.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a rule is for. The group may be {@code *.DOMAIN}, and the kind {@code *}. */
public record GroupKind(String group, String kind) {
    /** The most specific first: the kind in its group and then under each domain above it, then any kind likewise. */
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
