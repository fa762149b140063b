package deploy.readiness;

import deploy.model.KubeObject;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What one snapshot shows of an object. Counting failures and timing grace periods is left to the tracker. */
public sealed interface Status {
    Ready READY = new Ready("");

    /** Why a workload passes although not all of its pods are new and ready. */
    enum Caveat {
        PAUSED,
        /** OnDelete, a partition or a bare ReplicaSet leaves pods of an earlier revision running. */
        OLD_PODS_KEPT,
        UNREADY_PODS,
        NODES_DOWN,
        NO_MATCHING_NODE,

        /** The pods are ready, but the controller has stopped updating the status. */
        STATUS_STUCK,
        NO_POD_RAN
    }

    /**
     * @param note shown beside the verdict; may be empty
     * @param warning what needs a person although the object passes; may be empty
     * @param heldBack whether pods of another version still serve, or the object's own pods are not ready
     */
    record Ready(String note, String warning, boolean heldBack, Set<Caveat> caveats) implements Status {
        public Ready(String note) {
            this(note, "", false, Set.of());
        }

        public static Ready despite(Caveat caveat, String note) {
            return new Ready(note, "", false, Set.of(caveat));
        }

        public Ready withHeldBack(boolean held) {
            return new Ready(note, warning, held, caveats);
        }

        public Ready withNoPodRan() {
            return with(Caveat.NO_POD_RAN, "no pod of the new revision ran");
        }

        public Ready withZeroReplicas() {
            return with(Caveat.NO_POD_RAN, "it has zero replicas, so no pod of the new revision ran");
        }

        public boolean noPodRan() {
            return caveats.contains(Caveat.NO_POD_RAN);
        }

        public Ready withWarning(String more) {
            return new Ready(note, warning.isEmpty() ? more : warning + "; " + more, heldBack, caveats);
        }

        private Ready with(Caveat caveat, String more) {
            Set<Caveat> all = EnumSet.of(caveat);
            all.addAll(caveats);
            return new Ready(note.isEmpty() ? more : note + "; " + more, warning, heldBack, Set.copyOf(all));
        }
    }

    /** The object passes, but nothing has shown that it works. */
    record Unverified(String note) implements Status {}

    record Failed(Problem problem) implements Status {
        public static Failed because(Reason reason, String message, String advice) {
            return new Failed(Problem.fatal(reason, message, advice));
        }
    }

    /**
     * @param starting whether the object is starting normally; other objects may then be crashing only because they
     *     need it
     * @param blockers pods of an abandoned revision that their controller will never replace
     */
    record Pending(long ready, long desired, List<Problem> problems, boolean starting, List<KubeObject> blockers)
            implements Status {
        public static Pending because(Reason reason, String message) {
            return of(Problem.waiting(reason, message));
        }

        public static Pending of(Problem problem) {
            return new Pending(0, 0, List.of(problem), false, List.of());
        }

        public static Pending starting(Reason reason, String message) {
            return new Pending(0, 0, List.of(Problem.waiting(reason, message)), true, List.of());
        }

        public static Pending unobserved() {
            return because(Reason.GENERATION_NOT_OBSERVED, "its controller has not seen this change yet");
        }

        public Pending and(Problem another) {
            List<Problem> all =
                    Stream.concat(problems.stream(), Stream.of(another)).toList();
            return new Pending(ready, desired, all, starting, blockers);
        }

        public Pending map(UnaryOperator<Problem> change) {
            return new Pending(ready, desired, problems.stream().map(change).toList(), starting, blockers);
        }

        public Problem worst() {
            return Collections.min(problems, Comparator.comparingInt(Problem::rank));
        }
    }

    /** Counts as {@code meanwhile} until the rule has returned the same {@code key} for {@code delay}. */
    record Provisional(Pending meanwhile, Duration delay, String key, Status then) implements Status {}

    /** Fails after a short delay: informers are independent, so a deletion may be seen before the final status. */
    static Status deleted(String message) {
        Status failed = Failed.because(Reason.DELETED, message, "Find out what deletes it, then deploy again.");
        return new Provisional(Pending.because(Reason.DELETED, message), Duration.ofSeconds(2), "deleted", failed);
    }
}
