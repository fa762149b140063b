package deploy.cli;

import deploy.helm.Helm;
import deploy.util.DeployException;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

/** The flags and checks that all commands share. Each flag is an annotated field of a command or of a mixin. */
abstract class BaseCommand {
    /** The commands that deploy implements. The launcher passes every other command to Helm. */
    static final List<String> NAMES = List.of(
            "install", "upgrade", "rollback", "uninstall", "plan", "apply", "wait", "drift", "revisions", "diff");

    final RunFlags runFlags = new RunFlags();
    final ReportFlags reportFlags = new ReportFlags();

    final DetailFlag detail = new DetailFlag();

    @Mixin
    final GlobalFlags global = new GlobalFlags();

    @Mixin
    final ConnectionFlags connection = new ConnectionFlags();

    @Parameters(hidden = true)
    List<String> operands = new ArrayList<>();

    /** What Helm would put before an error at this point of the run. */
    String errorPrefix = "";

    /** Builds only this command. Picocli's subcommands would read every command's annotations on each start. */
    static Optional<BaseCommand> named(String word) {
        return Optional.ofNullable(
                switch (word) {
                    case "install" -> new InstallCommand();
                    case "upgrade" -> new UpgradeCommand();
                    case "rollback" -> new RollbackCommand();
                    case "uninstall", "delete", "del", "un" -> new UninstallCommand();
                    case "plan" -> new PlanCommand();
                    case "apply" -> new ApplyCommand();
                    case "wait" -> new WaitCommand();
                    case "drift" -> new DriftCommand();
                    case "revisions" -> new RevisionsCommand();
                    case "diff" -> new DiffCommand();
                    default -> null;
                });
    }

    /** Builds every command, for the overview and the completion scripts. */
    static List<CommandSpec> allSpecs() {
        return NAMES.stream().map(name -> named(name).orElseThrow().spec()).toList();
    }

    abstract Success run(Invocation invocation);

    /** Comes before the connection is opened. Throws for a bad flag. */
    void prepare(ParsedFlags flags, Host host, Helm helm) {
        flags.throwIfErrors();
    }

    boolean needsHelm() {
        return true;
    }

    CommandSpec spec() {
        return CommandSpec.forAnnotatedObject(this);
    }

    /** Lets a command rewrite its arguments before they are parsed. */
    List<String> respell(List<String> words, Map<String, String> environment) {
        return words;
    }

    /** The release name on the command line, or empty. */
    String namedRelease() {
        return operands.isEmpty() ? "" : operands.get(0);
    }

    /** As in Helm, only an upgrade or a rollback trims the history. */
    int historyMax() {
        return this instanceof UpgradeCommand || this instanceof ApplyCommand || this instanceof RollbackCommand
                ? runFlags.update.historyMax
                : 0;
    }

    /** Warns of each Helm flag that deploy accepts but does not act on. */
    void warnOfIgnoredFlags(Helm helm, Consumer<String> warn) {
        if (asksForServerSideApply()) {
            warn.accept("--server-side has no effect: deploy decides each field itself, and sends a patch");
        }

        if (!global.contentCache.isEmpty() && needsHelm() && helm.major() == 3) {
            warn.accept("--content-cache has no effect with Helm 3");
        }
        if (!global.verbosity.isEmpty()) {
            warn.accept("-v has no effect: --debug shows each request to the cluster");
        }
    }

    boolean asksForServerSideApply() {
        return runFlags.update.serverSide == RunFlags.ServerSideMode.TRUE;
    }

    void requireOperands(int least, int most) {
        if (operands.size() >= least && operands.size() <= most) {
            return;
        }
        String bound = least == most ? "" : operands.size() < least ? "at least " : "at most ";
        String count = bound + Words.count(operands.size() < least ? least : most, "argument");
        Command command = getClass().getAnnotation(Command.class);
        throw new DeployException(
                "\"deploy " + command.name() + "\" requires " + count + "\n\nUsage:  " + command.customSynopsis()[0]);
    }
}
