package deploy.plan.diff;

import deploy.model.KubeObject;
import deploy.plan.diff.LineDiff.Line;
import deploy.redact.FieldMask;
import deploy.redact.Redacted;
import deploy.redact.Redactor;
import deploy.report.PlanReport.Field;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import deploy.yaml.Yaml;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Shows where two states of an object differ. A Secret shows its keys, never its values. */
public record Diff(Redactor redactor, Detail detail) {
    /** Any other field of a Secret is its data, perhaps misspelt. */
    private static final List<String> OPEN_IN_SECRETS =
            List.of("", "apiVersion", "kind", "metadata", "type", "immutable");

    /** These annotations say no more than a new object's heading does. */
    private static final List<String> HELMS_MARKS =
            List.of("meta.helm.sh/release-name", "meta.helm.sh/release-namespace", "helm.sh/hook");

    private static final String NEW_VALUE = "(new value)";
    private static final String SCHEMA = "openAPIV3Schema";
    private static final int LONGEST_BRIEF = 80;
    private static final int CONTEXT_LINES = 3;

    /** The labels that charts put on every object. */
    private static final Pattern STANDARD_LABEL = Pattern.compile("app\\.kubernetes\\.io/.*|helm\\.sh/chart");

    public List<Field> between(KubeObject live, KubeObject result) {
        return compare(live, result, false);
    }

    /** Compares without the server's result. A key that the chart leaves out may be a default, so it is skipped. */
    public List<Field> declared(KubeObject live, KubeObject desired) {
        return compare(live, desired, true);
    }

    private List<Field> compare(KubeObject before, KubeObject after, boolean onlyDeclared) {
        View view = view(before, after);
        Comparison comparison = new Comparison(onlyDeclared, view::staysWhole, place -> after.is("Secret"));
        return Lists.flatMap(comparison.of(before, after), view::show);
    }

    /** For showing differences that were found elsewhere. */
    public View view(KubeObject before, KubeObject after) {
        return new View(after, redactor.maskFor(List.of(before, after)), detail);
    }

    /** The content of a new object, as one field without a path. What its heading says already is left out. */
    public List<Field> created(KubeObject object) {
        ObjectNode content = object.content().deepCopy();
        content.remove(List.of("apiVersion", "kind"));
        ObjectNode metadata = content.withObjectProperty("metadata").remove(List.of("name", "namespace"));
        if (metadata.path("annotations") instanceof ObjectNode annotations) {
            annotations.remove(HELMS_MARKS);
        }
        if (metadata.path("labels") instanceof ObjectNode labels) {
            labels.remove("app.kubernetes.io/managed-by");
        }
        for (String pointer :
                detail == Detail.SHORT ? List.of("/metadata", "/spec/template/metadata") : List.<String>of()) {
            if (content.at(pointer) instanceof ObjectNode parent
                    && parent.path("labels") instanceof ObjectNode labels) {
                labels.remove(Lists.filter(labels.propertyNames(), STANDARD_LABEL.asMatchPredicate()));
                parent.removeIf(value -> value.isObject() && value.isEmpty());
            }
        }
        metadata.removeIf(value -> value.isObject() && value.isEmpty());
        if (object.is("Secret")) {
            List<String> data = Lists.filter(content.propertyNames(), field -> !OPEN_IN_SECRETS.contains(field));
            data.forEach(field -> hideValues(content, field));
            hideValues(metadata, "annotations");
        }
        if (metadata.isEmpty()) {
            content.remove("metadata");
        }
        View view = view(object, object);
        if (view.shortensSchemas()) {
            String versions = String.join(", ", Json.texts(content, "/spec/versions", "/name"));
            return List.of(new Field("", List.of(), List.of(view.mask.line("", "versions: " + versions))));
        }
        return content.isEmpty() ? List.of() : List.of(new Field("", List.of(), view.yaml("", content)));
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

    /** Shows the fields of one object. */
    public record View(KubeObject object, FieldMask mask, Detail detail) {
        private boolean staysWhole(Difference place) {
            return isHidden(place) || fitsLines(place) || isSchema(place);
        }

        /** A hook is compared as it was declared, where data may wrongly be something else than a map. */
        private boolean isHidden(Difference place) {
            boolean hasKeys = place.before().isObject() || place.after().isObject();
            return isSecret(place.path()) && !(hasKeys && place.path().equals(secretField(place.path())));
        }

        private boolean isSecret(String path) {
            return object.is("Secret")
                    && !OPEN_IN_SECRETS.contains(secretField(path))
                    && !path.startsWith("metadata.annotations.helm.sh/");
        }

        /** Tools copy a whole Secret into an annotation, with values that may be older than any we know. */
        private static String secretField(String path) {
            return path.startsWith("metadata.annotations") ? "metadata.annotations" : path.split("[.\\[]", -1)[0];
        }

        private boolean fitsLines(Difference place) {
            return detail == Detail.SHORT
                    && OneLiners.fit(place.lastKey(), place.before())
                    && OneLiners.fit(place.lastKey(), place.after());
        }

        private boolean isSchema(Difference place) {
            return shortensSchemas() && place.lastKey().equals(SCHEMA);
        }

        private boolean shortensSchemas() {
            return detail != Detail.FULL && object.is("CustomResourceDefinition");
        }

        public List<Field> show(Difference place) {
            String path = place.path();
            if (isSchema(place)) {
                SchemaChanges schema = new SchemaChanges(place.before(), place.after());
                return List.of(Field.summary(
                        path, Lists.map(schema.lost(), line -> mask.line("", line)), mask.line("", schema.summary())));
            }
            List<Field> items = fitsLines(place) && !isSecret(path)
                    ? new LineDiff(path, mask, detail)
                            .of(itemLines(place, place.before()), itemLines(place, place.after()), 0)
                    : List.of();
            return items.isEmpty() ? show(path, place.before(), place.after()) : items;
        }

        public List<Field> show(String path, JsonNode before, JsonNode after) {
            if (isSecret(path)) {
                return List.of(new Field(path, placeholder(before, "(old value)"), placeholder(after, NEW_VALUE)));
            }
            // In a list of arguments, the line before a value tells what it is for.
            boolean words = detail == Detail.SHORT
                    && after.isArray()
                    && after.valueStream().allMatch(JsonNode::isValueNode);
            int margin = detail == Detail.FIRST_LINE ? 0 : words ? 1 : CONTEXT_LINES;
            List<Field> fields = new LineDiff(path, mask, detail).of(lines(path, before), lines(path, after), margin);
            // Without a changed line, only a type, a line end or a masked value differs.
            return fields.isEmpty()
                    ? List.of(new Field(path, List.of(mask.json(path, before)), List.of(mask.json(path, after))))
                    : fields;
        }

        private List<Redacted> placeholder(JsonNode value, String text) {
            return value.isMissingNode() ? List.of() : List.of(mask.line("", text));
        }

        /** A text is compared as it is, so that a line whose secret has changed shows. Other values are masked first. */
        private List<Line> lines(String path, JsonNode value) {
            if (value.isString() && !value.asString().isBlank()) {
                return value.asString()
                        .lines()
                        .map(line -> new Line(line, () -> mask.line(path, line)))
                        .toList();
            }
            return Lists.map(
                    value.isMissingNode() ? List.of() : yaml(path, value),
                    line -> new Line(line.toString(), () -> line));
        }

        /** Items are compared as they are too. The lines of one that is masked count as changed together. */
        private List<Line> itemLines(Difference place, JsonNode list) {
            UnaryOperator<JsonNode> shorten = item -> OneLiners.item(place.lastKey(), item);
            return Lists.flatMap(Json.items(list, ""), item -> {
                List<Redacted> masked = mask.yaml(place.path(), item, shorten);
                boolean open =
                        Yaml.write(shorten.apply(item)).lines().toList().equals(Lists.map(masked, Redacted::toString));
                return Lists.map(
                        masked,
                        line -> new Line(line + (open ? "" : shorten.apply(item).toString()), () -> line));
            });
        }

        private List<Redacted> yaml(String path, JsonNode value) {
            JsonNode shown = shortensSchemas() ? value.deepCopy() : value;
            if (shortensSchemas()) {
                shown.findParents(SCHEMA).forEach(parent -> ((ObjectNode) parent).put(SCHEMA, "(not shown)"));
            }
            return mask.yaml(path, shown, detail == Detail.SHORT ? OneLiners::within : masked -> masked);
        }
    }
}
