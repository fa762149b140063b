package deploy.report.format;

import deploy.report.Event.Row;
import deploy.util.GoDuration;
import deploy.util.Text;
import deploy.util.Words;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The screen for a terminal: lines scroll above a table that is redrawn in place. */
public final class LiveTable implements Screen {
    private static final int MAX_ROWS = 10;
    private static final int WIDEST_NAME = 40;
    private static final int COLUMNS = 80;

    /** The lines of wrapped reasons that all rows share, so that the table fits a terminal of 24 lines. */
    private static final int MAX_REASON_LINES = 10;

    private static final String INDENT = "    ";
    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";

    private final PrintStream out;
    private final Palette palette;
    private List<String> drawn = List.of();
    private int suspensions;

    public LiveTable(PrintStream out, Palette palette) {
        this.out = out;
        this.palette = palette;
    }

    @Override
    public synchronized void print(String lines) {
        draw(lines + "\n", drawn);
    }

    @Override
    public synchronized void show(List<Row> waiting) {
        List<String> table = waiting.isEmpty() || suspensions > 0 ? List.of() : table(waiting);
        if (!table.equals(drawn)) {
            draw("", table);
        }
    }

    /** Erases the table, and draws none until {@link #resume}. */
    public synchronized void suspend() {
        suspensions++;
        show(List.of());
    }

    public synchronized void resume() {
        suspensions--;
    }

    private List<String> table(List<Row> waiting) {
        List<Row> rows = waiting.stream().limit(MAX_ROWS).toList();
        int names = width(rows, "WAITING FOR", LiveTable::name);
        int counts = width(rows, "READY", Row::counts);
        int times = width(rows, "TIME", LiveTable::time);
        // With wrapping off, text that overflows overwrites the last column, so each row ends in a space.
        String layout = "  %-" + names + "s  %-" + counts + "s  %-" + times + "s  %s ";
        List<String> table = new ArrayList<>();
        table.add(palette.dim(layout.formatted("WAITING FOR", "READY", "TIME", "REASON")));
        int linesEach = Math.max(1, MAX_REASON_LINES / rows.size());
        for (Row row : rows) {
            String reason = Text.oneLine(row.reason());
            boolean fits = layout.formatted("", "", "", reason).length() <= COLUMNS;
            List<String> below = fits ? List.of() : Words.wrap(reason, COLUMNS - INDENT.length() - 1, linesEach);
            table.add(layout.formatted(name(row), row.counts(), time(row), fits ? palette.yellow(reason) : ""));
            below.forEach(line -> table.add(INDENT + palette.yellow(line) + " "));
        }
        if (waiting.size() > rows.size()) {
            table.add("  and " + (waiting.size() - rows.size()) + " more");
        }
        return table;
    }

    /** Shortens a long name in the middle, because the names in a release differ at their ends. */
    private static String name(Row row) {
        String name = Text.oneLine(row.id());
        int half = WIDEST_NAME / 2;
        boolean fits = name.length() <= WIDEST_NAME;
        return fits ? name : name.substring(0, half - 1) + "…" + name.substring(name.length() - half);
    }

    private static String time(Row row) {
        return GoDuration.format(row.elapsed());
    }

    private static int width(List<Row> rows, String title, Function<Row, String> cell) {
        return rows.stream().map(cell).mapToInt(String::length).reduce(title.length(), Math::max);
    }

    /** Rows do not wrap, so each is one line whatever the window's width. */
    private void draw(String above, List<String> table) {
        String erase = drawn.isEmpty() ? "" : "\r\033[" + drawn.size() + "A\033[J";
        out.print(erase + above + (table.isEmpty() ? "" : WRAP_OFF + String.join("\n", table) + WRAP_ON + "\n"));
        drawn = table;
    }
}
