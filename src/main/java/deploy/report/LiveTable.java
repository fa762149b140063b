package deploy.report;

import deploy.common.GoDuration;
import deploy.report.Event.Row;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A terminal: lines scroll above a table that is redrawn in place. */
public final class LiveTable implements Screen {
    private static final int MOST_ROWS = 12;
    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";

    private final PrintStream out;
    private final Palette palette;
    private List<String> drawn = List.of();

    public LiveTable(PrintStream out, Palette palette) {
        this.out = out;
        this.palette = palette;
    }

    @Override
    public void print(String lines) {
        draw(lines + "\n", drawn);
    }

    @Override
    public void show(List<Row> waiting) {
        List<Row> rows = waiting.stream().limit(MOST_ROWS).toList();
        String layout = "  %-" + width(rows, "WAITING FOR", row -> row.id().toString()) + "s  %-"
                + width(rows, "READY", Row::counts) + "s  %-6s  %s";
        List<String> table = new ArrayList<>();
        if (!rows.isEmpty()) {
            table.add(palette.dim(layout.formatted("WAITING FOR", "READY", "TIME", "REASON")));
        }
        for (Row row : rows) {
            String reason = palette.yellow(Text.oneLine(row.reason()));
            String name = Text.oneLine(Text.printable(row.id().toString()));
            table.add(layout.formatted(name, row.counts(), GoDuration.format(row.elapsed()), reason));
        }
        if (waiting.size() > rows.size()) {
            table.add("  and " + (waiting.size() - rows.size()) + " more");
        }
        if (!table.equals(drawn)) {
            draw("", table);
        }
    }

    private static int width(List<Row> rows, String title, Function<Row, String> cell) {
        return rows.stream().map(cell).mapToInt(String::length).reduce(title.length(), Math::max);
    }

    /** Rows do not wrap, so each is one line whatever the window's width. */
    private void draw(String above, List<String> table) {
        String erase = drawn.isEmpty() ? "" : "\r\033[" + drawn.size() + "A\033[J";
        out.print(erase + above + (table.isEmpty() ? "" : WRAP_OFF + String.join("\n", table) + WRAP_ON + "\n"));
        out.flush();
        drawn = table;
    }
}
