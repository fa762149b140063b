package deploy.apply.fields;

import deploy.kube.ApiException;
import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Mends what Helm 3 lets pass and a server-side apply refuses. The server's own message says where each slip is. */
final class ManifestFixups {
    private static final Pattern UNKNOWN = Pattern.compile("(?m)(?:^ +|\\): )(\\..*): field not declared in schema$");
    private static final Pattern REPEATED =
            Pattern.compile("(?m)(?:^ +|\\): )(\\..*): duplicate entries for key (\\[.*])$");
    private static final Pattern NULL = Pattern.compile("(Invalid|Unsupported) value: \"?null");
    private static final Pattern ITEM = Pattern.compile("\\[(\\d+|(?:\\w*=(?:\"(?:[^\"\\\\]|\\\\.)*\"|[^,\\]]*),?)+)]");
    private static final Pattern KEY = Pattern.compile("(\\w*)=(?:\"((?:[^\"\\\\]|\\\\.)*)\"|([^,\\]]*))");

    private record Field(ObjectNode parent, String name) {}

    private ManifestFixups() {}

    /** Empty if the refusal names nothing that can be mended. */
    static Optional<KubeObject> mend(KubeObject object, ApiException refusal, Consumer<String> warn) {
        KubeObject mended = object.edit(json -> {
            UNKNOWN.matcher(refusal.getMessage()).results().forEach(slip -> {
                find(json, slip.group(1)).forEach(field -> field.parent().remove(field.name()));
                warn.accept(object.id() + ": the unknown field " + slip.group(1).substring(1) + " is ignored");
            });
            REPEATED.matcher(refusal.getMessage()).results().forEach(slip -> {
                find(json, slip.group(1)).forEach(field -> keepLast(field, slip.group(2)));
                warn.accept(object.id() + ": " + slip.group(1).substring(1) + " has " + slip.group(2)
                        + " twice; the last one counts");
            });
            // On a create, the server drops a custom resource's nulls by itself.
            refusal.causes().stream()
                    .filter(cause -> NULL.matcher(cause.message()).lookingAt())
                    .flatMap(cause -> find(json, "." + cause.field()).stream())
                    .filter(field -> field.parent().path(field.name()).isNull())
                    .forEach(field -> field.parent().remove(field.name()));
        });
        return Optional.of(mended).filter(result -> !result.json().equals(object.json()));
    }

    /** Keys may hold dots, so the path is read against the object. */
    private static List<Field> find(JsonNode node, String path) {
        List<Field> found = new ArrayList<>();
        Matcher item = ITEM.matcher(path);
        if (node instanceof ObjectNode object) {
            object.forEachEntry((name, value) -> {
                if (path.equals("." + name)) {
                    found.add(new Field(object, name));
                } else if (path.startsWith("." + name)) {
                    found.addAll(find(value, path.substring(name.length() + 1)));
                }
            });
        } else if (node.isArray() && item.lookingAt()) {
            for (int i = 0; i < node.size(); i++) {
                if (item.group(1).equals(String.valueOf(i)) || hasKey(node.path(i), item.group())) {
                    found.addAll(find(node.path(i), path.substring(item.end())));
                }
            }
        }
        return found;
    }

    /** A key field that the item leaves out has its default, which the message shows. */
    private static boolean hasKey(JsonNode item, String key) {
        List<Boolean> parts = KEY.matcher(key)
                .results()
                .map(part -> {
                    String expected = part.group(2) == null
                            ? part.group(3)
                            : part.group(2).replaceAll("\\\\(.)", "$1");
                    JsonNode actual = part.group(1).isEmpty() ? item : item.path(part.group(1));
                    return actual.isMissingNode()
                            ? expected.isEmpty() || expected.equals("TCP")
                            : Json.text(actual, "").equals(expected);
                })
                .toList();
        return !parts.isEmpty() && !parts.contains(false);
    }

    private static void keepLast(Field field, String key) {
        if (!(field.parent().path(field.name()) instanceof ArrayNode list)) {
            return;
        }
        List<Integer> places = IntStream.range(0, list.size())
                .filter(i -> hasKey(list.path(i), key))
                .boxed()
                .toList();
        Deque<Integer> lastFirst = new ArrayDeque<>();
        for (int n = 1; n < places.size(); n++) {
            int earlier = places.get(n - 1);
            boolean stays = field.name().equals("env") && preserveReferences(list, earlier, places.get(n));
            if (!stays) {
                lastFirst.push(earlier);
            }
        }
        for (int place : lastFirst) {
            list.remove(place);
        }
    }

    /**
     * $(NAME) means the value defined before it, as in PATH=$(PATH):/bin, so references to the earlier definition must
     * outlive it. A plain value is written into them; any other stays, under a name of its own.
     *
     * @return whether the earlier definition stays
     */
    private static boolean preserveReferences(ArrayNode env, int earlier, int next) {
        ObjectNode variable = (ObjectNode) env.path(earlier);
        String name = Json.text(variable, "/name");
        String value = Json.text(variable, "/value");
        boolean plain = !variable.has("valueFrom") && !value.contains("$(");
        String alias = name + "_SHADOWED_" + earlier;
        // $$ is an escaped dollar sign, so $$(NAME) is no reference.
        Pattern reference = Pattern.compile("(?<!\\$)((?:\\$\\$)*)" + Pattern.quote("$(" + name + ")"));
        String replacement = "$1" + Matcher.quoteReplacement(plain ? value : "$(" + alias + ")");
        boolean referenced = false;
        for (int i = earlier + 1; i <= next; i++) {
            Matcher uses = reference.matcher(Json.text(env.path(i), "/value"));
            if (uses.find()) {
                referenced = true;
                ((ObjectNode) env.path(i)).put("value", uses.replaceAll(replacement));
            }
        }
        boolean stays = referenced && !plain;
        if (stays) {
            variable.put("name", alias);
        }
        return stays;
    }
}
