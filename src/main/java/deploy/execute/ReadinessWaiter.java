package deploy.execute;

import deploy.model.ObjectId;
import deploy.readiness.TrackedResource;
import deploy.track.Tracker;
import deploy.track.Verdict;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Waits for the tracker's verdict, clears the way where a rollout needs that, and ends the run on a failure. */
public record ReadinessWaiter(Tracker tracker, Consumer<Verdict.Blocked> unblock) {
    private static final Duration PROMOTION_PATIENCE = Duration.ofSeconds(15);

    public Verdict.Passed awaitAll(Predicate<TrackedResource> awaited) {
        return await(awaited, ready -> false);
    }

    /** Returns once the workloads have stayed healthy for as long as their policies ask, which may be no time at all. */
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

    /** For a rollback that is not awaited. A Rollout can be promoted only once its controller has seen the change. */
    public void promoteRollouts(Clock clock) {
        Instant deadline = clock.instant().plus(PROMOTION_PATIENCE);
        Set<ObjectId> promoted = new HashSet<>();
        Predicate<TrackedResource> due = tracked -> tracked.id().kind().equals("Rollout")
                && tracked.origin() == TrackedResource.Origin.CHANGED
                && !promoted.contains(tracked.id());
        while (tracker.await(due, ready -> clock.instant().isAfter(deadline)) instanceof Verdict.Blocked blocked) {
            if (blocked instanceof Verdict.NeedsPromotion promotion) {
                unblock.accept(promotion);
                promoted.add(promotion.rollout().id());
            }
        }
    }
}
