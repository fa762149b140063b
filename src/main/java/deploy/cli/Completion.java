package deploy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.DeployException;
import deploy.util.Lists;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;

/** Fills in the completion script for a shell. Picocli's generator has no fish, and cannot delegate to Helm. */
final class Completion {
    static final String USAGE = "deploy completion bash|zsh|fish";

    private final List<CommandSpec> commands = BaseCommand.allSpecs();

    String script(List<String> words) {
        List<String> shells = Lists.filter(words, word -> !word.equals("--no-descriptions"));
        if (shells.size() != 1 || !shells.get(0).matches("bash|zsh|fish")) {
            throw new DeployException("\"deploy completion\" requires a shell\n\nUsage:  " + USAGE);
        }
        boolean fish = shells.get(0).equals("fish");
        Stream<String> rules = commands.stream().flatMap(fish ? Completion::fishRules : Completion::caseRules);
        return template(shells.get(0))
                .replace("@COMMANDS@", String.join(" ", BaseCommand.NAMES))
                .replace("@OWN_WITH_VALUE@", ownFlags(true, fish ? " " : " | "))
                .replace("@OWN_SWITCHES@", ownFlags(false, fish ? " " : " | "))
                .replace("@TABLE@", rules.collect(Collectors.joining("\n")));
    }

    /** Helm's completion gives up at a flag that it does not know, so the scripts take these out. */
    private String ownFlags(boolean withValue, String separator) {
        return commands.stream()
                .flatMap(Completion::flags)
                .filter(flag -> flag.isOurOwn() && flag.bareValue().isEmpty() == withValue)
                .map(flag -> ":" + flag.name())
                .distinct()
                .collect(Collectors.joining(separator));
    }

    /** The shell's case branches: one lists the command's flags, and one for each enum flag lists its values. */
    private static Stream<String> caseRules(CommandSpec command) {
        Stream<String> longNames = flags(command).flatMap(Completion::names).filter(name -> name.startsWith("--"));
        return Stream.concat(
                Stream.of(caseRule(command.names().stream(), longNames.toList())),
                flags(command)
                        .filter(flag -> !values(flag).isEmpty())
                        .map(flag -> caseRule(names(flag).map(name -> command.name() + " " + name), values(flag))));
    }

    private static String caseRule(Stream<String> patterns, List<String> offers) {
        return patterns.collect(Collectors.joining("' | '", "  '", "') printf '%s\\n' ")) + String.join(" ", offers)
                + " ;;";
    }

    private static Stream<String> fishRules(CommandSpec command) {
        String own = "complete -c deploy -n __fish_use_subcommand -a " + command.name() + " -d "
                + fishQuoted(command.usageMessage().header()[0]);
        return Stream.concat(Stream.of(own), flags(command).map(flag -> fishRule(command, flag)));
    }

    private static String fishRule(CommandSpec command, Flag flag) {
        String anyValue = flag.bareValue().isEmpty() ? " -r" : "";
        String value = values(flag).isEmpty() ? anyValue : " -x -a " + fishQuoted(String.join(" ", values(flag)));
        return "complete -c deploy -n " + fishQuoted("__fish_seen_subcommand_from " + String.join(" ", command.names()))
                + names(flag)
                        .map(name -> name.startsWith("--") ? " -l " + name.substring(2) : " -s " + name.substring(1))
                        .collect(Collectors.joining())
                + value + " -d " + fishQuoted(flag.option().description()[0]);
    }

    private static String fishQuoted(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }

    private static Stream<Flag> flags(CommandSpec command) {
        return command.options().stream().map(Flag::new);
    }

    private static Stream<String> names(Flag flag) {
        return Stream.of(flag.option().names());
    }

    /** The values to offer for an enum flag that requires one. */
    private static List<String> values(Flag flag) {
        Class<?> type = flag.option().type();
        return type.isEnum() && flag.bareValue().isEmpty() ? Converters.words(type) : List.of();
    }

    private static String template(String shell) {
        try (InputStream in = Objects.requireNonNull(Completion.class.getResourceAsStream("completion." + shell))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
