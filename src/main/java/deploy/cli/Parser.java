package deploy.cli;

import deploy.cli.Arguments.Given;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** Splits a command line as Helm's flag library does. */
final class Parser {
    private Parser() {}

    /** A fault is kept in the result, so that --report can still be honoured. */
    static Arguments parse(Command command, List<String> words, Map<String, String> environment) {
        List<Given> given = new ArrayList<>();
        List<String> faults = new ArrayList<>();
        CommandSpec spec = CommandSpec.create();
        spec.addPositional(
                PositionalParamSpec.builder().index("0..*").type(String[].class).build());
        for (Flag flag : Flag.of(command)) {
            spec.addOption(OptionSpec.builder(flag.names())
                    .type(String.class)
                    .arity(flag.bareValue().isPresent() ? "0..1" : "1")
                    .preprocessor((rest, commandSpec, option, info) -> {
                        // An optional value binds only with =. A required one is the next word, even if that is a flag.
                        boolean attached = "=".equals(info.get("separator"));
                        Optional<String> value = flag.bareValue().isPresent() && !attached
                                ? flag.bareValue()
                                : Optional.of(rest)
                                        .filter(left -> !left.isEmpty())
                                        .map(left -> left.pop());
                        value.ifPresentOrElse(
                                text -> given.add(new Given(flag, text)),
                                () -> faults.add("flag needs an argument: " + flag.longName()));
                        return true;
                    })
                    .build());
        }
        ParseResult result = new CommandLine(spec)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setUnmatchedArgumentsAllowed(true)
                .parseArgs(words.toArray(String[]::new));
        result.unmatched().forEach(word -> faults.add(unknown(word)));
        List<String> operands = List.of(result.matchedPositionalValue(0, new String[0]));
        return new Arguments(command, operands, given, faults, environment);
    }

    /** Without its value, which may be secret, or what picocli has appended. */
    private static String unknown(String word) {
        String flag = word.split("[= ]", 2)[0];
        return flag.startsWith("--") || flag.length() < 2
                ? "unknown flag: " + flag
                : "unknown shorthand flag: '" + flag.charAt(1) + "' in " + flag;
    }
}
