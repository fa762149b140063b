package deploy.action;

import deploy.execute.HookRunner;
import deploy.execute.ReadinessWaiter;
import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.model.ObjectId;
import deploy.plan.DesiredState;
import deploy.plan.Plan;
import deploy.plan.delete.Removal;
import deploy.plan.fields.ObjectChange;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.release.History;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import deploy.release.SettledRecord;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Result;
import deploy.track.Tracker;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Words;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The verdict on a release that is already applied. It changes nothing, unless it is to run the tests. */
public final class Wait {
    private final ReleaseSession session;
    private final RunOptions run;

    public Wait(ReleaseSession session) {
        this.session = session;
        this.run = session.options();
    }

    /** Returns the revision that was judged. */
    public int run() {
        History history = session.store().history();
        Revision latest = history.latest()
                .filter(revision -> !revision.status().isRemoved())
                .orElseThrow(session::notFound);
        session.announce(latest.number());
        Plan plan = read(latest);
        refuse(plan, change -> change.live().isEmpty() && !mayBeGone(change), "not in the cluster");
        if (latest.status() != ReleaseStatus.DEPLOYED) {
            String status =
                    "revision " + latest.number() + " is " + latest.status().word();
            session.events().warn(status + "; judging its objects as they are now");
            // It may have stopped before its apply, and the health of the revision before says nothing about it.
            refuse(plan, Wait::runsOtherImages, "not updated to revision " + latest.number());
        }
        try {
            track(plan);
            if (run.test()) {
                test(latest, history, plan);
            }
        } catch (DeployException e) {
            new FailedChanges(session).report(e, latest.release(), history);
            throw e;
        }
        return latest.number();
    }

    private Plan read(Revision latest) {
        List<KubeObject> objects = Manifest.objects(latest.release().manifest());
        List<KubeObject> hooks = latest.release().hookObjects();
        Plan plan = session.planner()
                .plan(
                        new DesiredState(
                                objects,
                                hooks,
                                List.of(),
                                DesiredState.Mode.STORED,
                                Removal.Purpose.PRUNE,
                                run.policy()),
                        new History(List.of(latest)));
        run.policy()
                .check(
                        Stream.concat(plan.desired().stream(), hooks.stream()).toList(),
                        List.of(),
                        session.events()::warn);
        plan.throwIfErrors(session.events());
        return plan;
    }

    private void track(Plan plan) {
        try (Tracker tracker = new Tracker(session.context(), run.tracking(), plan.desired())) {
            plan.changes().forEach(change -> tracker.expect(change.resource(), change.id()));
            tracker.awaitCacheSync();
            plan.changes()
                    .forEach(change -> change.live()
                            .ifPresent(live -> tracker.add(
                                    new TrackedResource(change.resource(), live, Origin.FOUND, change.policy()))));
            ReadinessWaiter waiter = new ReadinessWaiter(tracker, blocked -> {});
            waiter.awaitAll(run::awaits);
            waiter.observe(run::awaits);
        }
    }

    private void test(Revision latest, History history, Plan plan) {
        // The run that held it when the wait began may have finished by now, and may be running these very tests if
        // not.
        Revision now = session.store().reread(latest.number()).orElseThrow(session::notFound);
        if (now.isHeld()) {
            throw new DeployException("cannot run the tests: revision " + now.number() + " is "
                    + now.status().word());
        }
        SettledRecord record = new SettledRecord(session.store(), session.events(), now);
        try {
            new ChartTests(session)
                    .run(new HookRunner.Scope(
                            record, plan.removal(), session.planner().appliedObjects(history), true));
        } finally {
            record.confirm();
        }
    }

    private void refuse(Plan plan, Predicate<ObjectChange> faulty, String cause) {
        List<ObjectId> ids = plan.changes().stream()
                .filter(change -> !change.policy().skip() && faulty.test(change))
                .map(ObjectChange::id)
                .toList();
        ids.forEach(id -> session.events().emit(new ResourceVerdict(id, Result.FAILED, cause, Duration.ZERO)));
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
        return change.id().is("Job") && (expires || !run.waitForJobs());
    }
}
