package deploy.apply;

import deploy.model.ObjectId;
import deploy.prune.Pruner;
import deploy.readiness.TrackedResource;
import deploy.track.Tracker;
import deploy.track.Verdict;
import java.util.Set;
import java.util.function.Predicate;

/** Acts on the tracker's verdicts: it clears the way for a blocked rollout, and ends the run on a failure. */
public record ReadinessWaiter(Tracker tracker, Pruner pruner) {
    public void awaitAll(Predicate<TrackedResource> awaited) {
        await(awaited, ready -> false);
    }

    /** Returns the objects that are ready, once all the awaited ones are or once they are `enough`. */
    Set<ObjectId> await(Predicate<TrackedResource> awaited, Predicate<Set<ObjectId>> enough) {
        while (true) {
            Verdict verdict = tracker.await(awaited, enough);
            if (verdict instanceof Verdict.Passed passed) {
                return passed.ready();
            }
            if (verdict instanceof Verdict.Failed failed) {
                throw new NotReadyException(failed);
            }
            ((Verdict.Blocked) verdict).pods().forEach(pruner::deleteBlockingPod);
        }
    }
}
