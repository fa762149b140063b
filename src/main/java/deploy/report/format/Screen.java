package deploy.report.format;

import deploy.report.Event;
import java.util.List;

/** Where lines go, and how waiting is shown there. */
public sealed interface Screen permits LiveTable, PlainLog {
    void print(String lines);

    void show(List<Event.Row> waiting);
}
