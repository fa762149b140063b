package deploy.plan.diff;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.Chunk;
import deploy.model.KubeObject;
import deploy.report.PlanReport.Context;
import deploy.report.PlanReport.Field;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import deploy.yaml.Yaml;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The fields in which two states of an object differ. A Secret shows its keys, never its values. */
public final class Diff {

    /** Any other field of a Secret is its data, perhaps misspelt. */
    private static final List<String> OPEN_IN_SECRETS =
            List.of("", "apiVersion", "kind", "metadata", "type", "immutable");

    /** These annotations say no more than a new object's heading does. */
    private static final List<String> HELMS_MARKS =
            List.of("meta.helm.sh/release-name", "meta.helm.sh/release-namespace", "helm.sh/hook");

    private static final String NEW_VALUE = "(new value)";
    private static final int CONTEXT_LINES = 3;
    private static final int LONGEST_BRIEF = 80;

    private final boolean secret;
    private final boolean onlyDeclared;
    private final UnaryOperator<String> mask;
    private final List<Field> fields = new ArrayList<>();

    private Diff(KubeObject after, boolean onlyDeclared, UnaryOperator<String> mask) {
        this.secret = after.is("Secret");
        this.onlyDeclared = onlyDeclared;
        this.mask = mask;
    }

    /** @param mask hides the Secrets' values where they turn up in other objects; paths are left to the caller */
    public static List<Field> between(KubeObject live, KubeObject result, UnaryOperator<String> mask) {
        return new Diff(result, false, mask).of(live, result);
    }

    /** Compares without the server's result. A key that the chart leaves out may be a default, so it is skipped. */
    public static List<Field> declared(KubeObject live, KubeObject desired, UnaryOperator<String> mask) {
        return new Diff(desired, true, mask).of(live, desired);
    }

    /** The content of a new object, as one field without a path. What its heading says already is left out. */
    public static List<Field> created(KubeObject object, UnaryOperator<String> mask) {
        ObjectNode content = object.content().deepCopy();
        content.remove(List.of("apiVersion", "kind"));
        ObjectNode metadata = content.withObjectProperty("metadata").remove(List.of("name", "namespace"));
        if (metadata.path("annotations") instanceof ObjectNode annotations) {
            annotations.remove(HELMS_MARKS);
        }
        if (metadata.path("labels") instanceof ObjectNode labels) {
            labels.remove("app.kubernetes.io/managed-by");
        }
        metadata.removeIf(value -> value.isObject() && value.isEmpty());
        if (object.is("Secret")) {
            List<String> data = Lists.filter(content.propertyNames(), field -> !OPEN_IN_SECRETS.contains(field));
            data.forEach(field -> hideValues(content, field));
            hideValues(metadata, "annotations");
        }
        if (object.is("CustomResourceDefinition")) {
            content.findParents("openAPIV3Schema")
                    .forEach(schema -> ((ObjectNode) schema).put("openAPIV3Schema", "(not shown)"));
        }
        if (metadata.isEmpty()) {
            content.remove("metadata");
        }
        Diff diff = new Diff(object, false, mask);
        return content.isEmpty() ? List.of() : List.of(new Field("", List.of(), diff.masked(diff.lines(content))));
    }

    private static void hideValues(ObjectNode parent, String field) {
        if (parent.path(field) instanceof ObjectNode values) {
            List.copyOf(values.propertyNames()).stream()
                    .filter(key -> !(field.equals("annotations") && key.startsWith("helm.sh/")))
                    .forEach(key -> values.put(key, NEW_VALUE));
        } else if (parent.hasNonNull(field)) {
            parent.put(field, NEW_VALUE);
        }
    }

    /** A scalar, or a variable's value, on part of a line; empty for anything else. */
    public static String brief(JsonNode value, UnaryOperator<String> mask) {
        return Words.clip(mask.apply(Json.text(value, value.isObject() ? "/value" : "")), LONGEST_BRIEF);
    }

    private List<Field> of(KubeObject before, KubeObject after) {
        compare("", before.content(), after.content());
        return fields;
    }

    private void compare(String path, JsonNode before, JsonNode after) {
        if (before.equals(after)) {
            return;
        }
        if (secret && isHidden(path, before, after)) {
            fields.add(new Field(path, placeholder(before, "(old value)"), placeholder(after, NEW_VALUE)));
        } else if (secret ? before.isObject() || after.isObject() : before.isObject() && after.isObject()) {
            Collection<String> dropped = onlyDeclared ? List.of() : before.propertyNames();
            for (String key : union(after.propertyNames(), dropped)) {
                compare(path.isEmpty() ? key : path + "." + key, before.path(key), after.path(key));
            }
        } else if (hasNamedItems(before) && hasNamedItems(after) && sameOrder(names(before), names(after))) {
            for (String name : union(names(after), names(before))) {
                JsonNode old = Json.itemWith(before, "/name", name);
                compare(path + "[" + name + "]", old, Json.itemWith(after, "/name", name));
            }
        } else if (holdsMaps(before) && holdsMaps(after) && before.size() == after.size() && !hasNamedItems(after)) {
            for (int i = 0; i < after.size(); i++) {
                compare(path + "[" + i + "]", before.path(i), after.path(i));
            }
        } else {
            compareLines(path, before, after);
        }
    }

    /** A hook is compared as it was declared, where data may wrongly be something else than a map. */
    private static boolean isHidden(String path, JsonNode before, JsonNode after) {
        boolean hasKeys = before.isObject() || after.isObject();
        // Tools copy a whole Secret into an annotation, with values that may be older than any we know.
        String field = path.startsWith("metadata.annotations") ? "metadata.annotations" : path.split("[.\\[]", -1)[0];
        return !OPEN_IN_SECRETS.contains(field)
                && !path.startsWith("metadata.annotations.helm.sh/")
                && !(hasKeys && path.equals(field));
    }

    private static List<String> placeholder(JsonNode value, String text) {
        return value.isMissingNode() ? List.of() : List.of(text);
    }

    private static Set<String> union(Collection<String> first, Collection<String> second) {
        return new LinkedHashSet<>(Lists.concat(first, second));
    }

    private void compareLines(String path, JsonNode before, JsonNode after) {
        List<String> old = lines(before);
        List<AbstractDelta<String>> deltas = DiffUtils.diff(old, lines(after)).getDeltas();
        int shown = 0;
        for (int i = 0; i < deltas.size(); i++) {
            Chunk<String> lost = deltas.get(i).getSource();
            int next = i + 1 < deltas.size() ? deltas.get(i + 1).getSource().getPosition() : old.size();
            int from = Math.max(shown, lost.getPosition() - CONTEXT_LINES);
            int end = lost.getPosition() + lost.size();
            int to = Math.min(next, end + CONTEXT_LINES);
            List<String> above = masked(old.subList(from, lost.getPosition()));
            Context context = new Context(from > shown, above, masked(old.subList(end, to)));
            List<String> added = deltas.get(i).getTarget().getLines();
            fields.add(new Field(path, masked(lost.getLines()), masked(added), context));
            shown = to;
        }
        if (deltas.isEmpty()) {
            // Only a type, a line end or a masked value differs.
            fields.add(new Field(path, asJson(before), asJson(after)));
        }
    }

    private List<String> asJson(JsonNode value) {
        return List.of(mask.apply(masked(value).toString()));
    }

    private List<String> lines(JsonNode value) {
        if (value.isMissingNode()) {
            return List.of();
        }
        boolean bare = value.isString() && !value.asString().isBlank();
        return (bare ? value.asString() : Yaml.write(masked(value))).lines().toList();
    }

    private List<String> masked(List<String> lines) {
        return lines.stream().map(mask).toList();
    }

    /** Masks a value before it is written as YAML or JSON, which may fold or escape a value past recognition. */
    private JsonNode masked(JsonNode value) {
        if (value.isObject()) {
            ObjectNode copy = Json.object();
            value.forEachEntry((key, child) -> copy.set(key, masked(child)));
            return copy;
        }
        if (value.isArray()) {
            return Json.array().addAll(value.valueStream().map(this::masked).toList());
        }
        String text = Json.text(value, "");
        String masked = mask.apply(text);
        return value.isString() || !masked.equals(text) ? Json.object().stringNode(masked) : value;
    }

    private static boolean holdsMaps(JsonNode list) {
        return list.isArray() && list.valueStream().allMatch(JsonNode::isObject);
    }

    private static boolean hasNamedItems(JsonNode list) {
        List<String> names = names(list);
        return list.isArray() && !names.contains("") && Set.copyOf(names).size() == list.size();
    }

    private static boolean sameOrder(List<String> one, List<String> other) {
        return Lists.filter(one, other::contains).equals(Lists.filter(other, one::contains));
    }

    private static List<String> names(JsonNode list) {
        return list.valueStream().map(item -> Json.text(item, "/name")).toList();
    }
}
