package deploy.cli;

import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The help texts, and the flag reference of the manual, all from {@link Flag}. */
final class Help {
    private Help() {}

    static String version() {
        return "deploy "
                + Objects.requireNonNullElse(Help.class.getPackage().getImplementationVersion(), "(not packaged)")
                + "\n";
    }

    static String overview() {
        return "deploy ships a Helm chart, with a verdict that is right, early and explained.\n\nCommands:\n"
                + Stream.of(Command.values())
                        .map(command -> row(command.word() + " " + command.operands, 26, command.summary))
                        .collect(Collectors.joining())
                + "\nEvery other command goes to Helm as it is. For a command's flags: deploy COMMAND --help\n"
                + "For Helm's version: deploy version. For ours: deploy --version\n";
    }

    static String of(Command command) {
        return command.summary + "\n\nUsage:\n  deploy " + command.word() + " " + command.operands + " [flags]\n"
                + "\nFlags of deploy's own (each also as a variable, such as DEPLOY_HELM_BINARY):\n"
                + rows(command, true)
                + "\nHelm's flags:\n" + rows(command, false);
    }

    static String reference() {
        return "# Flags\n\nGenerated from the code: `mvn test -Dtest=HelpTest -Dupdate` writes this page.\n"
                + "Booleans and optional values bind only with `=`, as in `--wait=false`. A flag beats its variable.\n"
                + "\n## deploy's own\n\n" + table(true) + "\n## Helm's\n\n" + table(false);
    }

    private static String rows(Command command, boolean own) {
        return Flag.of(command).stream()
                .filter(flag -> flag.isOurOwn() == own)
                .map(flag -> row(flag.syntax.replace(" ", ", "), 34, flag.help))
                .collect(Collectors.joining());
    }

    private static String row(String left, int width, String right) {
        return "  " + left + " ".repeat(Math.max(2, width - left.length())) + right + "\n";
    }

    private static String table(boolean own) {
        StringBuilder table = new StringBuilder("| Flag | Commands | Meaning | Variable |\n|---|---|---|---|\n");
        for (Flag flag :
                Stream.of(Flag.values()).filter(each -> each.isOurOwn() == own).toList()) {
            String commands = flag.commands.length() == Command.values().length
                    ? "all"
                    : Stream.of(Command.values())
                            .filter(command -> Flag.of(command).contains(flag))
                            .map(Command::word)
                            .collect(Collectors.joining(", "));
            String variable = flag.variable().isEmpty() ? "" : "`" + flag.variable() + "`";
            table.append("| `" + flag.syntax.replace(" ", "`, `") + "` | " + commands + " | " + flag.help + " | "
                    + variable + " |\n");
        }
        return table.toString();
    }
}
