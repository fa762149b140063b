package deploy.plan.diff;

import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Finds where two states of an object differ. Plans, saved plans and drift all compare through it.
 *
 * @param onlyDeclared whether a key that the later state lacks is skipped, since it may be a default
 * @param staysWhole whether a place is reported without looking into it
 * @param opensLoneMap whether a map that only one state has is reported key by key
 */
public record Comparison(boolean onlyDeclared, Predicate<Difference> staysWhole, Predicate<Difference> opensLoneMap) {
    public static final Comparison PLAIN = new Comparison(false, place -> false, place -> false);

    /** Reports a field alike whether or not others have put keys beside it. */
    public static final Comparison BY_KEY =
            new Comparison(false, place -> false, place -> hasKeys(place.before()) || hasKeys(place.after()));

    private static boolean hasKeys(JsonNode value) {
        return value.isObject() && !value.isEmpty();
    }

    public List<Difference> of(KubeObject before, KubeObject after) {
        List<Difference> found = new ArrayList<>();
        compare(new Difference(List.of(), before.content(), after.content()), found);
        return found;
    }

    private void compare(Difference place, List<Difference> found) {
        JsonNode before = place.before();
        JsonNode after = place.after();
        Map<String, JsonNode> oldItems = byName(before);
        Map<String, JsonNode> newItems = byName(after);
        boolean named = hasNamedItems(after, newItems);
        if (staysWhole.test(place)) {
            found.add(place);
        } else if ((before.isObject() && after.isObject())
                || ((before.isObject() || after.isObject()) && opensLoneMap.test(place))) {
            for (String key : union(after.propertyNames(), onlyDeclared ? List.of() : before.propertyNames())) {
                descend(place, new Difference.Key(key), before.path(key), after.path(key), found);
            }
        } else if (named && hasNamedItems(before, oldItems) && sameOrder(oldItems.keySet(), newItems.keySet())) {
            JsonNode none = MissingNode.getInstance();
            for (String name : union(newItems.keySet(), oldItems.keySet())) {
                descend(
                        place,
                        new Difference.NamedItem(name),
                        oldItems.getOrDefault(name, none),
                        newItems.getOrDefault(name, none),
                        found);
            }
        } else if (holdsMaps(before) && holdsMaps(after) && before.size() == after.size() && !named) {
            for (int i = 0; i < after.size(); i++) {
                descend(place, new Difference.Index(i), before.path(i), after.path(i), found);
            }
        } else {
            found.add(place);
        }
    }

    private void descend(
            Difference parent, Difference.Step step, JsonNode before, JsonNode after, List<Difference> found) {
        if (!before.equals(after)) {
            compare(parent.below(step, before, after), found);
        }
    }

    private static Set<String> union(Collection<String> first, Collection<String> second) {
        return new LinkedHashSet<>(Lists.concat(first, second));
    }

    private static Map<String, JsonNode> byName(JsonNode list) {
        Map<String, JsonNode> items = new LinkedHashMap<>();
        Json.items(list, "").forEach(item -> items.put(Json.text(item, "/name"), item));
        return items;
    }

    private static boolean hasNamedItems(JsonNode list, Map<String, JsonNode> byName) {
        return list.isArray() && !byName.containsKey("") && byName.size() == list.size();
    }

    private static boolean holdsMaps(JsonNode list) {
        return list.isArray() && list.valueStream().allMatch(JsonNode::isObject);
    }

    private static boolean sameOrder(Set<String> one, Set<String> other) {
        return Lists.filter(one, other::contains).equals(Lists.filter(other, one::contains));
    }
}
