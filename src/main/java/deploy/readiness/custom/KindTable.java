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
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The built-in rules. They are read when the class is first used, so a release of core kinds never pays for them. */
final class KindTable {
    private static final String FILE = "kinds.yaml";
    private static final Map<String, KindRule> RULES = index(source());

    private KindTable() {}

    /** The most specific entry: the kind in its group, the kind under the group's domain, then any kind in either. */
    static Optional<KindRule> ruleFor(JsonNode object) {
        String group = Json.text(object, "/apiVersion").replaceFirst("/?[^/]*$", "");
        String domain = group.replaceFirst("^.*\\.([^.]+\\.[^.]+)$", "*.$1");
        return Stream.of(Json.text(object, "/kind"), "*")
                .flatMap(kind -> Stream.of(group + "/" + kind, domain + "/" + kind))
                .flatMap(key -> Stream.ofNullable(RULES.get(key)))
                .findFirst();
    }

    static JsonNode source() {
        try (InputStream in = Objects.requireNonNull(KindTable.class.getResourceAsStream(FILE))) {
            return Yaml.read(in.readAllBytes(), FILE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Map<String, KindRule> index(JsonNode entries) {
        Map<String, KindRule> rules = new HashMap<>();
        for (JsonNode entry : entries) {
            KindRule rule = new KindRule(
                    cases(entry.path("exempt")),
                    expressions(entry.path("silentUnless")),
                    cases(entry.path("cases")),
                    expressions(entry.path("ready")));
            for (JsonNode group : oneOrMany(entry.path("group"))) {
                for (JsonNode kind : oneOrMany(entry.path("kind"))) {
                    rules.put(group.asString() + "/" + kind.asString(), rule);
                }
            }
        }
        return Map.copyOf(rules);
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
        return oneOrMany(node).stream().map(KindTable::expression).toList();
    }

    private static Expression expression(JsonNode node) {
        if (node.isString()) {
            return ExpressionParser.parse(node.asString(), FILE);
        }
        Expression at = ExpressionParser.parse("jsonpath=" + Json.text(node, "/at"), FILE);
        return new Expression.Like((Expression.OnPath) at, node.required("like").asString());
    }

    private static List<JsonNode> oneOrMany(JsonNode node) {
        return node.isArray() || node.isMissingNode() ? Json.items(node, "") : List.of(node);
    }
}
