package deploy.plan.diff;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.Chunk;
import deploy.model.KubeObject;
import deploy.redact.FieldMask;
import deploy.redact.Redacted;
import deploy.redact.Redactor;
import deploy.report.PlanReport.Context;
import deploy.report.PlanReport.Field;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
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
    private final FieldMask mask;
    private final List<Field> fields = new ArrayList<>();

    private Diff(KubeObject after, boolean onlyDeclared, FieldMask mask) {
        this.secret = after.is("Secret");
        this.onlyDeclared = onlyDeclared;
        this.mask = mask;
    }

    public static List<Field> between(KubeObject live, KubeObject result, Redactor redactor) {
        return new Diff(result, false, redactor.maskFor(List.of(live, result))).of(live, result);
    }

    /** Compares without the server's result. A key that the chart leaves out may be a default, so it is skipped. */
    public static List<Field> declared(KubeObject live, KubeObject desired, Redactor redactor) {
        return new Diff(desired, true, redactor.maskFor(List.of(live, desired))).of(live, desired);
    }

    /** The content of a new object, as one field without a path. What its heading says already is left out. */
    public static List<Field> created(KubeObject object, Redactor redactor) {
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
        FieldMask mask = redactor.maskFor(List.of(object));
        return content.isEmpty() ? List.of() : List.of(new Field("", List.of(), mask.yaml("", content)));
    }

    private static void hideValues(ObjectNode parent, String field) {
        if (parent.path(field) instanceof ObjectNode values) {
            Predicate<String> shown = key -> field.equals("annotations") && key.startsWith("helm.sh/");
            Lists.filter(values.propertyNames(), shown.negate()).forEach(key -> values.put(key, NEW_VALUE));
        } else if (parent.hasNonNull(field)) {
            parent.put(field, NEW_VALUE);
        }
    }

    /** A scalar, or a variable's value, on part of a line; empty for anything else. */
    public static String brief(String path, JsonNode value, FieldMask mask) {
        return Words.clip(
                mask.line(path, Json.text(value, value.isObject() ? "/value" : ""))
                        .toString(),
                LONGEST_BRIEF);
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

    private List<Redacted> placeholder(JsonNode value, String text) {
        return value.isMissingNode() ? List.of() : List.of(mask.line("", text));
    }

    private static Set<String> union(Collection<String> first, Collection<String> second) {
        return new LinkedHashSet<>(Lists.concat(first, second));
    }

    /** A text is compared as it is, so that a line whose secret has changed shows. Other values are masked first. */
    private void compareLines(String path, JsonNode before, JsonNode after) {
        List<Line> old = lines(path, before);
        List<AbstractDelta<Line>> deltas = DiffUtils.diff(
                        old, lines(path, after), (one, other) -> one.text().equals(other.text()))
                .getDeltas();
        int shown = 0;
        for (int i = 0; i < deltas.size(); i++) {
            Chunk<Line> lost = deltas.get(i).getSource();
            int next = i + 1 < deltas.size() ? deltas.get(i + 1).getSource().getPosition() : old.size();
            int from = Math.max(shown, lost.getPosition() - CONTEXT_LINES);
            int end = lost.getPosition() + lost.size();
            int to = Math.min(next, end + CONTEXT_LINES);
            Context context = new Context(
                    from > shown, masked(old.subList(from, lost.getPosition())), masked(old.subList(end, to)));
            List<Redacted> added = masked(deltas.get(i).getTarget().getLines());
            fields.add(new Field(path, mask.likeSuccessors(masked(lost.getLines()), added), added, context));
            shown = to;
        }
        if (deltas.isEmpty()) {
            // Only a type, a line end or a masked value differs.
            fields.add(new Field(path, List.of(mask.json(path, before)), List.of(mask.json(path, after))));
        }
    }

    /** Most lines of a long text are never shown, so each is masked only when it is. */
    private record Line(String text, Supplier<Redacted> masked) {}

    private List<Line> lines(String path, JsonNode value) {
        if (value.isString() && !value.asString().isBlank()) {
            return value.asString()
                    .lines()
                    .map(line -> new Line(line, () -> mask.line(path, line)))
                    .toList();
        }
        List<Redacted> yaml = value.isMissingNode() ? List.of() : mask.yaml(path, value);
        return Lists.map(yaml, line -> new Line(line.toString(), () -> line));
    }

    private static List<Redacted> masked(List<Line> lines) {
        return Lists.map(lines, line -> line.masked().get());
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
