package deploy.report.format;

import deploy.model.ObjectId;
import deploy.report.Event.Row;
import deploy.util.GoDuration;
import deploy.util.Lists;
import deploy.util.Text;
import deploy.util.Words;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The screen for a CI log: a line for each change that lasts, and a periodic reminder of what is still awaited. */
public final class PlainLog implements Screen {
    /** A state is printed once it has lasted this long. A starting pod passes through several in less time. */
    private static final Duration LASTING = Duration.ofSeconds(3);

    /** A large rollout changes all the time, so its state is printed at this interval. */
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(10);

    private static final Duration REMINDER = Duration.ofSeconds(30);
    private static final int MAX_REMINDED = 3;

    private record RowText(String text, Instant since) {
        boolean hasLasted(Duration duration, Instant now) {
            return !now.isBefore(since.plus(duration));
        }
    }

    private final PrintStream out;
    private final Clock clock;
    private final Map<ObjectId, RowText> seen = new HashMap<>();
    private final Map<ObjectId, RowText> printed = new HashMap<>();
    private Instant nextReminder = Instant.MAX;

    public PlainLog(PrintStream out, Clock clock) {
        this.out = out;
        this.clock = clock;
    }

    @Override
    public void print(String lines) {
        out.println(Text.withoutRunnerCommands(lines));
    }

    @Override
    public void show(List<Row> waiting) {
        if (waiting.isEmpty()) {
            seen.clear();
            printed.clear();
            return;
        }
        Instant now = clock.instant();
        if (seen.isEmpty()) {
            nextReminder = now.plus(REMINDER);
        }
        waiting.forEach(row -> printIfChanged(row, now));
        if (!now.isBefore(nextReminder)) {
            nextReminder = now.plus(REMINDER);
            remind(waiting);
        }
    }

    private void printIfChanged(Row row, Instant now) {
        String separator = row.counts().isEmpty() || row.reason().isEmpty() ? "" : ", ";
        RowText fresh = new RowText(row.counts() + separator + row.reason(), now);
        RowText current = seen.merge(row.id(), fresh, (old, next) -> old.text().equals(next.text()) ? old : next);
        RowText last = printed.computeIfAbsent(row.id(), id -> new RowText("", now));
        boolean due = current.hasLasted(LASTING, now) || last.hasLasted(LONGEST_SILENCE, now);
        if (due && !fresh.text().equals(last.text())) {
            printed.put(row.id(), fresh);
            print(Text.oneLine("  " + row.id() + ": " + fresh.text()));
        }
    }

    private void remind(List<Row> waiting) {
        Duration longest = Collections.max(Lists.map(waiting, Row::elapsed));
        List<String> names =
                Lists.map(waiting, row -> row.id() + (row.counts().isEmpty() ? "" : " (" + row.counts() + ")"));
        print(Text.oneLine("Still waiting after " + GoDuration.format(longest) + " for " + Words.some(names)));
        waiting.stream()
                .filter(row -> !row.reason().isEmpty())
                .limit(MAX_REMINDED)
                .forEach(row -> print(Text.oneLine("  " + row.id() + ": " + row.reason())));
    }
}
