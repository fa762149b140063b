package deploy.apply;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import deploy.common.Json;
import deploy.manifest.KubeObject;
import deploy.manifest.Yaml;
import deploy.report.PlanReport.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** The fields in which two states of an object differ. A Secret shows its keys, never its values. */
final class Diff {
    private static final List<String> BOOKKEEPING =
            List.of("managedFields", "resourceVersion", "generation", "uid", "creationTimestamp");
    private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    private final boolean secret;
    private final UnaryOperator<String> clean;
    private final List<Field> fields = new ArrayList<>();

    private Diff(boolean secret, UnaryOperator<String> clean) {
        this.secret = secret;
        this.clean = clean;
    }

    /** @param clean masks the Secrets' values where they turn up in other objects */
    static List<Field> between(KubeObject before, KubeObject after, UnaryOperator<String> clean) {
        Diff diff = new Diff(after.is("Secret"), clean);
        diff.compare("", content(before), content(after));
        return diff.fields;
    }

    /** Without what the server keeps up by itself. */
    static ObjectNode content(KubeObject object) {
        ObjectNode content = Json.object().setAll(object.json());
        content.remove("status");
        ObjectNode metadata = content.putObject("metadata");
        object.at("/metadata").forEachEntry(metadata::set);
        metadata.remove(BOOKKEEPING);
        return content;
    }

    /** The fields that the change takes from other managers, as "spec.replicas (set by kubectl-edit)". */
    static List<String> overwritten(KubeObject live, KubeObject result) {
        ObjectNode stillTheirs = FieldSets.union(result, entry -> !FieldSets.isHelms(entry));
        return FieldSets.entries(live).stream()
                .filter(entry -> !FieldSets.isHelms(entry)
                        && !Json.text(entry, "/subresource").equals("status"))
                .flatMap(entry -> FieldSets.missingFrom(stillTheirs, entry.path("fieldsV1"), "").stream()
                        .filter(path -> !path.startsWith("status."))
                        .map(path -> path + " (set by " + Json.text(entry, "/manager") + ")"))
                .toList();
    }

    private void compare(String path, JsonNode before, JsonNode after) {
        if (before.equals(after)) {
            return;
        }
        boolean hidden = secret && (path.matches("(data|stringData)\\..*") || path.endsWith(LAST_APPLIED));
        if (hidden) {
            fields.add(new Field(
                    clean.apply(path),
                    before.isMissingNode() ? List.of() : List.of("(old value)"),
                    after.isMissingNode() ? List.of() : List.of("(new value)")));
        } else if ((before.isObject() && after.isObject()) || (secret && (before.isObject() || after.isObject()))) {
            Stream.concat(after.propertyNames().stream(), before.propertyNames().stream())
                    .distinct()
                    .forEach(
                            key -> compare(path.isEmpty() ? key : path + "." + key, before.path(key), after.path(key)));
        } else if (hasNamedItems(before) && hasNamedItems(after) && sameOrder(names(before), names(after))) {
            Stream.concat(names(after).stream(), names(before).stream())
                    .distinct()
                    .forEach(name -> compare(path + "[" + name + "]", named(before, name), named(after, name)));
        } else {
            compareLines(path, lines(before), lines(after), before, after);
        }
    }

    private void compareLines(String path, List<String> before, List<String> after, JsonNode old, JsonNode current) {
        List<String> removed = new ArrayList<>();
        List<String> added = new ArrayList<>();
        for (AbstractDelta<String> delta : DiffUtils.diff(before, after).getDeltas()) {
            removed.addAll(delta.getSource().getLines());
            added.addAll(delta.getTarget().getLines());
        }
        if (removed.isEmpty() && added.isEmpty()) {
            // Only a type or a line end differs.
            removed.add(old.toString());
            added.add(current.toString());
        }
        fields.add(new Field(
                clean.apply(path),
                removed.stream().map(clean).toList(),
                added.stream().map(clean).toList()));
    }

    private List<String> lines(JsonNode value) {
        if (value.isMissingNode()) {
            return List.of();
        }
        boolean bare = value.isString() && !value.asString().isBlank();
        return (bare ? value.asString() : Yaml.write(masked(value))).lines().toList();
    }

    /** Before it is written as YAML, which may fold or escape a value past recognition. */
    private JsonNode masked(JsonNode value) {
        if (value.isObject()) {
            ObjectNode copy = Json.object();
            value.forEachEntry((key, child) -> copy.set(key, masked(child)));
            return copy;
        }
        if (value.isArray()) {
            return Json.array().addAll(value.valueStream().map(this::masked).toList());
        }
        return value.isString() ? Json.object().stringNode(clean.apply(value.asString())) : value;
    }

    private static boolean hasNamedItems(JsonNode list) {
        return list.isArray()
                && !names(list).contains("")
                && names(list).stream().distinct().count() == list.size();
    }

    private static boolean sameOrder(List<String> one, List<String> other) {
        return one.stream()
                .filter(other::contains)
                .toList()
                .equals(other.stream().filter(one::contains).toList());
    }

    private static List<String> names(JsonNode list) {
        return list.valueStream().map(item -> Json.text(item, "/name")).toList();
    }

    private static JsonNode named(JsonNode list, String name) {
        return list.valueStream()
                .filter(item -> Json.text(item, "/name").equals(name))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }
}
