package deploy.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import deploy.cli.Host.Outlet;
import deploy.common.DeployException;
import deploy.report.Console;
import deploy.report.Events;
import deploy.report.GitHubReport;
import deploy.report.JsonReport;
import deploy.report.JunitReport;
import deploy.report.LiveTable;
import deploy.report.Palette;
import deploy.report.PlainLog;
import deploy.report.Screen;
import deploy.report.Summary;
import deploy.report.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Where a run's words go: Helm's text to stdout, progress to stderr, and reports to their files. */
final class Outputs {
    private final Host host;
    private final Arguments arguments;
    private final List<Consumer<Summary>> reports = new ArrayList<>();
    private final Events events;

    Outputs(Host host, Arguments arguments) {
        this.host = host;
        this.arguments = arguments;
        Outlet stderr = host.stderr();
        Screen screen = isCapable(stderr)
                ? new LiveTable(stderr.stream(), palette(stderr))
                : new PlainLog(stderr.stream(), host.clock());
        this.events = new Events(List.of(
                new Summary.Collector(host.clock(), reports),
                new Console(screen, palette(stderr), arguments.isOn(Flag.DEBUG))));
        if (host.isGitHubActions()) {
            reports.add(summary -> stderr.stream().print(GitHubReport.annotations(summary)));
            String page = host.variable("GITHUB_STEP_SUMMARY");
            if (!page.isEmpty() && arguments.command() != Command.PLAN) {
                reports.add(summary -> writeOrSay(page, GitHubReport.stepSummary(summary), CREATE, APPEND));
            }
        }
    }

    Events events() {
        return events;
    }

    /** Now, so that a path that cannot be written stops the run before it starts, and no earlier report stays. */
    void openReports() {
        open(arguments.text(Flag.REPORT), JsonReport::of);
        open(arguments.text(Flag.JUNIT), JunitReport::of);
    }

    Palette palette() {
        return palette(host.stdout());
    }

    /** For programs to read. A JSON string can hide a runner's command without changing its value. */
    void printData(String text, boolean json) {
        if (json && host.isGitHubActions()) {
            write(text.replace("##[", "#\\u0023["));
        } else {
            printText(text);
        }
    }

    /** Byte for byte, unless a CI runner would take a chart's text for a command. */
    void printText(String text) {
        write(host.isGitHubActions() ? Text.withoutRunnerCommands(text) : text);
    }

    /** Text of the chart's that is about to reach stdout. */
    String foreign(String text) {
        return host.stdout().isTerminal() || host.isGitHubActions() ? Text.printable(text) : text;
    }

    private void write(String text) {
        host.stdout().stream().print(text);
        host.stdout().stream().flush();
    }

    private Palette palette(Outlet outlet) {
        String when = arguments.text(Flag.COLOR);
        boolean refused = when.equals("never") || (!host.variable("NO_COLOR").isEmpty() && !arguments.has(Flag.COLOR));
        return new Palette(!refused
                && (when.equals("always")
                        || (isCapable(outlet) && host.variable("NO_COLOR").isEmpty())));
    }

    private boolean isCapable(Outlet outlet) {
        return outlet.isTerminal() && !host.variable("TERM").equals("dumb");
    }

    private void open(String file, Function<Summary, String> format) {
        if (file.isEmpty()) {
            return;
        }
        try {
            Path folder = Path.of(file).toAbsolutePath().getParent();
            if (folder != null && !Files.exists(folder)) {
                Files.createDirectories(folder);
            }
            Files.writeString(Path.of(file), "");
        } catch (IOException e) {
            throw new DeployException("cannot write " + file + ": " + e, e);
        }
        reports.add(summary -> writeOrSay(file, format.apply(summary)));
    }

    private void writeOrSay(String file, String text, OpenOption... options) {
        try {
            Files.writeString(Path.of(file), text, options);
        } catch (IOException e) {
            host.stderr().stream().println("Warning: cannot write " + file + ": " + e);
        }
    }
}
