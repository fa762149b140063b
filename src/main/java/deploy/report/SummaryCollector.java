package deploy.report;

import deploy.report.Event.Diagnosis;
import deploy.report.Event.Ending;
import deploy.report.Event.Outcome;
import deploy.report.Event.Progress;
import deploy.report.Event.ReleaseSucceeded;
import deploy.report.Event.ReleasesRequested;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Result;
import deploy.report.Event.Started;
import deploy.report.Summary.ReleaseSummary;
import deploy.report.Summary.RevisionSummary;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Gathers the events, and hands the summary to its writer when the run ends. */
public final class SummaryCollector implements Consumer<Event> {
    private final Clock clock;
    private final Instant began;
    private final Consumer<Summary> writer;
    private final List<String> warnings = new ArrayList<>();
    private final List<ReleaseSummary> finished = new ArrayList<>();

    /** The attempts of each release that is not finished. Events belong to the first. */
    private final Deque<List<RevisionSummary>> unfinished = new ArrayDeque<>();

    private Instant releaseBegan;

    public SummaryCollector(Clock clock, Consumer<Summary> writer) {
        this.clock = clock;
        this.began = clock.instant();
        this.releaseBegan = began;
        this.writer = writer;
        expect(Summary.UNKNOWN);
    }

    @Override
    public void accept(Event event) {
        if (event instanceof ReleasesRequested requested) {
            unfinished.clear();
            requested.releases().forEach(name -> expect(new Started(name, requested.namespace(), 0)));
        } else if (event instanceof ReleaseSucceeded succeeded) {
            finishRelease(new Ending(succeeded.outcome(), "", ""));
        } else if (event instanceof Event.Message message && message.level() == Event.Level.WARNING) {
            warnings.add(message.text());
        } else if (event instanceof Ending ending) {
            end(ending);
        } else if (!unfinished.isEmpty()) {
            if (event instanceof Event.Kept kept && kept.level() == Event.Level.WARNING) {
                warnings.add(kept.sentence());
            }
            addTo(unfinished.getFirst(), event);
            addToTimeline(unfinished.getFirst(), event);
        }
    }

    private void addToTimeline(List<RevisionSummary> attempts, Event event) {
        Timeline timeline = attempts.get(attempts.size() - 1).timeline();
        Duration now = Duration.between(releaseBegan, clock.instant());
        if (event instanceof Started started && started.revision() > 0 && attempts.size() == 1) {
            timeline.planned(Duration.ZERO, now);
        }
        timeline.add(event, now);
    }

    private void expect(Started release) {
        unfinished.add(new ArrayList<>(List.of(new RevisionSummary(release))));
    }

    private static void addTo(List<RevisionSummary> attempts, Event event) {
        RevisionSummary current = attempts.get(attempts.size() - 1);
        if (event instanceof Started started && current.started().revision() == 0) {
            attempts.set(attempts.size() - 1, current.of(started));
        } else if (event instanceof Started started) {
            attempts.add(new RevisionSummary(started));
        } else if (event instanceof ResourceVerdict verdict) {
            current.verdicts().put(verdict.id(), verdict);
        } else if (event instanceof Progress progress) {
            // A signal ends the wait without a verdict, so the latest state has to be at hand.
            for (Event.Row row : progress.rows()) {
                current.verdicts()
                        .put(row.id(), new ResourceVerdict(row.id(), Result.PENDING, row.reason(), row.elapsed()));
            }
        } else if (event instanceof Diagnosis diagnosis) {
            current.diagnoses().add(diagnosis);
        } else if (event instanceof Event.Changed changed) {
            changed.addTo(current.diagnoses());
        } else if (event instanceof Event.Observed observed) {
            current.observed().put(observed.id(), observed);
        } else if (!(event instanceof Event.LogLine || event instanceof Event.Message)) {
            current.events().add(event);
        }
    }

    private void finishRelease(Ending ending) {
        Instant now = clock.instant();
        finished.add(new ReleaseSummary(ending, Duration.between(releaseBegan, now), unfinished.removeFirst()));
        releaseBegan = now;
    }

    private void end(Ending ending) {
        if (!unfinished.isEmpty()) {
            finishRelease(ending);
        }
        Ending skipped = new Ending(Outcome.SKIPPED, "", "");
        unfinished.forEach(attempts -> finished.add(new ReleaseSummary(skipped, Duration.ZERO, attempts)));
        writer.accept(new Summary(ending, began, Duration.between(began, clock.instant()), finished, warnings));
    }
}
