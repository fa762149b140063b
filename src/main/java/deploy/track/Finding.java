package deploy.track;

import deploy.model.ObjectId;
import deploy.readiness.Problem;
import deploy.readiness.Status.Ready;
import deploy.readiness.TrackedResource;
import deploy.report.Event.Result;
import java.time.Duration;
import java.util.List;

/**
 * The verdict on one object at one moment.
 *
 * @param remarks what there is to say of one that passes
 * @param problems what stops one that does not, the worst first
 */
record Finding(
        TrackedResource subject,
        Result result,
        Ready remarks,
        String counts,
        List<Problem> problems,
        Duration elapsed) {
    ObjectId id() {
        return subject.id();
    }

    boolean passes() {
        return result == Result.READY || result == Result.UNVERIFIED;
    }

    /** Something worse than waiting is wrong with it. */
    boolean isInTrouble() {
        return problems.stream().anyMatch(problem -> !(problem.signal() instanceof Problem.Waiting));
    }

    String cause() {
        return problems.isEmpty() ? remarks.note() : problems.get(0).cause();
    }

    /** The cause in a line that stands alone. */
    String summary() {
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
