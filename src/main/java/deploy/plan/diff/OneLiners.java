package deploy.plan.diff;

import deploy.util.Json;
import deploy.util.Lists;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a variable, a port or an RBAC rule on one line, where the API's form takes many. */
final class OneLiners {
    private static final String VARIABLES = "env";

    /** The lists whose items are small maps. An Ingress has rules too, but those are nested. */
    private static final List<String> LISTS =
            List.of(VARIABLES, "ports", "rules", "subjects", "volumeMounts", "additionalPrinterColumns");

    private OneLiners() {}

    /** Whether each item of this list has a form on one line. A missing list counts as an empty one. */
    static boolean fit(String key, JsonNode list) {
        return LISTS.contains(key)
                && (list.isMissingNode()
                        || (list.isArray()
                                && list.valueStream()
                                        .allMatch(key.equals(VARIABLES) ? OneLiners::isVariable : OneLiners::isFlat)));
    }

    private static boolean isVariable(JsonNode item) {
        return item.path("name").isString() && item.size() == (item.has("value") || item.has("valueFrom") ? 2 : 1);
    }

    private static boolean isFlat(JsonNode item) {
        return item.isObject()
                && !item.isEmpty()
                && item.valueStream()
                        .allMatch(value -> value.isValueNode()
                                || (value.isArray() && value.valueStream().allMatch(JsonNode::isValueNode)));
    }

    /** A variable as NAME: value, and any other item as its words. */
    static JsonNode item(String key, JsonNode item) {
        if (!key.equals(VARIABLES)) {
            return Json.object().stringNode(words(item));
        }
        String name = Json.text(item, "/name");
        List<String> sources = Lists.map(
                item.path("valueFrom").properties(), source -> source.getKey() + " " + words(source.getValue()));
        return sources.isEmpty()
                ? Json.object()
                        .set(name, item.optional("value").orElse(Json.object().stringNode("")))
                : Json.object().put(name, "(" + String.join(" ", sources) + ")");
    }

    /** As in apiGroups=apps resources=deployments verbs=get,list. */
    private static String words(JsonNode map) {
        UnaryOperator<String> quoted = text ->
                text.matches("[^\\s,]+") ? text : Json.object().stringNode(text).toString();
        return String.join(" ", Lists.map(Lists.sorted(map.propertyNames(), Comparator.naturalOrder()), key -> {
            List<String> values =
                    map.path(key).isArray() ? Json.texts(map.path(key), "", "") : List.of(Json.text(map.path(key), ""));
            return key + "=" + String.join(",", Lists.map(values, quoted));
        }));
    }

    /** A copy of the value with each such list in it shortened. Variables become a map, unless one is set twice. */
    static JsonNode within(JsonNode value) {
        JsonNode copy = value.deepCopy();
        if (copy instanceof ObjectNode binding && isFlat(binding.path("roleRef"))) {
            binding.put("roleRef", words(binding.path("roleRef")));
        }
        for (String key : LISTS) {
            for (JsonNode parent : Lists.filter(copy.findParents(key), each -> fit(key, each.path(key)))) {
                List<JsonNode> items = Lists.map(Json.items(parent.path(key), ""), item -> item(key, item));
                ObjectNode byName = Json.object();
                items.forEach(item -> item.forEachEntry(byName::set));
                ((ObjectNode) parent)
                        .set(
                                key,
                                !items.isEmpty() && byName.size() == items.size()
                                        ? byName
                                        : Json.array().addAll(items));
            }
        }
        return copy;
    }
}
