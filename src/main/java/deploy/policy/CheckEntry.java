package deploy.policy;

import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One item of a policy file's {@code checks}.
 *
 * @param release the name or pattern of the releases that it is for; empty for all
 */
record CheckEntry(String place, String release, ObjectNode json) {

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

    static CheckEntry parse(JsonNode node, String place) {
        ObjectNode json =
                node.isString() ? Json.object().set("check", node) : PolicyEntry.map(node, place, PolicySchema.CHECK);
        CheckEntry entry = new CheckEntry(place, PolicyEntry.release(json, place), json);
        // A mistake is refused even in an entry for another release.
        entry.check(variable -> Optional.of(""));
        return entry;
    }

    /** @param variables gives the value for each ${NAME} in a header, so that the file need not hold a token */
    Check check(Function<String, Optional<String>> variables) {
        try {
            Optional<Boolean> https = json.optional("https").map(value -> Scalars.bool(Json.text(value, "")));
            Check.Request request = new Check.Request(headers(variables), statuses(), contains());
            return Check.parse(Json.text(json, "/check"), https, request);
        } catch (IllegalArgumentException e) {
            throw new DeployException(place + ": " + e.getMessage());
        }
    }

    private List<Integer> statuses() {
        List<String> texts = PolicyEntry.texts(json.path("status"), place + ": status");
        if (!texts.stream().allMatch(text -> text.matches("[1-5]\\d\\d"))) {
            throw new IllegalArgumentException("status: expected an HTTP status such as 200, or a list of them");
        }
        return Lists.map(texts, Integer::valueOf);
    }

    private String contains() {
        // YAML would turn an unquoted 1.10 into 1.1, which an answer with 1.19 contains too.
        if (json.has("contains")
                && (!json.path("contains").isString()
                        || Json.text(json, "/contains").isEmpty())) {
            throw new IllegalArgumentException(
                    "contains: expected a text; put quotes around one that looks like JSON, a number or a boolean");
        }
        return Json.text(json, "/contains");
    }

    private Map<String, String> headers(Function<String, Optional<String>> variables) {
        if (json.has("headers") && !json.path("headers").isObject()) {
            throw new IllegalArgumentException("headers: expected a map of names and values");
        }
        Map<String, String> headers = new LinkedHashMap<>();
        json.path("headers").forEachEntry((name, template) -> {
            if (!template.isString()) {
                throw new IllegalArgumentException("the header " + name + " needs a text; put quotes around its value");
            }
            String value = VARIABLE.matcher(Json.text(template, ""))
                    .replaceAll(found -> Matcher.quoteReplacement(variables
                            .apply(found.group(1))
                            .orElseThrow(() -> new IllegalArgumentException(
                                    "the header " + name + " needs the variable " + found.group(1)))));
            if (!name.matches("[\\w-]+") || !value.strip().matches("[\\t -~]*")) {

                throw new IllegalArgumentException(
                        "the header " + name + " needs a plain name, and one line of ASCII as its value");
            }
            headers.put(name, value.strip());
        });
        return headers;
    }
}
