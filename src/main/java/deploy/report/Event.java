package deploy.report;

import deploy.manifest.ObjectId;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** Everything that a run tells. */
public sealed interface Event {
    /** The same event with its free text rewritten. */
    Event map(UnaryOperator<String> text);

    enum Level {
        DEBUG,
        STEP,
        WARNING
    }

    record Message(Level level, String text) implements Event {
        @Override
        public Message map(UnaryOperator<String> rewrite) {
            return new Message(level, rewrite.apply(text));
        }
    }

    record LogLine(String pod, String container, String text) implements Event {
        @Override
        public LogLine map(UnaryOperator<String> rewrite) {
            return new LogLine(pod, container, rewrite.apply(text));
        }
    }

    record Row(ObjectId id, String counts, String reason, Duration elapsed) {}

    /** All that is not ready yet. */
    record Progress(List<Row> rows) implements Event {
        @Override
        public Progress map(UnaryOperator<String> rewrite) {
            return new Progress(rows.stream()
                    .map(row -> new Row(row.id(), row.counts(), rewrite.apply(row.reason()), row.elapsed()))
                    .toList());
        }
    }

    enum Result {
        /** Applied, and not waited for. */
        APPLIED,
        READY,
        UNVERIFIED,
        PENDING,
        FAILED,
        TIMED_OUT;

        public boolean isFailure() {
            return this == FAILED || this == TIMED_OUT;
        }
    }

    /** Replaces any earlier verdict on the same object. */
    record Verdict(ObjectId id, Result result, String cause, Duration took) implements Event {
        @Override
        public Verdict map(UnaryOperator<String> rewrite) {
            return new Verdict(id, result, rewrite.apply(cause), took);
        }
    }

    /** One cause of a failure, with its evidence. Pods that share the cause share the diagnosis. */
    record Diagnosis(
            ObjectId id,
            String cause,
            List<String> pods,
            String container,
            List<String> log,
            List<String> events,
            String advice)
            implements Event {
        @Override
        public Diagnosis map(UnaryOperator<String> rewrite) {
            return new Diagnosis(
                    id,
                    rewrite.apply(cause),
                    pods,
                    container,
                    log.stream().map(rewrite).toList(),
                    events.stream().map(rewrite).toList(),
                    rewrite.apply(advice));
        }
    }

    /** The verdicts that follow belong to this revision. */
    record Started(String release, String namespace, int revision) implements Event {
        @Override
        public Started map(UnaryOperator<String> rewrite) {
            return this;
        }
    }

    record Planned(PlanReport plan) implements Event {
        @Override
        public Planned map(UnaryOperator<String> rewrite) {
            return this;
        }
    }

    enum Outcome {
        DEPLOYED,
        FAILED,
        ROLLED_BACK,
        ROLLBACK_FAILED,
        UNINSTALLED,
        DRY_RUN
    }

    /** @param state what runs now, in a sentence; may be empty */
    record Ending(Outcome outcome, String error, String state) implements Event {
        @Override
        public Ending map(UnaryOperator<String> rewrite) {
            return new Ending(outcome, rewrite.apply(error), state);
        }
    }

    /** A constant as reports spell it: rolled-back. */
    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
