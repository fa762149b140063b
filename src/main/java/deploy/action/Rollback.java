package deploy.action;

import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.release.Commands;
import deploy.release.History;
import deploy.release.RecoveryState;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import deploy.release.lock.LockBreaker;
import deploy.report.Event;
import deploy.util.DeployException;
import java.util.Map;
import java.util.Optional;

/** The rollback command: it chooses the revision to restore. {@link ReleaseRun} has the steps. */
public final class Rollback {
    private final RunContext context;
    private final Commands commands;
    private final Records records;
    private final RollbackPlanner planner;
    private final PlanReporter reporter;
    private final ReleaseRun run;
    private Optional<Integer> taken = Optional.empty();

    public Rollback(
            RunContext context,
            Commands commands,
            Records records,
            RollbackPlanner planner,
            PlanReporter reporter,
            ReleaseRun run) {
        this.context = context;
        this.commands = commands;
        this.records = records;
        this.planner = planner;
        this.reporter = reporter;
        this.run = run;
    }

    /**
     * @param number 0 for the newest good revision below the latest
     * @param breakLock whether to stop a run of deploy that holds the release
     */
    public RunResult run(int number, boolean showDiff, boolean breakLock) {
        if (breakLock) {
            records.waiter().beforeWaiting(history -> takeLock(history, number));
        }
        try {
            return run.run(history -> {
                PlannedRevision next = planner.rollback(history, choose(history, number));
                if (showDiff) {
                    show(next);
                }
                return next;
            });
        } catch (NothingToDo nothing) {
            context.events().emit(nothing.started());
            return nothing.result();
        } finally {
            taken.ifPresent(records.acquirer().breaker()::letGo);
        }
    }

    /** The lock is broken only if there is a revision to restore. It is broken only once, or two rollbacks would stop each other for ever. */
    private Optional<History> takeLock(History history, int number) {
        LockBreaker breaker = records.acquirer().breaker();
        if (taken.isEmpty()) {
            choose(history, number).release();
            taken = breaker.displace();
        }
        return Optional.of(records.store().history())
                .filter(now -> now.latest().filter(breaker::holds).isPresent());
    }

    public void dryRun(int number, boolean onServer) {
        History history = records.store().history();
        try {
            PlannedRevision next = planner.rollback(history, choose(history, number));
            show(next);
            if (onServer) {
                reporter.throwIfRefused(next);
            }
        } catch (NothingToDo nothing) {
            context.events().step(nothing.getMessage());
        }
    }

    /** A rollback goes on even if its diff cannot be shown. */
    private void show(PlannedRevision next) {
        try {
            context.events().emit(new Event.Planned(reporter.report(next, false)));
        } catch (ApiException e) {
            context.events().warn("cannot show what would change: " + e.getMessage());
        }
    }

    private Revision choose(History history, int number) {
        Revision latest = history.latest().orElseThrow(Records::notFound);
        if (number == 0) {
            return lastGoodBefore(latest, history);
        }
        Revision named =
                history.find(number).orElseThrow(() -> new DeployException("release has no " + number + " version"));
        if (named.status() == ReleaseStatus.FAILED) {
            context.events().warn("revision " + number + " failed when it was deployed");
        }
        return named;
    }

    private Revision lastGoodBefore(Revision latest, History history) {
        Map<Integer, RecoveryState.RolloutState> rollouts = planner.rollouts(history);
        String none = latest.number() == 1
                ? "release has no 0 version"
                : "release has no earlier revision that succeeded; name one to roll back to it anyway";
        Revision chosen = history.lastGoodBelow(latest.number(), rollouts).orElseThrow(() -> new DeployException(none));
        Optional<Release> copy = latest.releaseIfReadable()
                .filter(release -> latest.status() == ReleaseStatus.DEPLOYED
                        && release.isRollback()
                        && release.hasContentOf(chosen.release()));
        if (copy.isPresent()) {
            String further = history.restorable(rollouts).stream()
                    .filter(older -> older.releaseIfReadable()
                            .filter(release -> !release.hasContentOf(copy.get()))
                            .isPresent())
                    .findFirst()
                    .map(older -> "To go further back: " + commands.rollback(older.number()))
                    .orElse("There is no other good revision before it.");
            throw new NothingToDo(
                    copy.get(),
                    "Nothing was changed: revision " + latest.number() + " is already a copy of revision "
                            + chosen.number() + ", the last good one. " + further);
        }
        return chosen;
    }
}
