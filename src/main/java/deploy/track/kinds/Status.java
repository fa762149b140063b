package deploy.track.kinds;

import deploy.manifest.KubeObject;
import java.time.Duration;
import java.util.List;

/** What one snapshot shows of an object. Counting failures and timing graces is the judge's job. */
public sealed interface Status {
    Status READY = new Ready("");

    /** @param note what is held back on purpose, if anything */
    record Ready(String note) implements Status {}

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
            return new Pending(0, 0, List.of(Problem.waiting(cause)), false, List.of());
        }

        static Pending starting(String cause) {
            return new Pending(0, 0, List.of(Problem.waiting(cause)), true, List.of());
        }

        public String counts() {
            return desired == 0 ? "" : ready + "/" + desired;
        }
    }

    /** Pending for now, and `then` once the same `key` has held for the `hold`. */
    record Provisional(Pending meanwhile, Duration hold, String key, Status then) implements Status {}
}
