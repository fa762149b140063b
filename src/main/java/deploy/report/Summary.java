package deploy.report;

import deploy.model.ObjectId;
import deploy.report.Event.Diagnosis;
import deploy.report.Event.Ending;
import deploy.report.Event.Outcome;
import deploy.report.Event.Progress;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Result;
import deploy.report.Event.Started;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A whole run, as the files for pipelines tell it. The first attempt is the run's own; a second is its rollback. */
public record Summary(Ending ending, Instant began, Duration took, List<Attempt> attempts, List<String> warnings) {
    private static final Started UNKNOWN = new Started("", "", 0);

    public record Attempt(Started started, Map<ObjectId, ResourceVerdict> verdicts, List<Diagnosis> diagnoses) {
        Attempt(Started started) {
            this(started, new LinkedHashMap<>(), new ArrayList<>());
        }

        public List<Diagnosis> diagnosesOf(ObjectId id) {
            return diagnoses.stream().filter(found -> found.id().equals(id)).toList();
        }
    }

    public Started started() {
        return attempts.get(0).started();
    }

    public String title() {
        return ("deploy " + started().release()).strip();
    }

    /** What a report says until its run ends, and still says if the run is killed. */
    public static Summary unfinished(Instant began) {
        Ending ending = new Ending(Outcome.FAILED, "the run has not ended, or was killed", "");
        return new Summary(ending, began, Duration.ZERO, List.of(new Attempt(UNKNOWN)), List.of());
    }

    /** Gathers the events, and hands the summary to each writer when the run ends. */
    public static final class Collector implements Consumer<Event> {
        private final Clock clock;
        private final Instant began;
        private final List<Consumer<Summary>> writers;
        private final List<Attempt> attempts = new ArrayList<>(List.of(new Attempt(UNKNOWN)));
        private final List<String> warnings = new ArrayList<>();

        public Collector(Clock clock, List<Consumer<Summary>> writers) {
            this.clock = clock;
            this.began = clock.instant();
            this.writers = writers;
        }

        @Override
        public void accept(Event event) {
            Attempt current = attempts.get(attempts.size() - 1);
            if (event instanceof Started started && current.started().revision() == 0) {
                attempts.set(attempts.size() - 1, new Attempt(started, current.verdicts(), current.diagnoses()));
            } else if (event instanceof Started started) {
                attempts.add(new Attempt(started));
            } else if (event instanceof ResourceVerdict verdict) {
                current.verdicts().put(verdict.id(), verdict);
            } else if (event instanceof Progress progress) {
                // A signal ends the wait without a verdict, so the latest state has to be at hand.
                progress.rows()
                        .forEach(row -> current.verdicts()
                                .put(
                                        row.id(),
                                        new ResourceVerdict(row.id(), Result.PENDING, row.reason(), row.elapsed())));
            } else if (event instanceof Diagnosis diagnosis) {
                current.diagnoses().add(diagnosis);
            } else if (event instanceof Event.Message message && message.level() == Event.Level.WARNING) {
                warnings.add(message.text());
            } else if (event instanceof Ending ending) {
                Summary summary =
                        new Summary(ending, began, Duration.between(began, clock.instant()), attempts, warnings);
                writers.forEach(writer -> writer.accept(summary));
            }
        }
    }
}
