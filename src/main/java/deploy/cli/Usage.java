package deploy.cli;

import java.lang.module.ModuleDescriptor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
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
        Optional<ModuleDescriptor> module =
                Optional.ofNullable(Usage.class.getModule().getDescriptor());
        String ofJar = Usage.class.getPackage().getImplementationVersion();
        String version = module.flatMap(ModuleDescriptor::rawVersion).orElse(ofJar);
        return "deploy " + (version == null ? "(not packaged)" : version) + "\n";
    }

    static String overview() {
        CommandSpec root = CommandSpec.create().name("deploy");
        BaseCommand.allSpecs().forEach(command -> root.addSubcommand(command.name(), command));
        root.usageMessage()
                .header(
                        "deploy replaces helm upgrade --wait. It fails early, names the cause, and can try a canary first.")
                .customSynopsis("deploy COMMAND [flags]")
                .commandListHeading("%nCommands:%n")
                .footer(
                        "%nEvery other command goes to Helm as it is. For a command's flags: deploy COMMAND --help",
                        "For Helm's version: deploy version. For ours: deploy --version",
                        "For your shell: " + Completion.USAGE);
        return render(root);
    }

    static String of(CommandSpec command) {
        UsageMessageSpec usage = command.usageMessage().sortOptions(false).longOptionsMaxWidth(36);
        if (usage.description().length > 0) {
            usage.descriptionHeading("%nExample:%n  ");
        }
        usage.sectionMap().put(UsageMessageSpec.SECTION_KEY_OPTION_LIST, Usage::flagLists);
        return render(command);
    }

    private static String flagLists(CommandLine.Help help) {
        List<OptionSpec> options = help.commandSpec().options();
        Map<Boolean, List<OptionSpec>> ours =
                options.stream().collect(Collectors.partitioningBy(option -> new Flag(option).isOurOwn()));
        return "\nFlags of deploy's own (each also as a variable, such as DEPLOY_HELM_BINARY):\n"
                + help.optionListExcludingGroups(ours.get(true)) + "\nHelm's flags:\n"
                + help.optionListExcludingGroups(ours.get(false));
    }

    private static String render(CommandSpec command) {
        command.usageMessage().width(WIDTH).synopsisHeading("%nUsage:%n  ");
        return new CommandLine(command).getUsageMessage(Ansi.OFF);
    }
}
