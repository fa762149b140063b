package deploy.report.format;

import deploy.model.ObjectId;
import deploy.report.Event;
import deploy.report.Event.Diagnosis;
import deploy.report.Event.Ending;
import deploy.report.Event.LogLine;
import deploy.report.Event.Message;
import deploy.report.Event.Progress;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Result;
import deploy.util.GoDuration;
import deploy.util.Lists;
import deploy.util.Text;
import deploy.util.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Prints the events for a person. Diagnoses are held back until the run ends or its undo begins. */
public final class Console implements Consumer<Event> {
    private static final int MAX_DIAGNOSES = 5;
    private static final int LONGEST_FIELD = 500;

    /** The columns that are left of 80 after a field's label and the indent of a continued line. */
    private static final int FIELD_COLUMNS = 65;

    private final Screen screen;
    private final Palette palette;
    private final boolean debug;
    private final List<Diagnosis> diagnoses = new ArrayList<>();
    private final List<Diagnosis> shown = new ArrayList<>();
    private final Map<ObjectId, ResourceVerdict> verdicts = new LinkedHashMap<>();

    private final Map<ObjectId, Duration> observed = new HashMap<>();

    public Console(Screen screen, Palette palette, boolean debug) {
        this.screen = screen;
        this.palette = palette;
        this.debug = debug;
    }

    @Override
    public void accept(Event event) {
        if (event instanceof Message message) {
            printMessage(message);
        } else if (event instanceof Event.Kept kept) {
            printMessage(new Message(kept.level(), kept.sentence()));
        } else if (event instanceof LogLine line) {
            screen.print(palette.dim("  " + line.pod() + "/" + line.container() + " | ") + line.text());
        } else if (event instanceof Progress progress) {
            screen.show(progress.rows());
        } else if (event instanceof ResourceVerdict verdict) {
            verdicts.put(verdict.id(), verdict);
            printVerdict(verdict);
        } else if (event instanceof Diagnosis diagnosis) {
            diagnoses.add(diagnosis);
        } else if (event instanceof Event.Changed changed) {
            changed.addTo(diagnoses);
        } else if (event instanceof Event.Observed period) {
            observed.put(period.id(), period.period());
        } else if (event instanceof Event.Planned planned) {
            screen.print(new PlanFormat(planned.plan()).text(palette));
        } else if (event instanceof Event.Undoing undoing) {
            undoing(undoing);
        } else if (event instanceof Ending ending) {
            end(ending);
        }
    }

    private void printMessage(Message message) {
        switch (message.level()) {
            case STEP -> screen.print(message.text());
            case WARNING -> screen.print(palette.yellow("Warning: ") + message.text());
            case DEBUG -> {
                if (debug) {
                    screen.print(palette.dim("debug: " + message.text()));
                }
            }
        }
    }

    /** A resource that was ready at once gets a line only if its verdict has a note. */
    private void printVerdict(ResourceVerdict verdict) {
        if (verdict.result() == Result.PASSED) {
            screen.print("  " + Text.oneLine(verdict.id()) + ": " + palette.green("passed")
                    + (verdict.cause().isEmpty() ? "" : " on " + verdict.cause()));
            return;
        }
        boolean passed = verdict.result() == Result.READY || verdict.result() == Result.UNVERIFIED;
        boolean noted = !verdict.cause().isEmpty();
        if (!passed || verdict.routine() || (verdict.took().isZero() && !noted)) {
            return;
        }
        String word = verdict.id().is("Job") && !noted ? "complete" : Event.word(verdict.result());
        String after = verdict.took().toSeconds() == 0 ? "" : " after " + GoDuration.format(verdict.took());
        Duration period = observed.remove(verdict.id());
        if (period != null) {
            word = verdict.result() == Result.READY ? "stayed ready" : word;
            after = " for " + GoDuration.format(period);
        }
        String state = (noted ? palette.yellow(word) : palette.green(word)) + after;
        String note = noted ? " (" + Text.oneLine(verdict.cause()) + ")" : "";
        screen.print("  " + Text.oneLine(verdict.id()) + ": " + state + note);
    }

    /** An undo may take minutes, or be cut short by the CI job's limit, so the cause comes first. */
    private void undoing(Event.Undoing undoing) {
        screen.show(List.of());
        String failed = "Revision " + undoing.revision() + " failed";
        screen.print(
                printDiagnoses(false)
                        ? "\n" + failed + "; undoing it"
                        : failed + ": " + undoing.cause() + "\nUndoing it");
    }

    /** Returns whether there were any. */
    private boolean printDiagnoses(boolean withoutCause) {
        boolean any = !diagnoses.isEmpty();
        for (Diagnosis diagnosis : diagnoses.subList(0, Math.min(diagnoses.size(), MAX_DIAGNOSES))) {
            List<String> lines =
                    block(diagnosis, withoutCause ? "" : diagnosis.cause(), screen instanceof LiveTable, palette);
            if (lines.size() > 1) {
                screen.print("\n" + String.join("\n", lines));
                shown.add(diagnosis);
            }
        }
        if (diagnoses.size() > MAX_DIAGNOSES) {
            screen.print("\nand " + Words.count(diagnoses.size() - MAX_DIAGNOSES, "more cause"));
        }
        diagnoses.clear();
        return any;
    }

    private void end(Ending ending) {
        screen.show(List.of());
        // A terminal shows the cause in the diagnosis. A log keeps it in the error, since scripts may read only that.
        boolean terminal = screen instanceof LiveTable;
        String error = ending.error();
        boolean causeInError = !terminal
                && diagnoses.size() == 1
                && error.contains(diagnoses.get(0).cause());
        printDiagnoses(causeInError);
        if (error.isEmpty()) {
            UnverifiedResources.sentence(Lists.filter(verdicts.values(), verdict -> !verdict.routine()))
                    .map(palette::yellow)
                    .ifPresent(screen::print);
        } else {
            String text = terminal ? withoutShownCauses(error) : error;
            screen.print((shown.isEmpty() ? "" : "\n") + palette.red("Error: ") + text);
        }
        if (!ending.state().isEmpty()) {
            screen.print(palette.bold(ending.state()));
        }
    }

    /** Shortens the error by the causes that were just printed. Reports and the release's record keep all of it. */
    private String withoutShownCauses(String error) {
        String rest = error;
        for (Diagnosis each : shown) {
            if (each.cause().length() <= LONGEST_FIELD) {
                String subject = "(" + Pattern.quote(each.id().toString()) + "): (?:pod \\S+: )?";
                rest = rest.replaceFirst(subject + Pattern.quote(each.cause()), "$1 (see above)");
            }
        }
        return rest;
    }

    static List<String> block(Diagnosis diagnosis) {
        return block(diagnosis, diagnosis.cause(), false, Palette.PLAIN);
    }

    /** @param wrap whether to fit 80 columns; a pod's log stays as it was written */
    private static List<String> block(Diagnosis diagnosis, String cause, boolean wrap, Palette palette) {
        int width = wrap ? FIELD_COLUMNS : Integer.MAX_VALUE;
        List<String> lines = new ArrayList<>();
        lines.add(palette.red(palette.bold(Text.oneLine(diagnosis.id()))));
        lines.addAll(field(
                diagnosis.pods().size() > 1 ? "pods" : "pod", List.of(Words.some(diagnosis.pods())), width, palette));
        lines.addAll(field("container", List.of(diagnosis.container()), width, palette));
        lines.addAll(field("cause", List.of(cause), width, palette));
        lines.addAll(field("log", Lists.map(diagnosis.log(), line -> "| " + line), Integer.MAX_VALUE, palette));
        lines.addAll(field("events", diagnosis.events(), width, palette));
        lines.addAll(field("changed", diagnosis.changed(), width, palette));
        lines.addAll(field("note", diagnosis.notes(), width, palette));
        lines.addAll(field("try", List.of(diagnosis.advice()), width, palette));
        return lines;
    }

    private static List<String> field(String label, List<String> values, int width, Palette palette) {
        List<String> lines = new ArrayList<>();
        for (String value : Lists.filter(values, value -> !value.isEmpty())) {
            String indent = "";
            for (String part : Words.wrap(Words.clip(Text.oneLine(value), LONGEST_FIELD), width, Integer.MAX_VALUE)) {
                lines.add(palette.dim("  %-10s ".formatted(lines.isEmpty() ? label : "")) + indent + part);
                indent = "  ";
            }
        }
        return lines;
    }
}
