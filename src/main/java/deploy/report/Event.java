package deploy.report;

import deploy.model.ObjectId;
import deploy.redact.PodOutput;
import deploy.util.GoDuration;
import deploy.util.Lists;
import deploy.util.Text;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Everything that a run reports. */
public sealed interface Event {
    enum Level {
        DEBUG,
        STEP,
        WARNING
    }

    record Message(Level level, String text) implements Event {}

    record LogLine(String pod, String container, @PodOutput String text) implements Event {}

    record Row(ObjectId id, String counts, String reason, Duration elapsed) {}

    /** All that is not ready yet. */
    record Progress(List<Row> rows) implements Event {}

    enum Result {
        /** Applied, and not waited for. */
        APPLIED,
        READY,
        /** A check has got the answer that it expects. */
        PASSED,
        UNVERIFIED,
        PENDING,
        FAILED,
        /** No progress for the stall timeout. */
        STALLED,
        TIMED_OUT;

        public boolean isFailure() {
            return this == FAILED || this == STALLED || this == TIMED_OUT;
        }
    }

    /**
     * Replaces any earlier verdict on the same object.
     *
     * @param routine whether an unchanged object has passed at once, so that its note would be the same on every run
     */
    record ResourceVerdict(ObjectId id, Result result, String cause, Duration took, boolean routine) implements Event {
        public ResourceVerdict(ObjectId id, Result result, String cause, Duration took) {
            this(id, result, cause, took, false);
        }
    }

    /** A revision has failed, and its undo begins. */
    record Undoing(int revision, String cause) implements Event {}

    /** One cause of a failure, with its evidence. Pods that share the cause share the diagnosis. */
    record Diagnosis(
            ObjectId id,
            String cause,
            List<String> pods,
            String container,
            @PodOutput List<String> log,
            List<String> events,
            String advice,
            List<String> changed,
            List<String> notes)
            implements Event {
        public Diagnosis(
                ObjectId id,
                String cause,
                List<String> pods,
                String container,
                List<String> log,
                List<String> events,
                String advice) {
            this(id, cause, pods, container, log, events, advice, List.of(), List.of());
        }

        public Diagnosis withNotes(List<String> other) {
            return new Diagnosis(id, cause, pods, container, log, events, advice, changed, other);
        }

        Diagnosis withChanged(List<String> other) {
            return new Diagnosis(id, cause, pods, container, log, events, advice, other, notes);
        }
    }

    /** How an object that has just been diagnosed differs from the last good revision. */
    record Changed(ObjectId id, List<String> differences) implements Event {
        /** To the object's first diagnosis only. */
        public void addTo(List<Diagnosis> diagnoses) {
            int first = Lists.map(diagnoses, Diagnosis::id).indexOf(id);
            if (first >= 0) {
                diagnoses.set(first, diagnoses.get(first).withChanged(differences));
            }
        }
    }

    /** A workload has stayed ready for this long. */
    record Observed(ObjectId id, Duration period) implements Event {
        public String sentence() {
            return Text.oneLine(id) + " stayed ready for " + GoDuration.format(period);
        }
    }

    /** These objects are the chart's tests, and are about to run. */
    record Testing(List<ObjectId> ids) implements Event {}

    record RunningHook(ObjectId id) implements Event {}

    /** The verdicts that follow belong to this revision. */
    record Started(String release, String namespace, int revision) implements Event {}

    /** The command works on these releases, one after the other. Without this event it has only one. */
    record ReleasesRequested(List<String> releases, String namespace) implements Event {}

    /** One of the requested releases is done, and the events that follow belong to the next. */
    record ReleaseSucceeded(Outcome outcome) implements Event {}

    record Deleted(ObjectId id) implements Event {}

    /** A workload that is rolled only because these ConfigMaps and Secrets change. */
    record Restarted(ObjectId id, List<ObjectId> settings) implements Event {}

    /**
     * An object that would otherwise have been deleted.
     *
     * @param level how to say it: a warning only the first time, and only if it is a surprise
     */
    record Kept(ObjectId id, String reason, Level level) implements Event {
        public String sentence() {
            return (level == Level.WARNING ? "keeping " : "Keeping ") + Text.oneLine(id) + ": " + reason;
        }
    }

    record Planned(PlanReport plan) implements Event {}

    enum Outcome {
        DEPLOYED,
        FAILED,
        ROLLED_BACK,
        ROLLBACK_FAILED,
        UNINSTALLED,
        /** A run that began later was first, so this one changed nothing. */
        SUPERSEDED,
        DRY_RUN,
        /** The run ended before it came to this release. */
        SKIPPED
    }

    /** @param state what runs now, in a sentence; may be empty */
    record Ending(Outcome outcome, String error, String state) implements Event {}

    /** A constant as reports spell it: rolled-back. */
    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
