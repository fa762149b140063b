package deploy.cli;

import deploy.helm.HelmArgument;
import deploy.util.DeployException;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Stack;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Fills a command's fields under the rules of pflag, Helm's flag library. Picocli splits the arguments, and this class
 * binds the values: picocli would take the next word as an optional value, and its errors are not Helm's. Parsing goes
 * on after an error, so that --report is still honoured.
 * https://github.com/spf13/pflag/blob/69a6addeaa0e/flag.go
 */
final class ParsedFlags {
    private record GivenFlag(Flag flag, String value) {}

    private final List<GivenFlag> given = new ArrayList<>();
    private final List<String> errors = new ArrayList<>();

    private final List<GivenFlag> fromVariables = new ArrayList<>();
    private final List<String> unknown = new ArrayList<>();
    private final List<String> words = new ArrayList<>();

    ParsedFlags(CommandSpec command, List<String> words, Map<String, String> environment) {
        CommandSpec parser = CommandSpec.create();
        command.positionalParameters().forEach(parser::addPositional);
        parse(parser, command.options(), words, environment);
    }

    /** Binds more flags, which a saved plan has kept. */
    void add(List<OptionSpec> options, List<String> more, Map<String, String> variables) {
        parse(CommandSpec.create(), options, more, variables);
    }

    private void parse(
            CommandSpec parser, List<OptionSpec> options, List<String> more, Map<String, String> environment) {
        words.addAll(more);
        List<Flag> flags = Lists.map(options, Flag::new);
        for (Flag flag : flags) {
            parser.addOption(flag.option().toBuilder()
                    .preprocessor((rest, spec, option, info) -> take(flag, rest, "=".equals(info.get("separator"))))
                    .build());
        }
        List<String> unmatched = new CommandLine(parser)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setUnmatchedArgumentsAllowed(true)
                .parseArgs(more.toArray(String[]::new))
                .unmatched();
        // A flag's value may be secret, and picocli appends to the word.
        unmatched.forEach(word -> unknown.add(word.split("[= ]", 2)[0]));
        // An unknown flag is named before a bad value.
        errors.addAll(0, Lists.map(unknown, ParsedFlags::unknownFlag));
        for (Flag flag : flags) {
            if (!has(flag.name())) {
                flag.variable().ifPresent(name -> readVariable(flag, name, environment.getOrDefault(name, "")));
            }
        }
    }

    static String invalidArgument(String flag, String value, String expected) {
        return "invalid argument \"" + value + "\" for \"" + flag + "\" flag: " + expected;
    }

    /** Throws for the first thing that could not be parsed. */
    void throwIfErrors() {
        if (!errors.isEmpty()) {
            throw new DeployException(errors.get(0));
        }
    }

    List<String> unknown() {
        return unknown;
    }

    /** Those of these flags that were given, each as --name=value. */
    List<String> words(Set<String> flags) {
        return Lists.map(
                Lists.filter(given, each -> flags.contains(each.flag().name())),
                each -> lastTyped(longNames(each.flag())) + "=" + each.value());
    }

    private static String[] longNames(Flag flag) {
        return Stream.of(flag.option().names())
                .filter(name -> name.startsWith("--"))
                .toArray(String[]::new);
    }

    /** The variables that stood in for these flags. */
    Map<String, String> variables(Set<String> flags) {
        Map<String, String> variables = new LinkedHashMap<>();
        Lists.filter(
                        fromVariables,
                        each -> flags.contains(each.flag().name())
                                && !each.value().isEmpty())
                .forEach(each -> variables.put(each.flag().variable().orElseThrow(), each.value()));
        return variables;
    }

    /** Whether the flag is on the command line. Its variable does not count. */
    boolean has(String flag) {
        return !values(flag).isEmpty();
    }

    List<String> values(String flag) {
        return Lists.map(Lists.filter(given, it -> flag.equals(it.flag().name())), it -> it.value());
    }

    /** The flag's values on the command line, or else those of its variable. */
    List<String> effectiveValues(String flag) {
        List<GivenFlag> variables =
                Lists.filter(fromVariables, it -> flag.equals(it.flag().name()));
        List<String> set = Lists.flatMap(variables, it -> it.flag().valuesIn(it.value()));
        return Lists.concat(values(flag), Lists.filter(set, value -> !value.isEmpty()));
    }

    /** Which of a flag's names was typed last; the first name if none was. */
    String lastTyped(String... names) {
        List<String> typed = Lists.map(words, word -> word.split("=", 2)[0]);
        return Lists.last(typed, List.of(names)::contains).orElse(names[0]);
    }

    /**
     * The flags to pass to Helm, in their order. A false boolean is left out, since an older Helm may not know the
     * flag, unless it has to override an environment variable.
     */
    List<HelmArgument> forHelm() {
        List<HelmArgument> arguments = new ArrayList<>();
        for (GivenFlag each : given) {
            Flag flag = each.flag();
            if (!Boolean.FALSE.equals(flag.option().getValue())
                    || flag.variable().isPresent()) {
                flag.helmUse().ifPresent(use -> arguments.add(new HelmArgument(use, flag.name(), each.value())));
            }
        }
        return arguments;
    }

    /** An optional value binds only with =. A required one is the next word, even if that is a flag. */
    @SuppressWarnings("JdkObsolete") // picocli hands over a Stack.
    private boolean take(Flag flag, Stack<String> rest, boolean attached) {
        Optional<String> bare = attached ? Optional.empty() : flag.bareValue();
        if (bare.isEmpty() && rest.isEmpty()) {
            errors.add("flag needs an argument: " + flag.name());
            return true;
        }
        String value = bare.orElseGet(rest::pop);
        given.add(new GivenFlag(flag, value));
        try {
            flag.set(value);
        } catch (IllegalArgumentException e) {
            errors.add(invalidArgument(flag.name(), value, String.valueOf(e.getMessage())));
        }
        return true;
    }

    private void readVariable(Flag flag, String name, String value) {
        fromVariables.add(new GivenFlag(flag, value));
        try {
            Lists.filter(flag.valuesIn(value), text -> !text.isEmpty()).forEach(flag::set);
        } catch (IllegalArgumentException e) {
            // Helm ignores a variable of its own that it cannot parse.
            if (flag.isOurOwn()) {
                errors.add("invalid value \"" + value + "\" in " + name + ": " + e.getMessage());
            }
        }
    }

    /** Helm's error for an unknown flag. */
    private static String unknownFlag(String flag) {
        boolean shorthand = !flag.startsWith("--") && flag.length() >= 2;
        return shorthand ? "unknown shorthand flag: '" + flag.charAt(1) + "' in " + flag : "unknown flag: " + flag;
    }
}
