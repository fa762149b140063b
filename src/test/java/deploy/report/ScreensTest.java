package deploy.report;

import static deploy.report.Samples.WEB;
import static deploy.report.Samples.deployment;
import static deploy.report.Samples.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.report.Event.Diagnosis;
import deploy.report.Event.Ending;
import deploy.report.Event.Outcome;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Result;
import deploy.report.Event.Row;
import deploy.report.format.Console;
import deploy.report.format.LiveTable;
import deploy.report.format.Palette;
import deploy.report.format.PlainLog;
import deploy.util.Text;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScreensTest {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final PrintStream out = new PrintStream(bytes, true, UTF_8);
    private final Samples.SetClock clock = new Samples.SetClock();
    private final PlainLog log = new PlainLog(out, clock);
    private final LiveTable table = new LiveTable(out, Palette.PLAIN);

    /** What has been printed since the last call. */
    private String printed() {
        String text = bytes.toString(UTF_8);
        bytes.reset();
        return text;
    }

    private void eachSecond(int seconds, IntFunction<Row> state) {
        for (int second = 0; second <= seconds; second++) {
            log.show(List.of(state.apply(second)));
            clock.seconds++;
        }
    }

    @Test
    void aLongReasonGoesBelowItsRowToFitEightyColumns() {
        table.show(List.of(row("web", "0/2 +2 old", "not scheduled: " + "no node has room ".repeat(8) + "at all", 5)));
        List<String> lines =
                printed().replaceAll("\033\\[[?\\d]*\\w", "").lines().toList();
        assertThat(lines)
                .allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(80))
                .anyMatch(line -> line.contains("at all"));
    }

    @Test
    void theLogSkipsStatesThatDoNotLast() {
        eachSecond(5, second -> row("web", "0/2", "state " + second, second));
        assertThat(printed()).isEmpty();
    }

    @Test
    void theLogPrintsALastingStateOnceAndRemindsEveryThirtySeconds() {
        eachSecond(61, second -> row("web", "0/2", "not scheduled", second));
        assertThat(printed()).isEqualTo("""
                  Deployment/web: 0/2, not scheduled
                Still waiting after 30s for Deployment/web (0/2)
                  Deployment/web: not scheduled
                Still waiting after 1m for Deployment/web (0/2)
                  Deployment/web: not scheduled
                """);
    }

    @Test
    void aRolloutThatNeverStandsStillIsPrintedEveryTenSeconds() {
        eachSecond(25, second -> row("web", second + "/50", "", second));
        assertThat(printed()).isEqualTo("  Deployment/web: 10/50\n  Deployment/web: 20/50\n");
    }

    @Test
    void eachWaitHasItsOwnReminder() {
        eachSecond(20, second -> row("hook", "", "running", second));
        log.show(List.of());
        eachSecond(20, second -> row("web", "", "starting", second));
        assertThat(printed()).doesNotContain("Still waiting");
    }

    @Test
    void theTableIsAlignedAndRedrawnOnlyWhenItChanges() {
        List<Row> rows = List.of(row("web", "1/2", "two\nlines", 65), row("worker", "10/12", "", 5));
        table.show(rows);
        assertThat(Text.printable(printed()).lines().map(String::stripTrailing))
                .containsExactly(
                        "  WAITING FOR        READY  TIME  REASON",
                        "  Deployment/web     1/2    1m5s  two lines",
                        "  Deployment/worker  10/12  5s");
        table.show(rows);
        assertThat(printed()).isEmpty();
    }

    @Test
    void linesScrollAboveTheTableAndItLeavesNothingBehind() {
        String eraseTwoLines = "\r\033[2A\033[J";
        table.show(List.of(row("web", "0/1", "starting", 1)));
        String drawn = printed();
        assertThat(drawn).startsWith("\033[?7l").endsWith("\033[?7h\n");

        table.print("a log line");
        assertThat(printed()).isEqualTo(eraseTwoLines + "a log line\n" + drawn);
        table.show(List.of());
        assertThat(printed()).isEqualTo(eraseTwoLines);
    }

    @Test
    void theTableFitsASmallWindow() {
        table.show(IntStream.range(0, 30)
                .mapToObj(i -> row("x".repeat(60) + i, "0/1", "starting", 1))
                .toList());
        assertThat(Text.printable(printed()).lines())
                .hasSize(12)
                .endsWith("  and 20 more")
                .allMatch(line -> line.length() < 80)
                .anyMatch(line -> line.contains("…") && line.contains("x9 "));
    }

    @Test
    void whatWasReadyAtFirstSightIsNotMentioned() {
        Console console = new Console(log, Palette.PLAIN, false);
        console.accept(new ResourceVerdict(deployment("quiet"), Result.READY, "", Duration.ZERO));
        console.accept(new ResourceVerdict(deployment("held"), Result.READY, "paused", Duration.ZERO));
        console.accept(new ResourceVerdict(WEB, Result.READY, "", Duration.ofSeconds(4)));
        assertThat(printed()).isEqualTo("  Deployment/held: ready (paused)\n  Deployment/web: ready after 4s\n");
    }

    @Test
    void aFailureEndsInOneBlockAfterTheRollback() {
        Events events = new Events(List.of(new Console(log, Palette.PLAIN, false)));
        List<String> pods = List.of("a", "b", "c", "d", "e");
        events.emit(
                new Diagnosis(WEB, "exited with code 3", pods, "main", List.of("one", "two"), List.of(), "Fix it."));
        events.step("Rolling back");
        events.emit(new Ending(Outcome.ROLLED_BACK, "it failed", "Revision 3 runs."));
        assertThat(printed()).isEqualTo("""
                Rolling back

                Deployment/web
                  pods       a, b, c and 2 more
                  container  main
                  cause      exited with code 3
                  log        | one
                             | two
                  try        Fix it.

                Error: it failed
                Revision 3 runs.
                """);
    }

    @Test
    void aTerminalHasTheCauseInItsBlockWithinEightyColumns() {
        String cause = "not scheduled: " + "no node has room ".repeat(8) + "at all";
        Console console = new Console(table, Palette.PLAIN, false);
        console.accept(new Diagnosis(WEB, cause, List.of("a"), "", List.of(), List.of("x".repeat(200)), ""));
        console.accept(new Ending(Outcome.FAILED, "Deployment/web: pod a: " + cause, ""));

        assertThat(printed().lines())
                .allMatch(line -> line.length() <= 80)
                .anyMatch(line -> line.startsWith("  cause      not scheduled"))
                .anyMatch(line -> line.endsWith("at all"))
                .endsWith("Error: Deployment/web (see above)");
    }

    @Test
    void aBlockThatWouldOnlyNameTheObjectIsLeftOut() {
        Console console = new Console(log, Palette.PLAIN, false);
        console.accept(new Diagnosis(WEB, "no room", List.of(), "", List.of(), List.of(), ""));
        console.accept(new Ending(Outcome.FAILED, "Deployment/web: no room", ""));

        assertThat(printed().lines()).containsExactly("Error: Deployment/web: no room");
    }

    @Test
    void aLogOfSeveralFailuresHasEachCauseInItsBlockAndInTheError() {
        Console console = new Console(log, Palette.PLAIN, false);
        console.accept(new Diagnosis(WEB, "no room", List.of(), "", List.of(), List.of(), ""));
        console.accept(new Diagnosis(deployment("db"), "no disk", List.of(), "", List.of(), List.of(), ""));
        console.accept(new Ending(Outcome.FAILED, "Deployment/web: no room, Deployment/db: no disk", ""));

        assertThat(printed().lines())
                .contains("  cause      no room", "  cause      no disk")
                .endsWith("Error: Deployment/web: no room, Deployment/db: no disk");
    }
}
