package deploy.report;

import static deploy.report.Samples.deployment;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.ObjectId;
import deploy.report.Event.Ending;
import deploy.report.Event.Outcome;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Result;
import deploy.report.format.Console;
import deploy.report.format.GitHubReport;
import deploy.report.format.JsonReport;
import deploy.report.format.JunitReport;
import deploy.report.format.LiveTable;
import deploy.report.format.Palette;
import deploy.report.format.PlainLog;
import deploy.util.Json;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class UnverifiedTest {
    private static final String SENTENCE = "Unverified: Widget/w passed with no sign that it works.";

    private final ByteArrayOutputStream terminal = new ByteArrayOutputStream();
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final List<Summary> summaries = new ArrayList<>();
    private final Clock clock = new Samples.SetClock();
    private final Events events = new Events(List.of(
            new Console(new LiveTable(new PrintStream(terminal, true, UTF_8), Palette.PLAIN), Palette.PLAIN, false),
            new Console(new PlainLog(new PrintStream(log, true, UTF_8), clock), Palette.PLAIN, false),
            new SummaryCollector(clock, summaries::add)));

    private void widget(String name, Result result) {
        events.emit(new ResourceVerdict(
                new ObjectId("example.com", "Widget", "prod", name), result, "it has no status", Duration.ZERO));
    }

    /** More resources are ready before it than a summary has rows for, and more after it than a screen has lines. */
    private Summary run(String error) {
        events.emit(new Event.Started("shop", "prod", 2));
        for (int i = 0; i < 120; i++) {
            events.emit(new ResourceVerdict(deployment("d" + i), Result.READY, "", Duration.ofSeconds(1)));
            if (i == 60) {
                widget("w", Result.UNVERIFIED);
                widget("late", Result.UNVERIFIED);
            }
        }
        widget("late", Result.READY);
        events.emit(new Ending(error.isEmpty() ? Outcome.DEPLOYED : Outcome.FAILED, error, ""));
        return summaries.get(0);
    }

    @Test
    void theTerminalAndTheLogEndWithIt() {
        run("");
        assertThat(terminal.toString(UTF_8).lines()).last().asString().contains(SENTENCE);
        assertThat(log.toString(UTF_8).lines()).last().isEqualTo(SENTENCE);
    }

    @Test
    void aFailureEndsWithItsError() {
        run("it broke");
        assertThat(log.toString(UTF_8)).endsWith("Error: it broke\n").doesNotContain(SENTENCE);
    }

    @Test
    void eachReportSaysIt() {
        Summary summary = run("");

        assertThat(Json.parse(JsonReport.of(summary)).path("unverified").findValuesAsString("name"))
                .containsExactly("w");
        assertThat(JunitReport.of(summary)).containsOnlyOnce("<skipped message=\"unverified: it has no status\"");
        assertThat(GitHubReport.annotations(summary)).isEqualTo("::warning title=deploy shop::" + SENTENCE + "\n");
        assertThat(GitHubReport.stepSummary(summary)).contains(SENTENCE, "| unverified |");
    }
}
