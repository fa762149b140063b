package deploy.cli;

import deploy.util.Lists;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Decides which flags a saved plan keeps. Those for the chart, the cluster and the output stay out of the file. */
final class SavedFlags {
    /** The mixins, by the names of their fields in the commands. */
    private static final List<String> GROUPS =
            List.of("verdict", "policy", "tracking", "checking", "operation", "apply", "chart", "upgrade", "update");

    /** A command from a file would run with the rights of whoever applies it. The others concern only a dry run or Helm. */
    private static final Set<String> NEVER = Set.of("--check-command", "--diff", "--hide-secret");

    /** Helm's variable is kept too, since the release has another history under another driver. */
    static final String DRIVER = "HELM_DRIVER";

    private SavedFlags() {}

    static List<OptionSpec> in(CommandSpec command) {
        List<OptionSpec> options = Lists.flatMap(
                GROUPS,
                group -> Objects.requireNonNull(command.mixins().get(group)).options());
        return Lists.filter(options, option -> !NEVER.contains(new Flag(option).name()));
    }
}
