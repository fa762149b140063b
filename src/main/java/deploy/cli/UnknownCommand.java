package deploy.cli;

import deploy.util.DeployException;
import deploy.util.Words;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Helm's error for a mistyped command, with ours among the suggestions. */
final class UnknownCommand {
    /** The edit distance within which Cobra, Helm's command library, suggests a command. Picocli ranks differently. */
    private static final int MAX_EDITS = 2;

    private UnknownCommand() {}

    static DeployException error(String word, List<String> helmCommands) {
        String typed = word.toLowerCase(Locale.ROOT);
        String near = Stream.concat(BaseCommand.NAMES.stream(), helmCommands.stream())
                .distinct()
                .filter(command -> command.startsWith(typed) || Words.edits(typed, command) <= MAX_EDITS)
                .map(command -> "\t" + command + "\n")
                .collect(Collectors.joining());
        return new DeployException("unknown command \"" + word + "\" for \"deploy\"\n"
                + (near.isEmpty() ? "" : "\nDid you mean this?\n" + near + "\n")
                + "Run 'deploy --help' for usage.");
    }
}
