package deploy.track;

import deploy.model.ObjectId;
import deploy.readiness.Problem;
import deploy.readiness.Status;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Ready;
import deploy.readiness.Status.Unverified;
import deploy.readiness.TrackedResource;
import deploy.report.Event.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Weighs the statuses of all objects at one moment, since one's start excuses another's crashes. */
final class ReleaseEvaluator {
    record Look(TrackedResource subject, Status status) {}

    private static final class Case {
        final TrackedResource subject;
        final FailureBudget judge;
        final Instant since;
        final Instant deadline;
        Status status = Status.READY;
        boolean passedOnce;

        Case(TrackedResource subject, Instant since) {
            this.subject = subject;
            this.judge = new FailureBudget(subject.policy());
            this.since = since;
            this.deadline = since.plus(subject.policy().tolerance().timeout());
        }

        boolean excusesOthers() {
            return status instanceof Pending pending && judge.excusesOthers(pending);
        }

        Finding passes(Result result, Ready remarks, Instant now) {
            passedOnce = true;
            return new Finding(subject, result, remarks, "", List.of(), Duration.between(since, now));
        }

        Finding isStopped(Result result, String counts, List<Problem> problems, Instant now) {
            List<Problem> worstFirst = problems.stream()
                    .sorted(Comparator.comparingInt(Problem::rank))
                    .toList();
            return new Finding(subject, result, Status.READY, counts, worstFirst, Duration.between(since, now));
        }
    }

    private final Map<ObjectId, Case> cases = new HashMap<>();
    private Instant lastDeadline = Instant.MIN;
    private boolean allExcused;

    /** Something that is not among the looks, a hook, has been running until now. */
    void excuseOnce() {
        allExcused = true;
    }

    List<Finding> weigh(List<Look> looks, Instant now) {
        List<Case> heard = looks.stream().map(look -> hear(look, now)).toList();
        long starting = heard.stream().filter(Case::excusesOthers).count() + (allExcused ? 1 : 0);
        allExcused = false;
        return heard.stream()
                .map(each -> find(each, starting > (each.excusesOthers() ? 1 : 0), now))
                .toList();
    }

    private Case hear(Look look, Instant now) {
        Case heard = cases.computeIfAbsent(look.subject().id(), id -> new Case(look.subject(), now));
        heard.status = heard.judge.settle(look.status(), now);
        if (heard.deadline.isAfter(lastDeadline)) {
            lastDeadline = heard.deadline;
        }
        return heard;
    }

    private Finding find(Case heard, boolean excused, Instant now) {
        if (heard.status instanceof Ready ready) {
            return heard.passes(Result.READY, ready, now);
        }
        if (heard.status instanceof Unverified unverified) {
            return heard.passes(Result.UNVERIFIED, new Ready(unverified.note()), now);
        }
        if (heard.status instanceof Failed failed) {
            return heard.isStopped(Result.FAILED, "", List.of(failed.problem()), now);
        }
        Pending pending = (Pending) heard.status;
        List<Problem> failures = heard.judge.failures(pending, excused, now);
        if (!failures.isEmpty()) {
            return heard.isStopped(Result.FAILED, pending.counts(), failures, now);
        }
        // What has met its own timeout once may relapse until the last of them.
        Instant deadline = heard.passedOnce ? lastDeadline : heard.deadline;
        Result result = now.isBefore(deadline) ? Result.PENDING : Result.TIMED_OUT;
        return heard.isStopped(result, pending.counts(), heard.judge.withExitCounts(pending, excused), now);
    }
}
