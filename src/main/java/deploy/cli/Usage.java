package deploy.cli;

import java.lang.module.ModuleDescriptor;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** The help texts, which picocli lays out from the annotations. */
final class Usage {
    private static final int WIDTH = 120;

    private Usage() {}

    static String version() {
        // Only the plain archive has a manifest, and only the self-contained one a module.
        return "deploy "
                + Optional.ofNullable(Usage.class.getModule().getDescriptor())
                        .flatMap(ModuleDescriptor::rawVersion)
                        .or(() -> Optional.ofNullable(Usage.class.getPackage().getImplementationVersion()))
                        .orElse("(not packaged)")
                + "\n";
    }

    static String overview() {
        CommandSpec root = CommandSpec.create().name("deploy");
        BaseCommand.allSpecs().forEach(command -> root.addSubcommand(command.name(), command));
        root.usageMessage()
                .header("deploy ships a Helm chart, with a verdict that is right, early and explained.")
                .customSynopsis("deploy COMMAND [flags]")
                .commandListHeading("%nCommands:%n")
                .footer(
                        "%nEvery other command goes to Helm as it is. For a command's flags: deploy COMMAND --help",
                        "For Helm's version: deploy version. For ours: deploy --version",
                        "For your shell: " + Completion.USAGE);
        return render(root);
    }

    static String of(CommandSpec command) {
        command.usageMessage()
                .sortOptions(false)
                .longOptionsMaxWidth(36)
                .sectionMap()
                .put(
                        UsageMessageSpec.SECTION_KEY_OPTION_LIST,
                        help -> "\nFlags of deploy's own (each also as a variable, such as DEPLOY_HELM_BINARY):\n"
                                + help.optionListExcludingGroups(options(command, true))
                                + "\nHelm's flags:\n"
                                + help.optionListExcludingGroups(options(command, false)));
        return render(command);
    }

    private static List<OptionSpec> options(CommandSpec command, boolean ourOwn) {
        return command.options().stream()
                .filter(option -> new Flag(option).isOurOwn() == ourOwn)
                .toList();
    }

    private static String render(CommandSpec command) {
        command.usageMessage().width(WIDTH).synopsisHeading("%nUsage:%n  ");
        return new CommandLine(command).getUsageMessage(Ansi.OFF);
    }
}
