package deploy.expression;

import deploy.expression.Reading.Waiting;
import deploy.util.DeployException;
import deploy.util.Lists;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A user's rule: all of {@code ready} must hold, and any of {@code failed} fails. */
public record WaitRule(List<Expression> ready, List<Expression> failed) {
    /** Each of {@code ready} and {@code failed} is a missing node, one expression or a list of them. */
    public static WaitRule parse(JsonNode ready, JsonNode failed, String where) {
        return new WaitRule(expressions(ready, where + ": ready"), expressions(failed, where + ": failed"));
    }

    /** Empty when the rule has no {@code ready} and nothing has failed: the kind's own rule then decides. */
    public Optional<Reading> read(JsonNode object) {
        Optional<Reading> behind = Generations.awaitStatus(object);
        return behind.or(() -> failure(object)).or(() -> readiness(object));
    }

    private Optional<Reading> failure(JsonNode object) {
        List<ExpressionResult> found = Lists.filter(results(failed, object), ExpressionResult::holds);
        return Lists.first(found, ExpressionResult::holdsNow)
                .map(result -> Generations.failure(object, result.description()))
                .or(() -> found.stream().findFirst().map(stale -> Generations.await(object)));
    }

    private Optional<Reading> readiness(JsonNode object) {
        if (ready.isEmpty()) {
            return Optional.empty();
        }
        return Lists.first(results(ready, object), result -> !result.holdsNow())
                .<Reading>map(unmet -> unmet.stale() ? Generations.await(object) : new Waiting(unmet.description()))
                .or(() -> Optional.of(Reading.READY));
    }

    private static List<ExpressionResult> results(List<Expression> expressions, JsonNode object) {
        return Lists.flatMap(expressions, expression -> expression.test(object));
    }

    private static List<Expression> expressions(JsonNode node, String where) {
        if (node.isMissingNode()) {
            return List.of();
        }
        Stream<JsonNode> items = node.isArray() && !node.isEmpty() ? node.valueStream() : Stream.of(node);
        return items.map(item -> expression(item, where)).toList();
    }

    private static Expression expression(JsonNode node, String where) {
        if (!node.isString()) {
            throw new DeployException(
                    where + ": expected an expression such as condition=Ready, or a list of them, but found " + node);
        }
        return ExpressionParser.parse(node.asString(), where);
    }
}
