package deploy.action;

import deploy.execute.Executor;
import deploy.execute.PlanChecks;
import deploy.execute.ReadinessWaiter;
import deploy.kube.RunContext;
import deploy.model.ObjectId;
import deploy.plan.Changes;
import deploy.plan.DesiredState;
import deploy.plan.DueHook;
import deploy.plan.DueHooks;
import deploy.plan.Operation;
import deploy.plan.Plan;
import deploy.plan.Planner;
import deploy.plan.ReadAhead;
import deploy.plan.check.PortForwardAccess;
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
import deploy.util.Lists;
import deploy.util.Words;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The verdict on a release that is already applied. It changes nothing, unless it is to run the tests. */
public record Wait(RunContext context, RunOptions options, ReleaseStore store, Planner planner, Executor executor) {
    static final String NO_TESTS = "--test has nothing to run: the chart has no test hook that is not skipped";

    /** Returns the revision that was judged. */
    public int run() {
        context.discovery().prefetchCommon();
        History history = store.history();
        Revision latest = history.latest()
                .filter(revision -> !revision.status().isRemoved())
                .orElseThrow(Records::notFound);
        context.events().emit(new Event.Started(store.id().name(), store.id().namespace(), latest.number()));
        Changes plan = read(latest, history);
        Map<ObjectId, String> missing = new LinkedHashMap<>();
        plan.changes().stream()
                .filter(change -> change.live().isEmpty() && !change.policy().skip() && !mayBeGone(change))
                .forEach(change -> missing.put(change.id(), ""));
        refuse(missing, "not in the cluster");
        if (latest.status() != ReleaseStatus.DEPLOYED) {
            String status = "revision " + latest.number() + " is marked "
                    + latest.status().word();
            context.events().warn(status + "; judging its objects as they are now");
            // It may have stopped before its apply, and the readiness of the revision before says nothing about it.
            refuseUnapplied(plan, latest);
        }
        try {
            track(plan, latest.number());
            if (options.test()) {
                test(latest, plan);
            }
        } catch (DeployException e) {
            new FailedChanges(context.events()).report(e, latest.release(), history);
            throw e;
        }
        return latest.number();
    }

    private Changes read(Revision latest, History history) {
        DesiredState state = DesiredState.stored(latest.release(), ReleaseObjects.Purpose.DEPLOY, options.policy());
        Changes found = planner.changePlanner().plan(state, history, ReadAhead.NONE);
        options.policy().check(found.objects().after().and(state.hooks()).objects(), List.of(), context.events()::warn);
        Plan.refuse("", found.faults(), context.events());
        return found;
    }

    private void track(Changes plan, int revision) {
        Plan checking = planner.checks(plan, Operation.RunChecks.Timing.ONCE_READY);
        new PortForwardAccess(context.cluster()).require(checking, context.events());
        try (Tracker tracker = new Tracker(
                        context,
                        options.tracking(),
                        Lists.map(plan.changes(), ObjectChange::desired),
                        Executor.lastGood(plan.changes(), plan.objects()));
                PlanChecks checks = new PlanChecks(executor, checking, tracker, revision)) {
            plan.changes().forEach(change -> tracker.expect(change.resource(), change.id()));
            tracker.awaitCacheSync();
            plan.changes()
                    .forEach(change -> change.live()
                            .ifPresent(live -> tracker.add(
                                    new TrackedResource(change.resource(), live, Origin.FOUND, change.policy()))));
            ReadinessWaiter waiter = new ReadinessWaiter(tracker, blocked -> {});
            waiter.awaitAll(options.planning()::awaits);
            checking.all(Operation.RunChecks.class).forEach(checks::run);
            checks.during(() -> waiter.observe(options.planning()::awaits));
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

    private void refuseUnapplied(Changes plan, Revision latest) {
        Map<ObjectId, String> unapplied = new LinkedHashMap<>();
        for (ObjectChange change :
                Lists.filter(plan.changes(), each -> !each.policy().skip())) {
            List<String> fields = UnappliedChanges.fields(change);
            if (!fields.isEmpty()) {
                unapplied.put(change.id(), " (" + Words.some(fields) + ")");
            }
        }
        // A run that did apply may rightly have put off its deletions.
        if (!latest.recoveryState().stage().wroteObjects()) {
            plan.leaving().stream()
                    .filter(each -> !plan.objects().wasRetained(each.id()))
                    .forEach(each -> unapplied.put(each.id(), " (not deleted)"));
        }
        refuse(unapplied, "not updated to revision " + latest.number());
    }

    /** @param details by object, what to add to its name */
    private void refuse(Map<ObjectId, String> details, String cause) {
        details.forEach((id, detail) ->
                context.events().emit(new ResourceVerdict(id, Result.FAILED, cause + detail, Duration.ZERO)));
        if (!details.isEmpty()) {
            throw new DeployException(
                    cause + ": " + Words.some(Lists.map(details.entrySet(), each -> each.getKey() + each.getValue())));
        }
    }

    /** A Job with ttlSecondsAfterFinished is expected to disappear, and one that is not awaited may. */
    private boolean mayBeGone(ObjectChange change) {
        boolean expires = change.desired().at("/spec").has("ttlSecondsAfterFinished");
        return change.id().is("Job") && (expires || !options.planning().waitForJobs());
    }
}
