package deploy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.cli.Host.Outlet;
import deploy.cli.PlanFlags.PlanOutput;
import deploy.report.DriftReport;
import deploy.report.Events;
import deploy.report.PlanReport;
import deploy.report.RevisionReport;
import deploy.report.Summary;
import deploy.report.SummaryCollector;
import deploy.report.format.Console;
import deploy.report.format.DriftFormat;
import deploy.report.format.GitHubReport;
import deploy.report.format.JsonReport;
import deploy.report.format.JunitReport;
import deploy.report.format.LiveTable;
import deploy.report.format.Palette;
import deploy.report.format.PlainLog;
import deploy.report.format.PlanFormat;
import deploy.report.format.RevisionsFormat;
import deploy.report.format.Screen;
import deploy.util.Lists;
import deploy.util.Parallel;
import deploy.util.TerminalPrompt;
import deploy.util.Text;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * A run's output: Helm's text to stdout, progress to stderr, and reports to their files. Only {@link #deliver} waits for
 * long for a reader, so a full pipe stops neither the run nor the lock's heartbeat.
 */
final class Outputs implements TerminalPrompt.Display {
    /** After a signal, a reader that takes nothing for this long is given up on. */
    private static final Duration STALL = Duration.ofSeconds(2);

    /** Stdout and stderr often lead to one place, so each gets this long to catch up before the other goes on. */
    private static final Duration CATCH_UP = Duration.ofSeconds(1);

    private final Host host;
    private final BaseCommand command;
    private final ParsedFlags flags;
    private final OutputSpool stdout;
    private final OutputSpool stderr;
    private final PrintStream log;
    private final Screen screen;
    private final ReportFiles reports;
    private final Events events;
    private final AtomicBoolean namedReportsOpened = new AtomicBoolean();

    Outputs(Host host, BaseCommand command, ParsedFlags flags) {
        this.host = host;
        this.command = command;
        this.flags = flags;
        // Stdout gets a few texts that are in memory already, and may hold Secrets, so it never goes to a file.
        this.stdout = new OutputSpool(host.stdout().stream(), Long.MAX_VALUE, 0);
        this.stderr = new OutputSpool(host.stderr().stream(), 8 << 20, 1 << 30);
        this.log = new PrintStream(stderr, false, UTF_8);
        // Some CI runners give a job a terminal, and keep every redrawing of it in the log.
        boolean inCi = host.isGitHubActions() || !Set.of("", "false", "0").contains(host.variable("CI"));
        Palette palette = palette(host.stderr());
        this.screen =
                isSmartTerminal(host.stderr()) && !inCi ? new LiveTable(log, palette) : new PlainLog(log, host.clock());
        this.reports = new ReportFiles(this::warnAfterTheEnding);
        this.events = new Events(List.of(
                new SummaryCollector(host.clock(), this::report), new Console(screen, palette, command.global.debug)));
    }

    Events events() {
        return events;
    }

    /** Throws if a report's file cannot be written. The other reports will then hold that error. */
    void openReports() {
        String stepSummary = host.variable("GITHUB_STEP_SUMMARY");
        boolean onlyPlans = command instanceof PlanCommand
                || command instanceof DiffCommand
                || command instanceof DriftCommand
                || command instanceof RevisionsCommand;
        if (host.isGitHubActions() && !stepSummary.isEmpty() && !onlyPlans) {
            reports.addAppending(stepSummary, GitHubReport::stepSummary);
        }
        addReports(path -> path.hasPlaceholders() ? "" : path.template());
    }

    /** Opens the reports whose paths contain {release} or {namespace}. Only the first call has an effect. */
    void openNamedReports(String release, String namespace) {
        if (!namedReportsOpened.getAndSet(true)) {
            addReports(path -> path.hasPlaceholders() ? path.fill(release, namespace) : "");
        }
    }

    private void addReports(Function<ReportPath, String> file) {
        Summary placeholder = Summary.unfinished(host.clock().instant());
        try {
            reports.add(file.apply(new ReportPath(command.reportFlags.json)), JsonReport::of, placeholder);
        } finally {
            reports.add(file.apply(new ReportPath(command.reportFlags.junit)), JunitReport::of, placeholder);
        }
    }

    /**
     * Waits until the readers have taken everything, however slow they are. Once {@code signalled} holds, a reader that
     * has stalled is given up on. Returns false if that cut stdout short.
     */
    boolean deliver(BooleanSupplier signalled) {
        boolean complete = stdout.awaitDelivery(STALL, signalled);
        boolean logIsRead = stderr.awaitDelivery(STALL, signalled);
        for (Runnable write : reports.takeStreamWrites()) {
            CompletableFuture<Void> written = CompletableFuture.runAsync(write, Parallel::background);
            while (!isDone(written, STALL) && !signalled.getAsBoolean()) {
                // A pipe may get its reader at any time.
            }
        }
        if (logIsRead) {
            // A report that failed has added a warning.
            stderr.awaitDelivery(STALL, signalled);
        }
        return complete;
    }

    /** Delivers what it can within a second, because the process is about to halt. */
    void deliverBriefly() {
        isDone(CompletableFuture.runAsync(() -> deliver(() -> true), Parallel::background), CATCH_UP);
    }

    @Override
    public void suspend() {
        if (screen instanceof LiveTable table) {
            table.suspend();
            stderr.awaitDelivery(CATCH_UP);
        }
    }

    @Override
    public void resume() {
        if (screen instanceof LiveTable table) {
            table.resume();
        }
    }

    Palette palette() {
        return palette(host.stdout());
    }

    /** Prints the text unchanged, except that GitHub workflow commands in it are disabled, or in JSON escaped. */
    void print(HelmOutput output) {
        write(output.text(), output.isJson());
    }

    void print(PlanReport plan, PlanOutput format) {
        PlanFormat redacted = new PlanFormat(events.redactor().redact(plan, PlanReport.class));
        String text = switch (format) {
            case TABLE -> redacted.text(palette());
            case JSON -> redacted.json();
            case MARKDOWN -> redacted.markdown();
        };
        write(text, format == PlanOutput.JSON);
    }

    void print(DriftReport drift, PlanOutput format) {
        DriftFormat redacted = new DriftFormat(events.redactor().redact(drift, DriftReport.class));
        String text = switch (format) {
            case TABLE -> redacted.text(palette());
            case JSON -> redacted.json();
            case MARKDOWN -> redacted.markdown();
        };
        write(text, format == PlanOutput.JSON);
    }

    void print(List<RevisionReport> revisions, boolean json) {
        RevisionsFormat redacted = new RevisionsFormat(
                Lists.map(revisions, each -> events.redactor().redact(each, RevisionReport.class)));
        write(json ? redacted.json() : redacted.text(palette()), json);
    }

    /** Strips control characters from a chart's text if stdout is a terminal or a GitHub Actions log. */
    String chartText(String text) {
        return host.stdout().isTerminal() || host.isGitHubActions() ? Text.printable(text) : text;
    }

    private void write(String text, boolean json) {
        stderr.awaitDelivery(CATCH_UP);
        String harmless = !host.isGitHubActions()
                ? text
                : json ? text.replace("##[", "#\\u0023[") : Text.withoutRunnerCommands(text);
        byte[] bytes = harmless.getBytes(UTF_8);
        stdout.write(bytes, 0, bytes.length);
        stdout.awaitDelivery(CATCH_UP);
    }

    private void warnAfterTheEnding(String warning) {
        screen.print("Warning: " + events.redactor().message(warning));
    }

    private void report(Summary summary) {
        if (host.isGitHubActions()) {
            log.print(GitHubReport.annotations(summary));
        }
        reports.write(summary);
    }

    private static boolean isDone(CompletableFuture<Void> work, Duration limit) {
        return work.thenApply(nothing -> true)
                .completeOnTimeout(false, limit.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** --color overrides NO_COLOR, which overrides HELM_COLOR. */
    private Palette palette(Outlet outlet) {
        boolean refused = !host.variable("NO_COLOR").isEmpty();
        return new Palette(
                switch (command.global.color) {
                    case NEVER -> false;
                    case ALWAYS -> flags.has("--color") || !refused;
                    case AUTO -> isSmartTerminal(outlet) && !refused;
                });
    }

    private boolean isSmartTerminal(Outlet outlet) {
        return outlet.isTerminal() && !host.variable("TERM").equals("dumb");
    }

    /** The path of --report or --junit, which may hold {release} and {namespace}. */
    private record ReportPath(String template) {
        boolean hasPlaceholders() {
            return template.contains("{release}") || template.contains("{namespace}");
        }

        String fill(String release, String namespace) {
            return template.replace("{release}", safe(release)).replace("{namespace}", safe(namespace));
        }

        /** A run with a bad name writes its report too, and must not write it to another folder. */
        private static String safe(String name) {
            return name.isEmpty() ? "unknown" : name.replaceAll("[^\\w.-]|^\\.", "_");
        }
    }
}
