package deploy.expression;

import deploy.expression.JsonPath.Segment;
import deploy.util.DeployException;
import deploy.yaml.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what follows {@code kubectl wait --for=}, with or without the quotes that a shell would have removed. */
public final class ExpressionParser {
    /** Tells an editor only how an expression starts. */
    public static final Schema SCHEMA = Schema.matching(".*(condition|jsonpath)=[\\s\\S]+");

    private static final String FORMS =
            "condition=TYPE, condition=TYPE=STATUS, jsonpath={PATH} or jsonpath={PATH}=VALUE";
    private static final String NAME = "(?:\\\\.|[^\\\\.\\[\\]{}()=!<>,@$*'\"\\s])++";
    private static final String QUOTED = "\"[^\"]*\"|'[^']*'";
    private static final String NUMBER = "-?\\d+(?:\\.\\d+)?";

    private final String source;
    private final String where;
    private String rest;

    private ExpressionParser(String source, String where) {
        this.source = source;
        this.where = where;
        this.rest = unquote(source.strip().replaceFirst("^--for[= ]", ""));
    }

    public static Expression parse(String source, String where) {
        return new ExpressionParser(source, where).expression();
    }

    private Expression expression() {
        if (take("condition=").isPresent()) {
            return condition();
        }
        expect("jsonpath=", FORMS);
        return jsonPath();
    }

    private Expression condition() {
        rest = rest.replaceAll("['\"]", "");
        String type = expect("[^=,\\s]+", "a condition's type, such as Ready");
        String status = take("=").isPresent() ? expect("[^=,\\s]+", "a status, such as False") : "True";
        expect("$", "the end of the expression");
        return new Expression.OnCondition(type, status);
    }

    private Expression jsonPath() {
        take("['\"]");
        boolean braced = take("\\{\\s*").isPresent();
        take("\\$");
        if (!rest.startsWith(".") && !rest.startsWith("[")) {
            rest = "." + rest;
        }
        String start = rest;
        JsonPath path = path();
        if (path.segments().isEmpty()) {
            throw expected("a path, such as {.status.phase}");
        }
        String label = start.substring(0, start.length() - rest.length());
        if (braced) {
            expect("\\s*}", "a field, an index, [*], a filter or the closing }");
        }
        take("['\"]");
        if (rest.isEmpty()) {
            return new Expression.OnPath(label, path, Optional.empty());
        }
        expect("=(?!=)", "=VALUE or the end of the expression");
        String value = rest.replaceAll("^['\"]+|['\"]+$", "").strip();
        if (value.isEmpty()) {
            throw expected("a value after =");
        }
        return new Expression.OnPath(label, path, Optional.of(value));
    }

    private JsonPath path() {
        List<Segment> segments = new ArrayList<>();
        while (rest.startsWith(".") || rest.startsWith("[")) {
            segments.add(take("\\.(?!\\[)").isPresent() ? field() : subscript());
        }
        return new JsonPath(List.copyOf(segments));
    }

    private Segment field() {
        return take("\\*").isPresent() ? JsonPath.EVERY : named(expect(NAME, "a field's name"));
    }

    private Segment subscript() {
        take("\\.?\\[");
        Segment segment = take("\\*")
                .map(star -> JsonPath.EVERY)
                .or(() -> take("-?\\d{1,9}").map(digits -> JsonPath.index(Integer.parseInt(digits))))
                .or(() -> take(QUOTED).map(name -> named(unquote(name))))
                .orElseGet(this::filter);
        expect("]", "]");
        return segment;
    }

    private Segment filter() {
        expect("\\?\\(\\s*@", "an index, * or a filter such as ?(@.type==\"Ready\")");
        JsonPath field = path();
        String operator = take("\\s*(==|!=|<=|>=|<|>)\\s*").orElse("").strip();
        String operand = switch (operator) {
            case "" -> "";
            case "==", "!=" ->
                unquote(expect(QUOTED + "|true|false|" + NUMBER, "a string in quotes, a number, true or false"));
            default -> expect(NUMBER, "a number");
        };
        expect("\\s*\\)", "one comparison, such as ==\"Ready\", and then )");
        return new JsonPath.Filter(field, operator, operand);
    }

    private static Segment named(String escaped) {
        return JsonPath.field(escaped.replace("\\", ""));
    }

    private static String unquote(String text) {
        return text.replaceFirst("^(['\"])(.*)\\1$", "$2");
    }

    private Optional<String> take(String pattern) {
        Matcher matcher = Pattern.compile(pattern).matcher(rest);
        if (!matcher.lookingAt()) {
            return Optional.empty();
        }
        rest = rest.substring(matcher.end());
        return Optional.of(matcher.group());
    }

    private String expect(String pattern, String what) {
        return take(pattern).orElseThrow(() -> expected(what));
    }

    private DeployException expected(String what) {
        String place = rest.equals(source) ? "" : rest.isEmpty() ? " at its end" : " at `" + rest + "`";
        return new DeployException(where + ": cannot read `" + source + "`" + place + ": expected " + what);
    }
}
