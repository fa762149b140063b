package deploy.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import deploy.cli.Host.Outlet;
import deploy.report.Events;
import deploy.report.Summary;
import deploy.report.Text;
import deploy.report.format.Console;
import deploy.report.format.GitHubReport;
import deploy.report.format.JsonReport;
import deploy.report.format.JunitReport;
import deploy.report.format.LiveTable;
import deploy.report.format.Palette;
import deploy.report.format.PlainLog;
import deploy.report.format.Screen;
import deploy.util.DeployException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Where a run's words go: Helm's text to stdout, progress to stderr, and reports to their files. */
final class Outputs {
    private final Host host;
    private final BaseCommand command;
    private final ParsedFlags flags;
    private final List<Consumer<Summary>> reports = new ArrayList<>();
    private final Events events;

    Outputs(Host host, BaseCommand command, ParsedFlags flags) {
        this.host = host;
        this.command = command;
        this.flags = flags;
        Outlet stderr = host.stderr();
        // Some CI runners give a job a terminal, and keep every redrawing of it in the log.
        boolean inCi = host.isGitHubActions() || !Set.of("", "false", "0").contains(host.variable("CI"));
        Screen screen = isCapable(stderr) && !inCi
                ? new LiveTable(stderr.stream(), palette(stderr))
                : new PlainLog(stderr.stream(), host.clock());
        this.events = new Events(List.of(
                new Summary.Collector(host.clock(), reports),
                new Console(screen, palette(stderr), command.global.debug)));
        if (host.isGitHubActions()) {
            reports.add(summary -> stderr.stream().print(GitHubReport.annotations(summary)));
            String page = host.variable("GITHUB_STEP_SUMMARY");
            if (!page.isEmpty() && !(command instanceof PlanCommand)) {
                reports.add(summary -> writeOrSay(page, GitHubReport.stepSummary(summary), CREATE, APPEND));
            }
        }
    }

    Events events() {
        return events;
    }

    /** Now, so that a path that cannot be written stops the run before it starts, and no earlier report stays. */
    void openReports() {
        try {
            open(command.reportFlags.json, JsonReport::of);
        } finally {
            open(command.reportFlags.junit, JunitReport::of);
        }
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
    String chartText(String text) {
        return host.stdout().isTerminal() || host.isGitHubActions() ? Text.printable(text) : text;
    }

    private void write(String text) {
        host.stdout().stream().print(text);
        host.stdout().stream().flush();
    }

    /** The flag beats NO_COLOR, which beats HELM_COLOR. */
    private Palette palette(Outlet outlet) {
        boolean refused = !host.variable("NO_COLOR").isEmpty();
        return new Palette(
                switch (command.global.color) {
                    case NEVER -> false;
                    case ALWAYS -> flags.has("--color") || !refused;
                    case AUTO -> isCapable(outlet) && !refused;
                });
    }

    private boolean isCapable(Outlet outlet) {
        return outlet.isTerminal() && !host.variable("TERM").equals("dumb");
    }

    private void open(String file, Function<Summary, String> format) {
        if (file.isEmpty()) {
            return;
        }
        Path path = Path.of(file).toAbsolutePath();
        try {
            Path folder = path.getParent();
            if (folder != null && !Files.exists(folder)) {
                Files.createDirectories(folder);
            }
            // A pipe, or a link such as /dev/stdout, would keep both versions.
            boolean stream = Files.isSymbolicLink(path)
                    || (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path));
            if (!stream) {
                Files.writeString(
                        path, format.apply(Summary.unfinished(host.clock().instant())));
            }
        } catch (IOException e) {
            throw new DeployException(cannotWrite(file, e), e);
        }
        reports.add(summary -> writeOrSay(file, format.apply(summary)));
    }

    private void writeOrSay(String file, String text, OpenOption... options) {
        try {
            Files.writeString(Path.of(file), text, options);
        } catch (IOException e) {
            host.stderr().stream().println("Warning: " + cannotWrite(file, e));
        }
    }

    private static String cannotWrite(String file, IOException error) {
        String reason = error instanceof FileSystemException fault ? fault.getReason() : error.getMessage();
        String unexplained = error instanceof AccessDeniedException ? "Permission denied" : "No such file or directory";
        return "cannot write " + file + ": " + (reason == null ? unexplained : reason);
    }
}
