package deploy.track;

import deploy.common.Words;
import deploy.manifest.ObjectId;
import deploy.report.Event.Result;
import deploy.track.kinds.Problem;
import deploy.track.kinds.Problem.Counted;
import deploy.track.kinds.Status;
import deploy.track.kinds.Status.Failed;
import deploy.track.kinds.Status.Pending;
import deploy.track.kinds.Status.Ready;
import deploy.track.kinds.Status.Unverified;
import deploy.track.kinds.Subject;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Weighs the statuses of all objects at one moment, since one's start excuses another's crashes. */
final class Jury {
    /** @param problems the worst first */
    record Finding(
            Subject subject, Result result, String note, String counts, List<Problem> problems, Duration elapsed) {
        boolean passes() {
            return result == Result.READY || result == Result.UNVERIFIED;
        }

        String cause() {
            if (problems.isEmpty()) {
                return note;
            }
            Problem worst = problems.get(0);
            boolean counting =
                    result == Result.PENDING && worst.signal() instanceof Counted counted && counted.exits() > 0;
            return counting
                    ? worst.cause() + " (" + Words.count(((Counted) worst.signal()).exits(), "exit") + " so far)"
                    : worst.cause();
        }
    }

    record Look(Subject subject, Status status) {}

    private static final class Case {
        final Judge judge;
        final Instant since;
        boolean passedOnce;

        Case(Subject subject, Instant since) {
            this.judge = new Judge(subject.policy());
            this.since = since;
        }
    }

    private final Map<ObjectId, Case> cases = new HashMap<>();
    private Instant lastDeadline = Instant.MIN;

    /** @param excuseAll whether something that is not among the looks, a hook, has been running until now */
    List<Finding> weigh(List<Look> looks, boolean excuseAll, Instant now) {
        Map<ObjectId, Status> statuses = new LinkedHashMap<>();
        looks.forEach(look -> statuses.put(
                look.subject().id(), caseOf(look.subject(), now).judge.settle(look.status(), now)));
        Set<ObjectId> starting = looks.stream()
                .map(Look::subject)
                .filter(subject -> statuses.get(subject.id()) instanceof Pending pending
                        && caseOf(subject, now).judge.excusesOthers(pending))
                .map(Subject::id)
                .collect(Collectors.toSet());
        return looks.stream()
                .map(look -> {
                    ObjectId id = look.subject().id();
                    boolean excused = excuseAll || starting.size() > (starting.contains(id) ? 1 : 0);
                    return find(look.subject(), statuses.getOrDefault(id, look.status()), excused, now);
                })
                .toList();
    }

    private Case caseOf(Subject subject, Instant now) {
        return cases.computeIfAbsent(subject.id(), id -> {
            Instant deadline = now.plus(subject.policy().tolerance().timeout());
            lastDeadline = deadline.isAfter(lastDeadline) ? deadline : lastDeadline;
            return new Case(subject, now);
        });
    }

    private Finding find(Subject subject, Status status, boolean excused, Instant now) {
        Case current = caseOf(subject, now);
        Duration elapsed = Duration.between(current.since, now);
        if (status instanceof Failed failed) {
            return new Finding(subject, Result.FAILED, "", "", List.of(failed.problem()), elapsed);
        }
        if (!(status instanceof Pending pending)) {
            current.passedOnce = true;
            return status instanceof Unverified unverified
                    ? new Finding(subject, Result.UNVERIFIED, unverified.note(), "", List.of(), elapsed)
                    : new Finding(subject, Result.READY, ((Ready) status).note(), "", List.of(), elapsed);
        }
        List<Problem> failures = current.judge.failures(pending, excused, now);
        // What has met its own timeout once may relapse until the last of them.
        Instant deadline = current.passedOnce
                ? lastDeadline
                : current.since.plus(subject.policy().tolerance().timeout());
        Result result =
                !failures.isEmpty() ? Result.FAILED : now.isBefore(deadline) ? Result.PENDING : Result.TIMED_OUT;
        List<Problem> problems = (failures.isEmpty() ? pending.problems() : failures)
                .stream().sorted(Comparator.comparingInt(Problem::rank)).toList();
        return new Finding(subject, result, "", pending.counts(), problems, elapsed);
    }
}
