package deploy.track;

import deploy.model.ObjectId;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.Status.Ready;
import deploy.readiness.TrackedResource;
import deploy.report.Event.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The verdict on one object at one moment.
 *
 * @param remarks the note and warning of an object that passes
 * @param problems why the object does not pass, the worst first
 */
public record Finding(
        TrackedResource tracked,
        Result result,
        Ready remarks,
        PodCounts counts,
        List<Problem> problems,
        Duration elapsed) {
    /** Slightly shorter than the time after which the plain log first repeats a pending object. */
    private static final Duration LONG_WAIT = Duration.ofSeconds(25);

    public ObjectId id() {
        return tracked.id();
    }

    boolean passes() {
        return result == Result.READY || result == Result.UNVERIFIED;
    }

    boolean needsPromotion() {
        return result == Result.PENDING
                && problems.stream().anyMatch(problem -> problem.reason() == Reason.PROMOTION_NEEDED);
    }

    boolean hasFailed() {
        return result == Result.FAILED;
    }

    /** Whether any problem could fail the object before the timeout. */
    boolean hasErrors() {
        return problems.stream().anyMatch(problem -> !(problem.signal() instanceof Problem.Waiting));
    }

    boolean isLong() {
        return elapsed.compareTo(LONG_WAIT) >= 0;
    }

    Finding as(Result other) {
        return as(other, problems);
    }

    Finding as(Result other, List<Problem> causes) {
        return new Finding(tracked, other, remarks, counts, causes, elapsed);
    }

    Finding withOldPods(long serving) {
        PodCounts withOld = new PodCounts(counts.ready(), counts.desired(), serving);
        return new Finding(tracked, result, remarks, withOld, problems, elapsed);
    }

    /** Adds a clause to the cause of an object that does not pass. */
    Finding adding(String clause) {
        List<Problem> noted = new ArrayList<>(problems);
        Problem worst = noted.get(0);
        noted.set(0, worst.withBudgetNote(worst.budgetNote() + "; " + clause));
        return new Finding(tracked, result, remarks, counts, noted, elapsed);
    }

    public String cause() {
        return problems.isEmpty() ? remarks.note() : problems.get(0).cause();
    }

    /** The object, its pod and the cause, in one line. */
    public String summary() {
        String pod = problems.stream()
                .limit(1)
                .flatMap(worst -> worst.site().stream())
                .filter(site -> !id().is("Pod"))
                .map(site -> "pod " + site.pod().name() + ": ")
                .findFirst()
                .orElse("");
        return id() + ": " + pod + cause();
    }
}
