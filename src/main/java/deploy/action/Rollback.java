package deploy.action;

import deploy.kube.ApiException;
import deploy.release.History;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import deploy.release.lock.LockBreaker;
import deploy.report.Event.Planned;
import deploy.util.DeployException;
import java.util.List;
import java.util.Optional;

/** The rollback command: it chooses the revision to restore. {@link ReleaseRun} has the steps. */
public final class Rollback {
    /** Ends the run before its lock: the deployed revision is a copy of the one that it would restore. */
    private static final class AlreadyThere extends DeployException {
        final transient Release deployed;

        AlreadyThere(Release deployed, String state) {
            super(state);
            this.deployed = deployed;
        }
    }

    private final ReleaseSession session;
    private final RollbackPlanner planner;
    private Optional<Integer> taken = Optional.empty();

    public Rollback(ReleaseSession session) {
        this.session = session;
        this.planner = new RollbackPlanner(session);
    }

    /**
     * @param number 0 for the newest good revision below the latest
     * @param breakLock whether to stop a run of deploy that holds the release
     */
    public RunResult run(int number, boolean showDiff, boolean breakLock) {
        if (breakLock) {
            session.lockWaiter().beforeWaiting(history -> takeLock(history, number));
        }
        try {
            return new ReleaseRun(session, new FailureHandler(session, planner)).run(history -> {
                PlannedRevision next = plan(history, number);
                if (showDiff) {
                    show(next);
                }
                return next;
            });
        } catch (AlreadyThere there) {
            session.announce(there.deployed.revision());
            return new RunResult.Deployed(there.deployed, there.getMessage());
        } finally {
            taken.ifPresent(session.lockAcquirer().breaker()::letGo);
        }
    }

    /** Only if there is a revision to restore. And only once, or two such rollbacks would stop each other for ever. */
    private Optional<History> takeLock(History history, int number) {
        LockBreaker breaker = session.lockAcquirer().breaker();
        if (taken.isEmpty()) {
            choose(history, number).release();
            taken = breaker.displace();
        }
        return Optional.of(session.store().history())
                .filter(now -> now.latest().filter(breaker::holds).isPresent());
    }

    public void dryRun(int number, boolean onServer) {
        History history = session.store().history();
        try {
            PlannedRevision next = plan(history, number);
            show(next);
            if (onServer) {
                preview(next).check().throwIfErrors(session.events());
            }
        } catch (AlreadyThere there) {
            session.events().step(there.getMessage());
        }
    }

    /** The way back must not depend on it. */
    private void show(PlannedRevision next) {
        try {
            session.events().emit(new Planned(preview(next).report(false)));
        } catch (ApiException e) {
            session.events().warn("cannot show what would change: " + e.getMessage());
        }
    }

    private PlanPreview preview(PlannedRevision next) {
        return new PlanPreview(session, next, List.of(), false);
    }

    private PlannedRevision plan(History history, int number) {
        Revision chosen = choose(history, number);

        return planner.plan(history, chosen, planner.copyOf(chosen, history), false);
    }

    private Revision choose(History history, int number) {
        Revision latest = history.latest().orElseThrow(session::notFound);
        if (number == 0) {
            return lastGoodBefore(latest, history);
        }
        Revision named =
                history.find(number).orElseThrow(() -> new DeployException("release has no " + number + " version"));
        if (named.status() == ReleaseStatus.FAILED) {
            session.events().warn("revision " + number + " failed when it was deployed");
        }
        return named;
    }

    private Revision lastGoodBefore(Revision latest, History history) {
        List<Revision> good = history.restorable(session.rolloutStates().find(history)).stream()
                .filter(revision -> revision.number() < latest.number())
                .toList();
        Revision chosen = good.stream()
                .filter(Rollback::neverFailed)
                .findFirst()
                .or(() -> history.last(revision -> revision.number() < latest.number()
                                && revision.status().isGood())
                        .filter(Rollback::neverFailed))
                .orElseThrow(
                        () -> new DeployException(
                                latest.number() == 1
                                        ? "release has no 0 version"
                                        : "release has no earlier revision that succeeded; name one to roll back to it anyway"));
        Optional<Release> copy = latest.releaseIfReadable()
                .filter(release -> latest.status() == ReleaseStatus.DEPLOYED && release.isRollback());
        if (copy.filter(release -> release.hasContentOf(chosen.release())).isPresent()) {
            String further = good.stream()
                    .filter(older -> older.releaseIfReadable()
                            .filter(release -> !release.hasContentOf(copy.get()))
                            .isPresent())
                    .findFirst()
                    .map(older -> "To go further back: " + session.rollbackCommand(older.number()))
                    .orElse("There is no other good revision before it.");
            throw new AlreadyThere(
                    copy.get(),
                    "Nothing was changed: revision " + latest.number() + " is already a copy of revision "
                            + chosen.number() + ", the last good one. " + further);
        }
        return chosen;
    }

    /** Helm marks a failed revision as superseded when it goes on from it, and only the description still tells. */
    private static boolean neverFailed(Revision revision) {
        return revision.releaseIfReadable()
                .filter(release ->
                        release.info("description").matches("(?s)(Release|Upgrade|Rollback) \"[^\"]+\" failed: .*"))
                .isEmpty();
    }
}
