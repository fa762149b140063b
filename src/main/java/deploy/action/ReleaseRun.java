package deploy.action;

import deploy.release.History;
import deploy.release.lock.LockWaiter;
import deploy.release.lock.ReleaseLock;
import java.util.Optional;
import java.util.function.Function;

/** What an install, an upgrade and a rollback share: wait for a turn, plan, take the lock, run, and deal with a failure. */
public record ReleaseRun(Records records, RevisionRun revisionRun, FailureHandler failureHandler) {
    /** @param planner makes the next revision from the history, and writes nothing that belongs to the release */
    RunResult run(Function<History, PlannedRevision> planner) {
        while (true) {
            PlannedRevision next = planner.apply(records.awaitTurn(LockWaiter::await));
            Optional<RevisionRun.HeadStart> early = revisionRun.headStart(next);
            try {
                Optional<ReleaseLock> acquired = records.lock(next);
                if (acquired.isPresent()) {
                    try (ReleaseLock lock = acquired.get()) {
                        RevisionRun.Outcome outcome = revisionRun.run(next, lock, early);
                        return outcome instanceof RevisionRun.Failed failed
                                ? failureHandler.handle(next, lock, failed)
                                : ((RevisionRun.Succeeded) outcome).result();
                    }
                }
            } finally {
                early.ifPresent(RevisionRun.HeadStart::close);
            }
        }
    }
}
