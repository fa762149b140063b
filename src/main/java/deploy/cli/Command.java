package deploy.cli;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The commands that are ours. The launcher hands every other one to Helm. */
enum Command {
    INSTALL('I', "[NAME] CHART", "Install a chart, and wait for the verdict.", "install"),
    UPGRADE('U', "NAME CHART", "Upgrade a release, and wait for the verdict.", "upgrade"),
    ROLLBACK('R', "NAME [REVISION]", "Restore a revision; by default the last good one before the latest.", "rollback"),
    UNINSTALL('X', "NAME...", "Remove releases.", "uninstall", "delete", "del", "un"),
    PLAN('P', "NAME CHART", "Show what an upgrade or first install would do, and change nothing.", "plan"),
    WAIT('W', "NAME", "Give the verdict on a release that is already applied, and change nothing.", "wait");

    final char letter;
    final String operands;
    final String summary;

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    final List<String> names;

    Command(char letter, String operands, String summary, String... names) {
        this.letter = letter;
        this.operands = operands;
        this.summary = summary;
        this.names = List.of(names);
    }

    static Optional<Command> named(String word) {
        return Stream.of(values())
                .filter(command -> command.names.contains(word))
                .findFirst();
    }

    String word() {
        return names.get(0);
    }
}
