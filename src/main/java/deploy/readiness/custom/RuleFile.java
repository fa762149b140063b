package deploy.readiness.custom;

import deploy.expression.Expression;
import deploy.expression.ExpressionParser;
import deploy.model.ObjectId;
import deploy.readiness.custom.KindRule.CaseOutcome;
import deploy.readiness.custom.KindRule.RuleCase;
import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.yaml.Yaml;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/** A file of rules, built in or a user's, checked as it is read. docs/reference/custom-resources.md explains the format. */
public record RuleFile(Map<GroupKind, KindRule> rules) {

    /** An entry with no {@code group} takes it from the file's name, as the built-in ones do. */
    public static RuleFile read(InputStream in, String file, Set<GroupKind> judgedInCode) {
        Yaml.Source source = Yaml.source(in, file);
        String name = file.replaceFirst(".*[/\\\\]", "");
        String group = name.replaceFirst("\\.(ya?ml|json)$", "").replaceFirst("^_", "*");
        try {
            return new RuleFile(rules(source.content(), group, judgedInCode));
        } catch (RuleNode.Mistake mistake) {
            throw source.error(mistake.place, String.valueOf(mistake.getMessage()));
        }
    }

    static Map<GroupKind, KindRule> rules(JsonNode content, String filesGroup, Set<GroupKind> judgedInCode) {
        RuleNode root = new RuleNode(content, JsonPointer.empty());
        if (root.has("sameAs")) {
            root.checkKeys(RuleSchema.SAME_AS);
            return rules(shared(root.get("sameAs")), group(root, filesGroup), judgedInCode);
        }
        if (!content.isArray() && !content.isNull()) {
            throw root.mistake("expected a list of rules, each starting with \"- kind:\" or \"- group:\"");
        }
        Map<GroupKind, KindRule> rules = new HashMap<>();
        for (RuleNode entry : content.isNull() ? List.<RuleNode>of() : root.items()) {
            KindRule rule = rule(entry);
            String group = group(entry, filesGroup);
            for (RuleNode kind : notEmpty(entry.require("kind"))) {
                if (rules.put(key(group, kind, judgedInCode), rule) != null) {
                    throw kind.mistake("a second rule for " + kind.json().asString() + " in " + group);
                }
            }
        }
        return rules;
    }

    private static JsonNode shared(RuleNode sameAs) {
        JsonNode content =
                BuiltInRules.content(sameAs.textLike(RuleSchema.GROUP_REGEX, "an API group, such as cert-manager.io"));
        if (content.isEmpty()) {
            throw sameAs.mistake(
                    "there are no built-in rules for " + sameAs.json().asString());
        }
        return content;
    }

    private static String group(RuleNode entry, String filesGroup) {
        if (entry.has("group")) {
            return entry.get("group")
                    .textLike(RuleSchema.GROUP_REGEX, "a custom resource's API group, such as example.com");
        }
        if (!filesGroup.matches(RuleSchema.GROUP_REGEX)) {
            throw entry.mistake("\"group\" is missing, and the file is not named for one, as example.com.yaml is");
        }
        return filesGroup;
    }

    /** A rule for a kind that is judged in code would never be used. */
    private static GroupKind key(String group, RuleNode node, Set<GroupKind> judgedInCode) {
        String kind = node.textLike(RuleSchema.KIND_REGEX, "a kind, such as Certificate, or \"*\"");
        if (!new ObjectId(group, kind, "", "").isCustom() || judgedInCode.contains(new GroupKind(group, kind))) {
            throw node.mistake(kind + " in " + group + " takes no such rule; give it `ready` in a --policy file");
        }
        return new GroupKind(group, kind);
    }

    private static KindRule rule(RuleNode entry) {
        entry.checkKeys(RuleSchema.RULE);
        List<RuleCase> exempt = cases(entry.get("exempt"));
        List<Expression> signs = expressions(notEmpty(entry.get("silentUnless")));
        return new KindRule(exempt, signs, cases(entry.get("cases")), expressions(notEmpty(entry.get("ready"))));
    }

    private static List<RuleNode> notEmpty(RuleNode node) {
        if (node.json().isArray() && node.json().isEmpty()) {
            throw node.mistake("expected one value or more, but the list is empty");
        }
        return node.items();
    }

    private static List<RuleCase> cases(RuleNode cases) {
        return Lists.map(cases.items(), RuleFile::oneCase);
    }

    private static RuleCase oneCase(RuleNode node) {
        node.checkKeys(RuleSchema.CASE);
        String then = node.has("then")
                ? node.get("then")
                        .textLike(
                                String.join("|", RuleSchema.OUTCOMES),
                                "one of " + String.join(", ", RuleSchema.OUTCOMES))
                : "ready";
        return new RuleCase(
                expressions(node.require("when").items()),
                CaseOutcome.valueOf(then.toUpperCase(Locale.ROOT)),
                node.has("say") ? Optional.of(node.get("say").text("text")) : Optional.empty());
    }

    private static List<Expression> expressions(List<RuleNode> nodes) {
        return Lists.map(nodes, RuleFile::expression);
    }

    private static Expression expression(RuleNode node) {
        if (!node.json().isObject()) {
            return parse(node, node.text("an expression, such as condition=Ready"));
        }
        if (node.has("not")) {
            node.checkKeys(RuleSchema.NOT);
            return new Expression.Not(expression(node.get("not")));
        }
        if (node.has("below")) {
            node.checkKeys(RuleSchema.BELOW);
            return new Expression.Below(path(node.require("at")), path(node.get("below")));
        }
        node.checkKeys(RuleSchema.LIKE, RuleSchema.BELOW, RuleSchema.NOT);
        return new Expression.Like(path(node.require("at")), pattern(node.require("like")));
    }

    private static Expression.OnPath path(RuleNode node) {
        String expected = "a path, such as .status.phase";
        if (parse(node, "jsonpath=" + node.text(expected)) instanceof Expression.OnPath path
                && path.value().isEmpty()) {
            return path;
        }
        throw node.mistake("expected " + expected + ", with no value after it");
    }

    private static String pattern(RuleNode node) {
        try {
            return Pattern.compile(node.text("a regular expression in quotes")).pattern();
        } catch (PatternSyntaxException e) {
            throw node.mistake("not a regular expression: " + e.getDescription());
        }
    }

    private static Expression parse(RuleNode node, String expression) {
        try {
            return ExpressionParser.parse(expression, "bad expression");
        } catch (DeployException e) {
            throw node.mistake(String.valueOf(e.getMessage()));
        }
    }
}
