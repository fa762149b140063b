package deploy.report.format;

import deploy.report.Event;
import java.util.List;

/** The destination of progress output, which prints lines and shows the resources that are still awaited. */
public sealed interface Screen permits LiveTable, PlainLog {
    void print(String lines);

    void show(List<Event.Row> waiting);
}
