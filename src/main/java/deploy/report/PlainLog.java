package deploy.report;

import deploy.common.GoDuration;
import deploy.common.Words;
import deploy.manifest.ObjectId;
import deploy.report.Event.Row;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A CI log: a line for each change, and a reminder when nothing has changed for long. */
public final class PlainLog implements Screen {
    private static final Duration REMINDER = Duration.ofSeconds(30);

    private final PrintStream out;
    private final Clock clock;
    private final Map<ObjectId, String> told = new HashMap<>();
    private Instant reminded;

    public PlainLog(PrintStream out, Clock clock) {
        this.out = out;
        this.clock = clock;
        this.reminded = clock.instant();
    }

    @Override
    public void print(String lines) {
        out.println(Text.withoutRunnerCommands(lines));
    }

    @Override
    public void show(List<Row> waiting) {
        if (told.isEmpty()) {
            reminded = clock.instant();
        }
        for (Row row : waiting) {
            String state = row.counts().isEmpty() || row.reason().isEmpty()
                    ? row.counts() + row.reason()
                    : row.counts() + ", " + row.reason();
            if (!state.equals(told.put(row.id(), state))) {
                print(Text.oneLine(Text.printable("  " + row.id() + ": " + state)));
            }
        }
        if (waiting.isEmpty()) {
            told.clear();
        } else if (!clock.instant().isBefore(reminded.plus(REMINDER))) {
            reminded = clock.instant();
            print(Text.printable(
                    "Still waiting after " + GoDuration.format(waiting.get(0).elapsed()) + " for "
                            + Words.some(waiting.stream().map(Row::id).toList())));
        }
    }
}
