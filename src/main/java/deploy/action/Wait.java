package deploy.action;

import deploy.execute.Executor;
import deploy.execute.ReadinessWaiter;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.ChangePlanner;
import deploy.plan.Changes;
import deploy.plan.DesiredState;
import deploy.plan.DueHook;
import deploy.plan.DueHooks;
import deploy.plan.Plan;
import deploy.plan.Planner;
import deploy.plan.ReadAhead;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.fields.ObjectChange;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.release.History;
import deploy.release.ReleaseStatus;
import deploy.release.ReleaseStore;
import deploy.release.Revision;
import deploy.release.SettledRecord;
import deploy.report.Event;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Result;
import deploy.track.Tracker;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Words;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** The verdict on a release that is already applied. It changes nothing, unless it is to run the tests. */
public record Wait(
        RunContext context, RunOptions options, ReleaseStore store, ChangePlanner planner, Executor executor) {
    static final String NO_TESTS = "--test has nothing to run: the chart has no test hook that is not skipped";

    /** Returns the revision that was judged. */
    public int run() {
        History history = store.history();
        Revision latest = history.latest()
                .filter(revision -> !revision.status().isRemoved())
                .orElseThrow(Records::notFound);
        context.events().emit(new Event.Started(store.id().name(), store.id().namespace(), latest.number()));
        Changes plan = read(latest);
        refuse(plan, change -> change.live().isEmpty() && !mayBeGone(change), "not in the cluster");
        if (latest.status() != ReleaseStatus.DEPLOYED) {
            String status =
                    "revision " + latest.number() + " is " + latest.status().word();
            context.events().warn(status + "; judging its objects as they are now");
            // It may have stopped before its apply, and the health of the revision before says nothing about it.
            refuse(plan, Wait::runsOtherImages, "not updated to revision " + latest.number());
        }
        try {
            track(plan);
            if (options.test()) {
                test(latest, plan);
            }
        } catch (DeployException e) {
            new FailedChanges(context.events(), options.policy()).report(e, latest.release(), history);
            throw e;
        }
        return latest.number();
    }

    private Changes read(Revision latest) {
        DesiredState state = DesiredState.stored(latest.release(), ReleaseObjects.Purpose.DEPLOY, options.policy());
        Changes found = planner.plan(state, new History(List.of(latest)), ReadAhead.NONE);
        options.policy().check(found.objects().after().and(state.hooks()).objects(), List.of(), context.events()::warn);
        Plan.refuse("", found.faults(), context.events());
        return found;
    }

    private void track(Changes plan) {
        try (Tracker tracker = new Tracker(
                context,
                options.tracking(),
                plan.changes().stream().map(ObjectChange::desired).toList())) {
            plan.changes().forEach(change -> tracker.expect(change.resource(), change.id()));
            tracker.awaitCacheSync();
            plan.changes()
                    .forEach(change -> change.live()
                            .ifPresent(live -> tracker.add(
                                    new TrackedResource(change.resource(), live, Origin.FOUND, change.policy()))));
            ReadinessWaiter waiter = new ReadinessWaiter(tracker, blocked -> {});
            waiter.awaitAll(options.planning()::awaits);
            waiter.observe(options.planning()::awaits);
        }
    }

    private void test(Revision latest, Changes plan) {
        // A run that held the revision when the wait began may have finished by now, or be running these very tests.
        Revision now = store.reread(latest.number()).orElseThrow(Records::notFound);
        if (now.isHeld()) {
            throw new DeployException("cannot run the tests: revision " + now.number() + " is "
                    + now.status().word());
        }
        SettledRecord record = new SettledRecord(store, context.events(), now);
        List<DueHook> tests =
                DueHooks.NONE.withTests(now.release(), options.policy()).tests();
        if (tests.isEmpty()) {
            context.events().warn(NO_TESTS);
        }
        try {
            executor.run(Planner.tests(plan, tests), record).orThrow();
        } finally {
            record.confirm();
        }
    }

    private void refuse(Changes plan, Predicate<ObjectChange> faulty, String cause) {
        List<ObjectId> ids = plan.changes().stream()
                .filter(change -> !change.policy().skip() && faulty.test(change))
                .map(ObjectChange::id)
                .toList();
        ids.forEach(id -> context.events().emit(new ResourceVerdict(id, Result.FAILED, cause, Duration.ZERO)));
        if (!ids.isEmpty()) {
            throw new DeployException(cause + ": " + Words.some(ids));
        }
    }

    private static boolean runsOtherImages(ObjectChange change) {
        return change.live()
                .filter(live -> !images(live).containsAll(images(change.desired())))
                .isPresent();
    }

    private static List<String> images(KubeObject object) {
        return Json.items(object.podSpec(), "/containers").stream()
                .map(container -> Json.text(container, "/image"))
                .toList();
    }

    /** A Job with a TTL is meant to go. */
    private boolean mayBeGone(ObjectChange change) {
        boolean expires = change.desired().at("/spec").has("ttlSecondsAfterFinished");
        return change.id().is("Job") && (expires || !options.planning().waitForJobs());
    }
}
