package deploy.track;

import deploy.policy.ObjectPolicy;
import deploy.policy.Tolerance;
import deploy.readiness.Problem;
import deploy.readiness.Problem.Counted;
import deploy.readiness.Problem.Final;
import deploy.readiness.Problem.Standing;
import deploy.readiness.Status;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.util.GoDuration;
import deploy.util.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Applies the policy to one object's statuses over time. */
final class FailureBudget {
    private final boolean ignoreErrors;
    private final Tolerance tolerance;

    /** By pod UID: the exits that are let pass because something else was still starting. */
    private final Map<String, Integer> excusedExits = new HashMap<>();

    private Map<String, Instant> standingSince = Map.of();
    private Map<String, Instant> provisionalSince = Map.of();
    private long mostReady;

    FailureBudget(ObjectPolicy policy) {
        this.ignoreErrors = policy.ignoreErrors();
        this.tolerance = policy.tolerance();
    }

    /** Turns a provisional status into what it stands for by now. */
    Status settle(Status status, Instant now) {
        Map<String, Instant> stillHeld = new HashMap<>();
        Status settled = status;
        while (settled instanceof Provisional provisional) {
            Instant since = provisionalSince.getOrDefault(provisional.key(), now);
            stillHeld.put(provisional.key(), since);
            settled = now.isBefore(since.plus(hold(provisional))) ? provisional.meanwhile() : provisional.then();
        }
        provisionalSince = stillHeld;
        if (!(settled instanceof Pending)) {
            standingSince = Map.of();
        }
        return settled;
    }

    /** Leaves room inside a short timeout, or it could never pass. */
    private Duration hold(Provisional provisional) {
        Duration most = tolerance.timeout().multipliedBy(3).dividedBy(4);
        return provisional.hold().compareTo(most) < 0 ? provisional.hold() : most;
    }

    /** What is past its own allowance excuses nobody. */
    boolean excusesOthers(Pending pending) {
        return pending.starting()
                && pending.problems().stream()
                        .noneMatch(problem -> problem.signal() instanceof Counted counted && isTooMany(counted));
    }

    /**
     * The problems that fail the object now.
     *
     * @param excused whether something else in the release is still starting
     */
    List<Problem> failures(Pending pending, boolean excused, Instant now) {
        if (ignoreErrors) {
            return pending.problems().stream()
                    .filter(problem -> problem.signal() instanceof Final)
                    .toList();
        }
        boolean progressed = pending.ready() > mostReady;
        mostReady = Math.max(mostReady, pending.ready());
        Map<String, Instant> stillStanding = new HashMap<>();
        List<Problem> failures = new ArrayList<>();
        for (Problem problem : pending.problems()) {
            if (problem.signal() instanceof Final) {
                failures.add(problem);
            } else if (problem.signal() instanceof Counted counted && hasNoTryLeft(problem, counted, excused)) {
                failures.add(problem.adding(
                        "; more than the " + Words.count(tolerance.allowedFailures(), "exit") + " allowed"));
            } else if (problem.signal() instanceof Standing standing) {
                boolean afresh = progressed || (excused && standing.mayArrive());
                Instant since = afresh ? now : standingSince.getOrDefault(standing.subject(), now);
                stillStanding.put(standing.subject(), since);
                if (!afresh && !now.isBefore(since.plus(tolerance.failureGrace()))) {
                    failures.add(problem.adding(" (for " + GoDuration.format(tolerance.failureGrace()) + ")"));
                }
            }
        }
        standingSince = stillStanding;
        return failures;
    }

    /** The problems of an object that has not failed, saying how far its crashes have gone. */
    List<Problem> withExitCounts(Pending pending, boolean excused) {
        return pending.problems().stream()
                .map(problem -> problem.signal() instanceof Counted counted && counted.exits() > 0
                        ? problem.adding(exitCount(counted, excused))
                        : problem)
                .toList();
    }

    private String exitCount(Counted counted, boolean excused) {
        boolean putOff = isTooMany(counted) && (excused || counted.neighbourStarting());
        return " (" + Words.count(counted.exits(), "exit") + " so far"
                + (putOff ? ", excused while something else is starting)" : ")");
    }

    /** Once the excuse ends, the pod gets one more try: one that starts afterwards. */
    private boolean hasNoTryLeft(Problem problem, Counted counted, boolean excused) {
        String pod = problem.site().map(site -> site.pod().uid()).orElse("");
        if (excused || counted.neighbourStarting()) {
            excusedExits.merge(pod, counted.exits() + (counted.running() ? 1 : 0), Math::max);
        }
        return isTooMany(counted) && counted.exits() > excusedExits.getOrDefault(pod, 0);
    }

    private boolean isTooMany(Counted counted) {
        return counted.exits() > tolerance.allowedFailures();
    }
}
