package deploy.report;

import deploy.model.ObjectId;
import deploy.report.Event.Diagnosis;
import deploy.report.Event.Ending;
import deploy.report.Event.Outcome;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Started;
import deploy.util.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
            return attempts.stream()
                    .flatMap(attempt -> Stream.of(
                                    attempt.kept().stream()
                                            .map(kept -> "Kept " + Text.oneLine(kept.id() + ": " + kept.reason())),
                                    attempt.deleted().stream().map(id -> "Deleted " + Text.oneLine(id)),
                                    attempt.observed().values().stream().map(Event.Observed::sentence),
                                    attempt.restarted().stream()
                                            .map(each -> Text.oneLine(
                                                    "Restarted " + each.id() + " for " + Words.some(each.settings()))))
                            .flatMap(lines -> lines))
                    .toList();
        }
    }

    public record RevisionSummary(
            Started started,
            Map<ObjectId, ResourceVerdict> verdicts,
            List<Diagnosis> diagnoses,
            List<ObjectId> deleted,
            List<Event.Kept> kept,
            List<Event.Restarted> restarted,
            Map<ObjectId, Event.Observed> observed,
            Set<ObjectId> tests) {
        RevisionSummary(Started started) {
            this(
                    started,
                    new LinkedHashMap<>(),
                    new ArrayList<>(),
                    new ArrayList<>(),
                    new ArrayList<>(),
                    new ArrayList<>(),
                    new LinkedHashMap<>(),
                    new HashSet<>());
        }

        RevisionSummary of(Started other) {
            return new RevisionSummary(other, verdicts, diagnoses, deleted, kept, restarted, observed, tests);
        }

        public List<Diagnosis> diagnosesOf(ObjectId id) {
            return diagnoses.stream().filter(found -> found.id().equals(id)).toList();
        }
    }

    /** The release that failed, or else the first. */
    public ReleaseSummary mainRelease() {
        return releases.stream()
                .filter(release -> !release.ending().error().isEmpty())
                .findFirst()
                .orElse(releases.get(0));
    }

    public String title() {
        return releases.stream()
                .map(release -> release.started().release())
                .collect(Collectors.joining(" ", "deploy ", ""))
                .strip();
    }

    /** The summary that a report file holds until its run ends, and keeps if the run is killed. */
    public static Summary unfinished(Instant began) {
        Ending ending = new Ending(Outcome.FAILED, "the run has not ended, or was killed", "");
        ReleaseSummary release = new ReleaseSummary(ending, Duration.ZERO, List.of(new RevisionSummary(UNKNOWN)));
        return new Summary(ending, began, Duration.ZERO, List.of(release), List.of());
    }
}
