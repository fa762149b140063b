package deploy.report;

import deploy.model.ObjectId;
import deploy.report.Event.Diagnosis;
import deploy.report.Event.Ending;
import deploy.report.Event.Outcome;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Started;
import deploy.util.Lists;
import deploy.util.Text;
import deploy.util.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A whole run, for the report files.
 *
 * @param releases at least one, and more only for an uninstall of several
 */
public record Summary(
        Ending ending, Instant began, Duration took, List<ReleaseSummary> releases, List<String> warnings) {
    /** The placeholder that is used until the run knows its release. */
    static final Started UNKNOWN = new Started("", "", 0);

    /** @param attempts the first is the run's own revision, and a second is its rollback */
    public record ReleaseSummary(Ending ending, Duration took, List<RevisionSummary> attempts) {
        public Started started() {
            return attempts.get(0).started();
        }

        public String title() {
            return ("deploy " + started().release()).strip();
        }

        /** A line for each object that was kept, deleted, restarted or observed. */
        public List<String> objectNotes() {
            List<String> notes = new ArrayList<>();
            for (RevisionSummary attempt : attempts) {
                attempt.all(Event.Kept.class).forEach(kept -> notes.add("Kept " + kept.id() + ": " + kept.reason()));
                attempt.all(Event.Deleted.class).forEach(deleted -> notes.add("Deleted " + deleted.id()));
                attempt.observed().values().forEach(observed -> notes.add(observed.sentence()));
                for (Event.Restarted each : attempt.all(Event.Restarted.class)) {
                    notes.add("Restarted " + each.id() + " for " + Words.some(each.settings()));
                }
            }
            return notes.stream().map(Text::oneLine).toList();
        }
    }

    /** @param events those that no later one replaces or adds to */
    public record RevisionSummary(
            Started started,
            Map<ObjectId, ResourceVerdict> verdicts,
            List<Diagnosis> diagnoses,
            Map<ObjectId, Event.Observed> observed,
            List<Event> events,
            Timeline timeline) {
        RevisionSummary(Started started) {
            this(
                    started,
                    new LinkedHashMap<>(),
                    new ArrayList<>(),
                    new LinkedHashMap<>(),
                    new ArrayList<>(),
                    new Timeline());
        }

        RevisionSummary of(Started other) {
            return new RevisionSummary(other, verdicts, diagnoses, observed, events, timeline);
        }

        public <T extends Event> List<T> all(Class<T> type) {
            return events.stream().filter(type::isInstance).map(type::cast).toList();
        }

        public boolean isTest(ObjectId id) {
            return Lists.any(all(Event.Testing.class), tests -> tests.ids().contains(id));
        }

        public List<Diagnosis> diagnosesOf(ObjectId id) {
            return diagnoses.stream().filter(found -> found.id().equals(id)).toList();
        }
    }

    /** The release that failed, or else the first. */
    public ReleaseSummary mainRelease() {
        Predicate<ReleaseSummary> failed = release -> !release.ending().error().isEmpty();
        return Lists.first(releases, failed).orElse(releases.get(0));
    }

    public String title() {
        List<String> names = Lists.map(releases, release -> release.started().release());
        return ("deploy " + String.join(" ", names)).strip();
    }

    /** The summary that a report file holds until its run ends, and keeps if the run is killed. */
    public static Summary unfinished(Instant began) {
        Ending ending = new Ending(Outcome.FAILED, "the run has not ended, or was killed", "");
        ReleaseSummary release = new ReleaseSummary(ending, Duration.ZERO, List.of(new RevisionSummary(UNKNOWN)));
        return new Summary(ending, began, Duration.ZERO, List.of(release), List.of());
    }
}
