package deploy.readiness;

import deploy.model.KubeObject;
import deploy.util.Lists;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/** What one snapshot shows of an object. Counting failures and timing grace periods is left to the tracker. */
public sealed interface Status {
    Ready READY = new Ready("");

    /** What a pass leaves unproven. */
    enum Caveat {
        NONE,
        /** Not all of the workload's pods are new and ready, or its controller does not confirm that they are. */
        INCOMPLETE,
        /** The workload serves, and some replicas within its maxUnavailable do not. */
        SPARE_REPLICAS_DOWN,
        NO_POD_RAN
    }

    /**
     * @param note shown beside the verdict; may be empty
     * @param warning what needs a person although the object passes; may be empty
     * @param heldBack whether pods of another version still serve, or the object's own pods are not ready
     */
    record Ready(String note, String warning, boolean heldBack, Caveat caveat) implements Status {
        public Ready(String note) {
            this(note, "", false, Caveat.NONE);
        }

        public static Ready despite(String note, boolean heldBack) {
            return new Ready(note, "", heldBack, Caveat.INCOMPLETE);
        }

        public static Ready byCounts(boolean heldBack) {
            return new Ready("", "", heldBack, Caveat.NONE);
        }

        /** @param why the start of a sentence that says so; may be empty */
        public Ready withNoPodRan(String why) {
            String more = why + "no pod of the new revision ran";
            return new Ready(note.isEmpty() ? more : note + "; " + more, warning, heldBack, Caveat.NO_POD_RAN);
        }

        public Ready withNoPodRan() {
            return withNoPodRan("");
        }

        public Ready withWarning(String more) {
            return new Ready(note, warning.isEmpty() ? more : warning + "; " + more, heldBack, caveat);
        }
    }

    /** The object passes, but nothing has shown that it works. */
    record Unverified(String note, String warning) implements Status {
        public Unverified(String note) {
            this(note, "");
        }
    }

    record Failed(Problem problem) implements Status {
        public static Failed because(String message, String advice) {
            return new Failed(Problem.fatal(message, advice));
        }

        public static Failed curable(String message, String advice) {
            return new Failed(Problem.fatal(message, advice).with(Reason.CURABLE));
        }
    }

    /**
     * @param starting whether the object is starting normally; other objects may then be crashing only because they
     *     need it
     * @param blockers pods of an abandoned revision that their controller will never replace
     */
    record Pending(long ready, long desired, List<Problem> problems, boolean starting, List<KubeObject> blockers)
            implements Status {
        public static Pending because(String message) {
            return of(Problem.waiting(message));
        }

        public static Pending of(Problem problem) {
            return new Pending(0, 0, List.of(problem), false, List.of());
        }

        public static Pending starting(String message) {
            return new Pending(0, 0, List.of(Problem.waiting(message)), true, List.of());
        }

        public static Pending unobserved() {
            return unobserved("its controller has not seen this change yet");
        }

        public static Pending unobserved(String message) {
            return because(message).with(Reason.GENERATION_NOT_OBSERVED);
        }

        public Pending with(Reason reason) {
            return map(problem -> problem.with(reason));
        }

        public Pending notStarting() {
            return new Pending(ready, desired, problems, false, blockers);
        }

        public Pending and(Problem another) {
            return new Pending(ready, desired, Lists.concat(problems, List.of(another)), starting, blockers);
        }

        public Pending map(UnaryOperator<Problem> change) {
            return new Pending(ready, desired, Lists.map(problems, change), starting, blockers);
        }

        public Problem worst() {
            return Collections.min(problems, Comparator.comparingInt(Problem::rank));
        }
    }

    /** Counts as {@code meanwhile} until the rule has returned the same {@code key} for {@code delay}. */
    record Provisional(Pending meanwhile, Duration delay, String key, Status then) implements Status {}

    /** Fails after a short delay: informers are independent, so a deletion may be seen before the final status. */
    static Status deleted(String message) {
        Status failed = Failed.because(message, "Find out what deletes it, then deploy again.");
        return new Provisional(Pending.because(message), Duration.ofSeconds(2), "deleted", failed);
    }
}
