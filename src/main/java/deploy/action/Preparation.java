package deploy.action;

import deploy.action.RunOptions.Waiting;
import deploy.model.KubeObject;
import deploy.plan.Plan;
import deploy.plan.RestMapper;
import deploy.readiness.TrackedResource;
import deploy.track.Tracker;
import deploy.util.Parallel;
import java.util.List;
import java.util.function.Supplier;

/** The watches and the checks that go before an apply. They change nothing, so they may start before the lock is held. */
record Preparation(Tracker tracker, Supplier<Preflight.Result> preflight) implements AutoCloseable {
    /** @param preHooks what those hooks have applied */
    static Preparation start(ReleaseSession session, PlannedRevision next, Plan plan, List<TrackedResource> preHooks) {
        Supplier<Preflight.Result> preflight = Parallel.start(() -> new Preflight(session, next).beforeApply(plan));
        RunOptions options = session.options();
        Tracker tracker = new Tracker(
                session.context(),
                next.promotesRollouts() ? options.tracking().restoring() : options.tracking(),
                plan.desired());
        plan.changes().stream()
                .filter(change -> options.waiting() != Waiting.NONE && RestMapper.isServed(change.resource()))
                .forEach(change -> tracker.expect(change.resource(), change.id()));
        tracker.addBystanders(preHooks);
        if (!plan.removal().candidates().isEmpty()) {
            tracker.expectPruning();
        }
        if (options.waiting() == Waiting.ASKED_FOR) {
            tracker.deferHooks(next.hooks().post().stream()
                    .flatMap(due -> due.hook().objects().stream())
                    .map(KubeObject::id)
                    .toList());
        }
        return new Preparation(tracker, preflight);
    }

    @Override
    public void close() {
        tracker.close();
    }
}
