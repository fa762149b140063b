package deploy.report.format;

import deploy.report.Event;
import deploy.report.PlanReport;
import deploy.report.PlanReport.Item;
import deploy.report.PlanReport.KeyChange;
import deploy.report.format.PlanOutline.Line;
import deploy.report.format.PlanOutline.Tone;
import deploy.util.Lists;
import deploy.util.Text;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The lines with which a long plan opens: one for each change to an image, a host, a port or a replica count. */
final class PlanDigest {
    private PlanDigest() {}

    /** The changes to existing objects come before what new ones bring. */
    static List<Line> of(PlanReport plan) {
        Map<KeyChange, List<String>> objects = new LinkedHashMap<>();
        for (Item item : plan.items()) {
            item.keyChanges()
                    .forEach(change -> objects.computeIfAbsent(change, key -> new ArrayList<>())
                            .add(PlanOutline.name(item.id(), plan.namespace())));
        }
        Comparator<KeyChange> order = Comparator.<KeyChange, Boolean>comparing(
                        change -> change.lost().isEmpty())
                .thenComparing(KeyChange::topic);
        return Lists.map(
                Lists.sorted(objects.entrySet(), Map.Entry.comparingByKey(order)),
                entry -> new Line(
                        Tone.PLAIN, Text.oneLine(describe(entry.getKey()) + " in " + Words.some(entry.getValue()))));
    }

    private static String describe(KeyChange change) {
        String lost = change.lost().isEmpty() ? "" : String.join(", ", change.lost()) + " -> ";
        String gained = change.gained().isEmpty() ? "(none)" : String.join(", ", change.gained());
        return (lost.isEmpty() ? "new " : "") + Event.word(change.topic()) + " " + lost + gained;
    }
}
