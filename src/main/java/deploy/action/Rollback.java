package deploy.action;

import deploy.release.History;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import deploy.util.DeployException;
import java.util.List;

/** The rollback command: it chooses the revision to restore. {@link ReleaseRun} has the steps. */
public final class Rollback {
    private final ReleaseSession session;
    private final RollbackPlanner planner;

    public Rollback(ReleaseSession session) {
        this.session = session;
        this.planner = new RollbackPlanner(session);
    }

    /** @param number 0 for the newest good revision below the latest */
    public RunResult run(int number) {
        RunResult result = new ReleaseRun(session, new FailureHandler(session, planner)).run(history -> {
            PlannedRevision next = plan(history, choose(history, number));
            if (!next.plan().faults().isEmpty()) {
                check(next);
            }
            return next;
        });
        if (result instanceof RunResult.Deployed deployed) {
            String health = session.options().waiting() == RunOptions.Waiting.NONE
                    ? "; it was not waited for."
                    : " and is healthy.";
            return new RunResult.Deployed(
                    deployed.release(), "Revision " + deployed.release().revision() + " now runs" + health);
        }
        return result;
    }

    public void dryRun(int number, boolean onServer) {
        History history = session.store().history();
        Revision source = choose(history, number);
        if (onServer) {
            check(plan(history, source));
        }
    }

    private PlannedRevision plan(History history, Revision source) {
        return planner.plan(history, source, planner.copyOf(source, history), false);
    }

    private void check(PlannedRevision next) {
        session.dryRun().check(next.plan(), List.of()).throwIfErrors(session.events());
    }

    private Revision choose(History history, int number) {
        int latest = history.latest().orElseThrow(session::notFound).number();
        if (number == 0) {
            // After a failure, the way back is the revision that still counts as deployed.
            return history.lastGood()
                    .filter(good -> good.number() < latest)
                    .or(() -> history.last(revision ->
                            revision.number() < latest && revision.status().isGood()))
                    .orElseThrow(
                            () -> new DeployException(
                                    latest == 1
                                            ? "release has no 0 version"
                                            : "release has no earlier revision that succeeded; name one to roll back to it anyway"));
        }
        Revision target =
                history.find(number).orElseThrow(() -> new DeployException("release has no " + number + " version"));
        if (target.status() == ReleaseStatus.FAILED) {
            session.events().warn("revision " + number + " failed when it was deployed");
        }
        return target;
    }
}
