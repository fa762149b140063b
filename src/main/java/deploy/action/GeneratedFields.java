package deploy.action;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Takes each generated field of an object from the failed revision. A field that only embeds generated values, as a
 * database URL or a config file does, keeps the rest of its new text, so that a corrected host is not lost.
 */
final class GeneratedFields {
    /** One generated value in this render, in a second render, and in the failed revision. */
    private record Value(String rendered, String again, String failed) {}

    private interface Choice {
        JsonNode among(JsonNode rendered, JsonNode again, JsonNode failed, boolean base64);
    }

    private static final Pattern SETTING = Pattern.compile("\\s*[\\w.\"-]+\\s*[=:]");

    private final List<Value> values = new ArrayList<>();

    void learn(KubeObject rendered, KubeObject again, KubeObject failed) {
        merge(rendered, again, failed, (one, other, old, base64) -> {
            values.add(new Value(text(one, base64), text(other, base64), text(old, base64)));
            return one;
        });
        values.sort(Comparator.comparingInt(value -> value.rendered.length()));
    }

    KubeObject restore(KubeObject rendered, KubeObject again, KubeObject failed) {
        return merge(rendered, again, failed, (one, other, old, base64) -> {
            String text = embedding(text(one, base64), text(other, base64))
                    .or(() -> bySetting(text(one, base64), text(other, base64), text(old, base64)))
                    .orElse(text(old, base64));
            String stored = base64 ? Base64.getEncoder().encodeToString(text.getBytes(UTF_8)) : text;
            return one.isString() && !text.equals(text(old, base64)) ? StringNode.valueOf(stored) : old;
        });
    }

    /** The text with the failed revision's values in it. Empty unless both renders give the same, which shows that nothing else in it is generated. */
    private Optional<String> embedding(String rendered, String again) {
        String one = rendered;
        String other = again;
        for (Value value : values) {
            if (!value.rendered.isEmpty()
                    && !value.rendered.equals(rendered)
                    && one.contains(value.rendered)
                    && other.contains(value.again)) {
                one = one.replace(value.rendered, value.failed);
                other = other.replace(value.again, value.failed);
            }
        }
        return one.equals(other) ? Optional.of(one) : Optional.empty();
    }

    /** A config file with the failed revision's line for each generated setting. Empty if one is not a setting of its own, as in a PEM block. */
    private static Optional<String> bySetting(String rendered, String again, String failed) {
        List<String> lines = List.of(rendered.split("\n", -1));
        List<String> others = List.of(again.split("\n", -1));
        List<String> merged = new ArrayList<>(lines);
        for (int i = 0; i < lines.size(); i++) {
            if (lines.size() == others.size() && lines.get(i).equals(others.get(i))) {
                continue;
            }
            Matcher key = SETTING.matcher(lines.get(i));
            Predicate<String> same = key.lookingAt() ? line -> line.startsWith(key.group()) : line -> false;
            List<String> old = Lists.filter(List.of(failed.split("\n", -1)), same);
            if (lines.size() != others.size()
                    || old.size() != 1
                    || Lists.filter(lines, same).size() != 1) {
                return Optional.empty();
            }
            merged.set(i, old.get(0));
        }
        return Optional.of(String.join("\n", merged));
    }

    private static KubeObject merge(KubeObject rendered, KubeObject again, KubeObject failed, Choice choice) {
        ObjectNode merged = rendered.json().objectNode();
        rendered.json().forEachEntry((key, value) -> {
            boolean base64 = rendered.is("Secret") && key.equals("data");
            merged.set(key, merge(value, again.json().path(key), failed.json().path(key), base64, choice));
        });
        return new KubeObject(merged, rendered.source());
    }

    private static JsonNode merge(JsonNode rendered, JsonNode again, JsonNode failed, boolean base64, Choice choice) {
        if (rendered.equals(again) || failed.isMissingNode()) {
            return rendered;
        }
        if (rendered.isObject()) {
            ObjectNode merged = Json.object();
            rendered.forEachEntry(
                    (key, value) -> merged.set(key, merge(value, again.path(key), failed.path(key), base64, choice)));
            return merged;
        }
        if (rendered.isArray()) {
            ArrayNode merged = Json.array();
            for (int i = 0; i < rendered.size(); i++) {
                merged.add(merge(
                        rendered.path(i), again.path(i), counterpart(rendered, again, failed, i), base64, choice));
            }
            return merged;
        }
        return failed.isValueNode() ? choice.among(rendered, again, failed, base64) : rendered;
    }

    /** The failed revision's item of the same name, or else at the same place in a list of the same length. */
    private static JsonNode counterpart(JsonNode rendered, JsonNode again, JsonNode failed, int index) {
        JsonNode name = rendered.path(index).path("name");
        return name.isString() && name.equals(again.path(index).path("name"))
                ? failed.valueStream()
                        .filter(item -> item.path("name").equals(name))
                        .findFirst()
                        .orElse(MissingNode.getInstance())
                : failed.size() == rendered.size() ? failed.path(index) : MissingNode.getInstance();
    }

    private static String text(JsonNode value, boolean base64) {
        try {
            return base64
                    ? new String(Base64.getMimeDecoder().decode(Json.text(value, "")), UTF_8)
                    : Json.text(value, "");
        } catch (IllegalArgumentException notBase64) {
            return Json.text(value, "");
        }
    }
}
