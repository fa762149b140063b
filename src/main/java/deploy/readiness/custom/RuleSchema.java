package deploy.readiness.custom;

import deploy.expression.ExpressionParser;
import deploy.yaml.Schema;
import java.util.List;

/** The keys of a file of rules. SchemasTest writes share/schemas/rules.json from here. */
public final class RuleSchema {
    static final String GROUP_REGEX = "(\\*\\.)?[a-z0-9-]+(\\.[a-z0-9-]+){1,126}";
    static final String KIND_REGEX = "\\*|[A-Za-z][A-Za-z0-9-]*";
    static final List<String> OUTCOMES = List.of("ready", "unverified", "serving", "waiting", "failed", "rejected");

    private static final Schema STRING = Schema.type("string");
    private static final Schema GROUP = Schema.matching(GROUP_REGEX);
    private static final Schema EXPRESSION = Schema.named("expression");
    private static final Schema AT = Schema.map().with("at", STRING, "A path in the object, such as .status.phase.");
    private static final Schema IN_GROUP =
            Schema.map().with("group", GROUP, "The API group, or *.DOMAIN for many. The default is the file's name.");

    static final Schema NOT = Schema.map()
            .with("not", Schema.anyOf(EXPRESSION), "Holds when this expression does not.")
            .requiring("not");
    static final Schema BELOW = AT.with("below", STRING, "Holds when the count is lower than the one at this path.")
            .requiring("at", "below");
    static final Schema LIKE = AT.with(
                    "like", STRING, "Holds when this regular expression matches a part of the value.")
            .requiring("at", "like");

    static final Schema CASE = Schema.map()
            .with("when", EXPRESSION.oneOrList(), "The case applies when all of these hold.")
            .with("then", Schema.oneOf(OUTCOMES), "The verdict. The default is ready.")
            .with("say", STRING, "The note or the cause. <seen> stands for what the last expression saw.")
            .requiring("when");

    static final Schema RULE = IN_GROUP.with(
                    "kind", Schema.matching(KIND_REGEX).oneOrList(), "The kinds that the rule is for, or * for all.")
            .with("exempt", CASE.oneOrList(), "Cases that apply even if status.observedGeneration is behind.")
            .with("silentUnless", EXPRESSION.oneOrList(), "Until one of these holds, the object is unverified.")
            .with("cases", CASE.oneOrList(), "The first case that applies decides.")
            .with("ready", EXPRESSION.oneOrList(), "If no case applies, all of these must hold.")
            .requiring("kind");

    static final Schema SAME_AS = IN_GROUP.with("sameAs", GROUP, "The API group whose built-in rules this one shares.")
            .requiring("sameAs");

    private RuleSchema() {}

    public static Schema file() {
        return Schema.anyOf(RULE.list(), SAME_AS)
                .defining("expression", Schema.anyOf(ExpressionParser.SCHEMA, NOT, BELOW, LIKE));
    }
}
