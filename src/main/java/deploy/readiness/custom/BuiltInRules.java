package deploy.readiness.custom;

import deploy.readiness.custom.KindRule.Case;
import deploy.readiness.custom.KindRule.Outcome;
import deploy.util.Json;
import deploy.yaml.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;

/** The rules in the resource folder {@code groups}. An API group's file is read when its first object is evaluated. */
final class BuiltInRules {
    private static final Map<String, Map<String, KindRule>> BY_GROUP = new ConcurrentHashMap<>();

    private BuiltInRules() {}

    /** The most specific entry: the kind in its group, the kind under the group's domain, then any kind in either. */
    static Optional<KindRule> ruleFor(JsonNode object) {
        String group = Json.text(object, "/apiVersion").replaceFirst("/?[^/]*$", "");
        String domain = group.replaceFirst("^.*\\.([^.]+\\.[^.]+)$", "_.$1");
        for (String kind : List.of(Json.text(object, "/kind"), "*")) {
            for (String file : List.of(group, domain)) {
                KindRule rule =
                        BY_GROUP.computeIfAbsent(file, BuiltInRules::load).get(kind);
                if (rule != null) {
                    return Optional.of(rule);
                }
            }
        }
        return Optional.empty();
    }

    /** The entries of a group's file; none if it has no file. */
    static JsonNode entries(String group) {
        String file = "groups/" + group + ".yaml";
        try (InputStream in = BuiltInRules.class.getResourceAsStream(file)) {
            JsonNode content = in == null ? Json.array() : Yaml.read(in.readAllBytes(), file);
            return content.has("sameAs") ? entries(Json.text(content, "/sameAs")) : content;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Map<String, KindRule> load(String group) {
        Map<String, KindRule> byKind = new HashMap<>();
        for (JsonNode entry : entries(group)) {
            KindRule rule = new KindRule(
                    cases(entry.path("exempt")),
                    expressions(entry.path("silentUnless")),
                    cases(entry.path("cases")),
                    expressions(entry.path("ready")));
            oneOrMany(entry.path("kind")).forEach(kind -> byKind.put(kind.asString(), rule));
        }
        return Map.copyOf(byKind);
    }

    private static List<Case> cases(JsonNode cases) {
        return cases.valueStream()
                .map(each -> new Case(
                        expressions(each.path("when")),
                        Outcome.valueOf(each.path("then").asString("ready").toUpperCase(Locale.ROOT)),
                        each.path("say").stringValueOpt()))
                .toList();
    }

    private static List<Expression> expressions(JsonNode node) {
        return oneOrMany(node).stream().map(BuiltInRules::expression).toList();
    }

    private static Expression expression(JsonNode node) {
        if (node.isString()) {
            return ExpressionParser.parse(node.asString(), "a built-in rule");
        }
        Expression at = ExpressionParser.parse("jsonpath=" + Json.text(node, "/at"), "a built-in rule");
        return new Expression.Like((Expression.OnPath) at, node.required("like").asString());
    }

    private static List<JsonNode> oneOrMany(JsonNode node) {
        return node.isArray() || node.isMissingNode() ? Json.items(node, "") : List.of(node);
    }
}
