package deploy.track;

import deploy.common.GoDuration;
import deploy.common.Words;
import deploy.policy.ObjectPolicy;
import deploy.policy.Tolerance;
import deploy.track.kinds.Problem;
import deploy.track.kinds.Problem.Counted;
import deploy.track.kinds.Problem.Final;
import deploy.track.kinds.Problem.Standing;
import deploy.track.kinds.Status;
import deploy.track.kinds.Status.Pending;
import deploy.track.kinds.Status.Provisional;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Applies the policy to one object's statuses over time. */
final class Judge {
    private final ObjectPolicy policy;
    private final Tolerance tolerance;

    /** By pod UID: the exits that are let pass because something else was still starting. */
    private final Map<String, Integer> excusedExits = new HashMap<>();

    private Map<String, Instant> standingSince = Map.of();
    private long mostReady;
    private String provisionalKey = "";
    private Instant provisionalSince = Instant.MAX;

    Judge(ObjectPolicy policy) {
        this.policy = policy;
        this.tolerance = policy.tolerance();
    }

    /** Turns a provisional status into what it stands for by now. */
    Status settle(Status status, Instant now) {
        if (!(status instanceof Provisional provisional)) {
            provisionalSince = Instant.MAX;
            return status;
        }
        if (!provisional.key().equals(provisionalKey) || now.isBefore(provisionalSince)) {
            provisionalKey = provisional.key();
            provisionalSince = now;
        }
        // Leave room inside a short timeout, or it could never pass.
        Duration most = tolerance.timeout().multipliedBy(3).dividedBy(4);
        Duration hold = provisional.hold().compareTo(most) < 0 ? provisional.hold() : most;
        if (now.isBefore(provisionalSince.plus(hold))) {
            return provisional.meanwhile();
        }
        return provisional.then() instanceof Provisional next ? next.meanwhile() : provisional.then();
    }

    /** What is past its own allowance excuses nobody. */
    boolean excusesOthers(Pending pending) {
        return pending.starting()
                && pending.problems().stream()
                        .noneMatch(problem -> problem.signal() instanceof Counted counted
                                && counted.exits() > tolerance.allowedFailures());
    }

    /**
     * The problems that fail the object now.
     *
     * @param excused whether something else in the release is still starting
     */
    List<Problem> failures(Pending pending, boolean excused, Instant now) {
        boolean progressed = pending.ready() > mostReady;
        mostReady = Math.max(mostReady, pending.ready());
        Map<String, Instant> stillStanding = new HashMap<>();
        List<Problem> failures = new ArrayList<>();
        for (Problem problem : pending.problems()) {
            if (policy.ignoreErrors() && !(problem.signal() instanceof Final)) {
                continue;
            }
            if (problem.signal() instanceof Final) {
                failures.add(problem);
            } else if (problem.signal() instanceof Counted counted && isOverAllowance(problem, counted, excused)) {
                failures.add(problem.saying(problem.cause() + "; more than the "
                        + Words.count(tolerance.allowedFailures(), "exit") + " allowed"));
            } else if (problem.signal() instanceof Standing standing) {
                boolean afresh = progressed || (excused && standing.mayArrive());
                Instant since = afresh ? now : standingSince.getOrDefault(standing.subject(), now);
                stillStanding.put(standing.subject(), since);
                if (!afresh && !now.isBefore(since.plus(tolerance.failureGrace()))) {
                    failures.add(problem.saying(
                            problem.cause() + " (for " + GoDuration.format(tolerance.failureGrace()) + ")"));
                }
            }
        }
        standingSince = stillStanding;
        return failures;
    }

    /** Once the excuse ends, the pod gets one more try: one that starts afterwards. */
    private boolean isOverAllowance(Problem problem, Counted counted, boolean excused) {
        String pod = problem.site().map(site -> site.pod().uid()).orElse("");
        if (excused || counted.neighbourStarting()) {
            excusedExits.merge(pod, counted.exits() + (counted.running() ? 1 : 0), Math::max);
        }
        return counted.exits() > Math.max(tolerance.allowedFailures(), excusedExits.getOrDefault(pod, 0));
    }
}
