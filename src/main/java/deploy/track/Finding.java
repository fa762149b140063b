package deploy.track;

import deploy.model.ObjectId;
import deploy.readiness.Observation;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.Status;
import deploy.readiness.Status.Ready;
import deploy.readiness.TrackedResource;
import deploy.report.Event.Result;
import deploy.util.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The verdict on one object at one moment.
 *
 * @param status what its rule said, which has the note of an object that passes and the counts of one that does not
 * @param problems why the object does not pass, the worst first
 */
public record Finding(Observation observed, Status status, Result result, List<Problem> problems, Duration elapsed) {
    /** Slightly shorter than the time after which the plain log first repeats a pending object. */
    private static final Duration LONG_WAIT = Duration.ofSeconds(25);

    public TrackedResource tracked() {
        return observed.tracked();
    }

    public ObjectId id() {
        return tracked().id();
    }

    /** Whether this run has created or changed the object, or a failed try at the same revision has. */
    boolean isChanged() {
        return tracked().isWritten() || tracked().lastGood() != TrackedResource.LastGood.SAME;
    }

    static List<Finding> changedFirst(List<Finding> findings) {
        return Lists.sorted(findings, Comparator.comparing(finding -> !finding.isChanged()));
    }

    Ready remarks() {
        return status instanceof Ready ready ? ready : Status.READY;
    }

    boolean has(Reason reason) {
        return problems.stream().anyMatch(problem -> problem.reason() == reason);
    }

    boolean passes() {
        return result == Result.READY || result == Result.UNVERIFIED;
    }

    boolean needsPromotion() {
        return result == Result.PENDING && has(Reason.PROMOTION_NEEDED);
    }

    boolean hasFailed() {
        return result == Result.FAILED;
    }

    /** Whether any problem could fail the object before the timeout. */
    boolean hasErrors() {
        return problems.stream().anyMatch(problem -> !problem.isWaiting());
    }

    boolean isLong() {
        return elapsed.compareTo(LONG_WAIT) >= 0;
    }

    Finding as(Result other, List<Problem> causes) {
        return new Finding(observed, status, other, causes, elapsed);
    }

    /** Adds a clause to the cause of an object that does not pass. */
    Finding adding(String clause) {
        List<Problem> noted = new ArrayList<>(problems);
        Problem worst = noted.get(0);
        noted.set(0, worst.withBudgetNote(worst.budgetNote() + "; " + clause));
        return as(result, noted);
    }

    public String cause() {
        return problems.isEmpty() ? remarks().note() : problems.get(0).cause();
    }

    /** The object, its pod and the cause, in one line. */
    public String summary() {
        Optional<Problem.Site> site = problems.isEmpty() || id().is("Pod")
                ? Optional.empty()
                : problems.get(0).site();
        String pod = site.map(found -> "pod " + found.pod().name() + ": ").orElse("");
        return id() + ": " + pod + cause();
    }
}
