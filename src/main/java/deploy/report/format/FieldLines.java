package deploy.report.format;

import deploy.redact.Redacted;
import deploy.report.PlanReport.Field;
import deploy.report.format.PlanOutline.Line;
import deploy.report.format.PlanOutline.Tone;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lays out the lines that one field loses and gains. */
final class FieldLines {
    /** A variable whose value takes one line. */
    private static final Pattern VARIABLE = Pattern.compile("(\\w[\\w.-]*: )([^|>].*)");

    private FieldLines() {}

    /** @param change all the places at which the field changes */
    static List<Line> of(List<Field> change) {
        List<Line> lines = new ArrayList<>();
        for (Field field : change) {
            if (field.context().skips()) {
                lines.add(new Line(Tone.PLAIN, "…"));
            }
            field.context().before().forEach(line -> lines.add(new Line(Tone.PLAIN, "  " + line)));
            lines.addAll(changed(field));
            field.context().after().forEach(line -> lines.add(new Line(Tone.PLAIN, "  " + line)));
        }
        return lines;
    }

    /** A variable that gets another value takes one line. */
    private static List<Line> changed(Field field) {
        List<String> removed = new ArrayList<>(Lists.map(field.removed(), Redacted::toString));
        List<Line> added = new ArrayList<>();
        for (String line : Lists.map(field.added(), Redacted::toString)) {
            Matcher variable = VARIABLE.matcher(field.path().endsWith(".env") ? line : "");
            Optional<String> old = variable.matches()
                    ? Lists.first(
                            removed,
                            each -> each.startsWith(variable.group(1))
                                    && VARIABLE.matcher(each).matches())
                    : Optional.empty();
            old.ifPresent(removed::remove);
            added.add(old.map(was -> new Line(Tone.WARNING, "~ " + was + " -> " + variable.group(2)))
                    .orElse(new Line(Tone.ADDED, "+ " + line)));
        }
        return Lists.concat(Lists.map(removed, line -> new Line(Tone.REMOVED, "- " + line)), added);
    }
}
