package deploy.readiness.custom;

import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** The API group and kind that a rule is for. A rule file may give {@code *.DOMAIN} and {@code *} for them. */
public record GroupKind(String group, String kind) {
    /** People write a kind in any letter case, as kubectl lets them. */
    public GroupKind {
        kind = kind.toLowerCase(Locale.ROOT);
    }
    /** The object's keys, most specific first: its kind in its group and each parent domain, then any kind. */
    static List<GroupKind> covering(JsonNode object) {
        String group = Json.text(object, "/apiVersion").replaceFirst("/?[^/]*$", "");
        List<String> groups = new ArrayList<>(List.of(group));
        for (int dot = group.indexOf('.'); dot < group.lastIndexOf('.'); dot = group.indexOf('.', dot + 1)) {
            groups.add("*" + group.substring(dot));
        }
        List<String> kinds = List.of(Json.text(object, "/kind"), "*");
        return Lists.flatMap(kinds, kind -> Lists.map(groups, each -> new GroupKind(each, kind)));
    }
}
