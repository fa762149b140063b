package deploy.cli;

import deploy.helm.HelmArgument;
import deploy.policy.Scalars;
import deploy.util.DeployException;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A parsed command line. A flag beats its variable, and the last of a repeated flag wins. */
record Arguments(
        Command command,
        List<String> operands,
        List<Given> given,
        List<String> faults,
        Map<String, String> environment) {
    record Given(Flag flag, String value) {}

    /** Throws for the first thing that could not be parsed. */
    void throwIfErrors() {
        if (!faults.isEmpty()) {
            throw new DeployException(faults.get(0));
        }
        given.stream()
                .filter(each -> each.flag().isBoolean())
                .forEach(each -> parse(each.flag(), each.value(), Scalars::bool));
    }

    List<String> operands(int least, int most) {
        if (operands.size() >= least && operands.size() <= most) {
            return operands;
        }
        String count = operands.size() < least
                ? (least == most ? "" : "at least ") + Words.count(least, "argument")
                : (least == most ? "" : "at most ") + Words.count(most, "argument");
        String call = "deploy " + command.word();
        throw new DeployException(
                "\"" + call + "\" requires " + count + "\n\nUsage:  " + call + " " + command.operands + " [flags]");
    }

    List<String> all(Flag flag) {
        return given.stream()
                .filter(each -> each.flag() == flag)
                .map(Given::value)
                .toList();
    }

    boolean has(Flag flag) {
        return !all(flag).isEmpty();
    }

    String text(Flag flag) {
        return value(flag, text -> text).orElse("");
    }

    boolean isOn(Flag flag) {
        return value(flag, Scalars::bool).orElse(false);
    }

    /** @param parser throws IllegalArgumentException, saying what was expected */
    <T> Optional<T> value(Flag flag, Function<String, T> parser) {
        List<String> values = all(flag);
        if (!values.isEmpty()) {
            return Optional.of(parse(flag, values.get(values.size() - 1), parser));
        }
        String text = environment.getOrDefault(flag.variable(), "");
        try {
            return Optional.of(text)
                    .filter(set -> !set.isEmpty() && Flag.of(command).contains(flag))
                    .map(parser);
        } catch (IllegalArgumentException e) {
            if (flag.isOurOwn()) {
                throw new DeployException(
                        "invalid value \"" + text + "\" in " + flag.variable() + ": " + e.getMessage());
            }
            // Helm passes over a variable of its own that it cannot parse.
            return Optional.empty();
        }
    }

    String oneOf(Flag flag, String otherwise, String... choices) {
        return value(flag, text -> {
                    if (!List.of(choices).contains(text)) {
                        throw new IllegalArgumentException("expected one of " + String.join(", ", choices));
                    }
                    return text;
                })
                .orElse(otherwise);
    }

    /**
     * In their order. A boolean that ends up false is left out, which suits a Helm too old to know it, unless it has a
     * variable to beat.
     */
    List<HelmArgument> forHelm() {
        List<HelmArgument> arguments = new ArrayList<>();
        for (Given each : given) {
            Flag flag = each.flag();
            boolean needless =
                    flag.isBoolean() && !isOn(flag) && flag.variable().isEmpty();
            if (flag.use != null && !needless) {
                arguments.add(new HelmArgument(flag.use, flag.longName(), each.value()));
            }
        }
        // Helm never sees HELM_DEBUG, which would make every render quote Secrets.
        if (isOn(Flag.DEBUG) && !has(Flag.DEBUG)) {
            arguments.add(new HelmArgument(HelmArgument.Use.PRINTING, Flag.DEBUG.longName(), "true"));
        }
        return arguments;
    }

    static <T> T parse(Flag flag, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new DeployException(
                    "invalid argument \"" + text + "\" for \"" + flag.longName() + "\" flag: " + e.getMessage());
        }
    }

    /** Never the values, which may be secret. */
    @Override
    public String toString() {
        return command.word();
    }
}
