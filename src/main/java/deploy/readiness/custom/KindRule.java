package deploy.readiness.custom;

import deploy.expression.Expression;
import deploy.expression.ExpressionResult;
import deploy.expression.Generations;
import deploy.expression.Reading;
import deploy.expression.Reading.Ready;
import deploy.expression.Reading.Unknown;
import deploy.expression.Reading.Waiting;
import deploy.expression.WaitRule;
import deploy.util.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** One entry of a {@link RuleFile}. docs/reference/custom-resources.md explains the fields. */
record KindRule(List<RuleCase> exempt, List<Expression> silentUnless, List<RuleCase> cases, List<Expression> ready) {
    enum CaseOutcome {
        READY,
        UNVERIFIED,
        SERVING,
        WAITING,
        FAILED,
        REJECTED
    }

    record RuleCase(List<Expression> when, CaseOutcome then, Optional<String> say) {
        Optional<Reading> read(JsonNode object) {
            String seen = "its rule says so";
            for (Expression expression : when) {
                Optional<ExpressionResult> found = Lists.first(expression.test(object), ExpressionResult::holdsNow);
                if (found.isEmpty()) {
                    return Optional.empty();
                }
                seen = found.get().description();
            }
            String text = say.orElse("<seen>").replace("<seen>", seen);
            return Optional.of(
                    switch (then) {
                        case READY -> say.isPresent() ? Ready.held(text) : Reading.READY;
                        case UNVERIFIED -> new Unknown(text);
                        case SERVING -> new Waiting(text, true);
                        case WAITING -> new Waiting(text);
                        case FAILED -> Generations.failure(object, text);
                        case REJECTED -> new Reading.Failed(text, true);
                    });
        }
    }

    Reading read(JsonNode object) {
        return first(exempt, Generations.asIfObserved(object))
                .or(() -> Generations.awaitStatus(object))
                .or(() -> unreported(object))
                .or(() -> first(cases, object))
                .or(() -> new WaitRule(ready, List.of()).read(object))
                .orElseGet(() -> {
                    Reading usual = new Conventions(object).read();
                    return usual instanceof Unknown ? new Waiting("its controller has not reported yet") : usual;
                });
    }

    private Optional<Reading> unreported(JsonNode object) {
        Predicate<Expression> holds = sign -> Lists.any(sign.test(object), ExpressionResult::holds);
        boolean reportExpected = silentUnless.isEmpty() || Lists.any(silentUnless, holds);
        return reportExpected ? Optional.empty() : Optional.of(new Unknown("no controller has reported on it"));
    }

    private static Optional<Reading> first(List<RuleCase> cases, JsonNode object) {
        return cases.stream().flatMap(each -> each.read(object).stream()).findFirst();
    }
}
