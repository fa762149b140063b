package deploy.readiness;

import deploy.model.KubeObject;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What one snapshot shows of an object. Counting failures and timing graces is the judge's job. */
public sealed interface Status {
    Ready READY = new Ready("");

    /**
     * @param note what is held back on purpose, if anything
     * @param warning what needs a person although the object passes, if anything
     */
    record Ready(String note, String warning) implements Status {
        public Ready(String note) {
            this(note, "");
        }
    }

    /** Passes, but nothing has shown that it works. */
    record Unverified(String note) implements Status {}

    record Failed(Problem problem) implements Status {
        static Failed because(String cause, String advice) {
            return new Failed(Problem.fatal(cause, advice));
        }
    }

    /**
     * @param starting whether it is on its way up, which excuses the crashes of others
     * @param blockers pods of an abandoned revision that their controller will never replace
     */
    record Pending(long ready, long desired, List<Problem> problems, boolean starting, List<KubeObject> blockers)
            implements Status {
        public static Pending because(String cause) {
            return of(Problem.waiting(cause));
        }

        static Pending of(Problem problem) {
            return new Pending(0, 0, List.of(problem), false, List.of());
        }

        static Pending starting(String cause) {
            return new Pending(0, 0, List.of(Problem.waiting(cause)), true, List.of());
        }

        Pending and(Problem another) {
            List<Problem> all =
                    Stream.concat(problems.stream(), Stream.of(another)).toList();
            return new Pending(ready, desired, all, starting, blockers);
        }

        Problem worst() {
            return Collections.min(problems, Comparator.comparingInt(Problem::rank));
        }

        public String counts() {
            return desired == 0 ? "" : ready + "/" + desired;
        }
    }

    /** Pending for now, and `then` once the same `key` has held for the `hold`. */
    record Provisional(Pending meanwhile, Duration hold, String key, Status then) implements Status {}
}
