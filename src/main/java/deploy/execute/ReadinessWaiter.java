package deploy.execute;

import deploy.model.ObjectId;
import deploy.readiness.TrackedResource;
import deploy.track.Tracker;
import deploy.track.Verdict;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Waits for the tracker's verdict, clears the way where a rollout needs that, and throws on a failure. */
public record ReadinessWaiter(Tracker tracker, Consumer<Verdict.Blocked> unblock) {
    public Verdict.Passed awaitAll(Predicate<TrackedResource> awaited) {
        return await(awaited, ready -> false);
    }

    /** Returns once the workloads have stayed ready for as long as their policies ask, which may be no time at all. */
    public void observe(Predicate<TrackedResource> awaited) {
        if (tracker.observe(awaited) instanceof Verdict.Failed failed) {
            throw new NotReadyException(failed);
        }
    }

    /** Passes once all the awaited objects are ready, or once those that are ready are `enough`. */
    Verdict.Passed await(Predicate<TrackedResource> awaited, Predicate<Set<ObjectId>> enough) {
        while (true) {
            Verdict verdict = tracker.await(awaited, enough);
            if (verdict instanceof Verdict.Passed passed) {
                return passed;
            }
            if (verdict instanceof Verdict.Failed failed) {
                throw new NotReadyException(failed);
            }
            unblock.accept((Verdict.Blocked) verdict);
        }
    }
}
