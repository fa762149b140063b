package deploy.track;

import deploy.policy.ObjectPolicy;
import deploy.policy.Tolerance;
import deploy.readiness.Problem;
import deploy.readiness.Problem.Counted;
import deploy.readiness.Problem.Final;
import deploy.readiness.Problem.Persistent;
import deploy.readiness.Reason;
import deploy.readiness.Status;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.util.GoDuration;
import deploy.util.Lists;
import deploy.util.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Decides when one object's problems have lasted or repeated enough, under its policy, to fail it. */
final class FailureBudget {
    /** The grace period of a certain failure: just long enough to notice that another object is starting. */
    private static final Duration SHORT_GRACE = Duration.ofSeconds(5);

    private final boolean ignoreErrors;
    private final Tolerance tolerance;

    /** By pod UID, the number of exits that are not counted because another object was still starting. */
    private final Map<String, Integer> toleratedExits = new HashMap<>();

    private Map<String, Instant> persistentSince = Map.of();
    private Map<String, Instant> provisionalSince = Map.of();
    private long mostReady;
    private boolean leftPreexistingFailure;

    FailureBudget(ObjectPolicy policy) {
        this.ignoreErrors = policy.ignoreErrors();
        this.tolerance = policy.tolerance();
    }

    Status resolve(Status status, Instant now) {
        Map<String, Instant> stillProvisional = new HashMap<>();
        Status resolved = status;
        while (resolved instanceof Provisional provisional) {
            Instant since = provisionalSince.getOrDefault(provisional.key(), now);
            stillProvisional.put(provisional.key(), since);
            resolved = now.isBefore(since.plus(delay(provisional))) ? provisional.meanwhile() : provisional.then();
        }
        provisionalSince = stillProvisional;
        if (!(resolved instanceof Pending)) {
            persistentSince = Map.of();
        }
        return withPreexistingFailure(resolved);
    }

    /** A failure from before the apply counts as new once the object has left that state and come back to it. */
    private Status withPreexistingFailure(Status status) {
        List<Problem> problems = status instanceof Pending pending ? pending.problems() : List.of();
        Optional<Problem> preexisting =
                Lists.first(problems, problem -> problem.signal() instanceof Problem.Preexisting);
        if (preexisting.isEmpty()) {
            Set<Reason> unseen = Set.of(Reason.CACHE_NOT_SYNCED, Reason.GENERATION_NOT_OBSERVED);
            leftPreexistingFailure |= Lists.none(problems, problem -> unseen.contains(problem.reason()));
            return status;
        }
        return leftPreexistingFailure ? new Status.Failed(preexisting.get().with(new Final())) : status;
    }

    /** The delay is shortened to fit a short timeout, or the object could never pass. */
    private Duration delay(Provisional provisional) {
        Duration limit = tolerance.timeout().multipliedBy(3).dividedBy(4);
        return provisional.delay().compareTo(limit) < 0 ? provisional.delay() : limit;
    }

    /** An object that has used up its allowed exits is not starting, so it excuses no other object's crashes. */
    boolean isStarting(Pending pending) {
        Predicate<Problem> usedUp = problem ->
                problem.signal() instanceof Counted counted && isTooMany(counted) && !counted.siblingStarting();
        return pending.starting() && Lists.none(pending.problems(), usedUp);
    }

    /**
     * The problems that fail the object now.
     *
     * @param othersStarting whether something else in the release is still starting
     */
    List<Problem> failures(Pending pending, boolean othersStarting, Instant now) {
        if (ignoreErrors) {
            return Lists.filter(pending.problems(), problem -> problem.signal() instanceof Final);
        }
        boolean progressed = pending.ready() > mostReady;
        mostReady = Math.max(mostReady, pending.ready());
        Map<String, Instant> stillPersistent = new HashMap<>();
        List<Problem> failures = new ArrayList<>();
        for (Problem problem : pending.problems()) {
            if (problem.signal() instanceof Final) {
                failures.add(problem);
            } else if (problem.signal() instanceof Counted counted && isOverBudget(problem, counted, othersStarting)) {
                failures.add(problem.withBudgetNote(
                        "; more than the " + Words.count(tolerance.allowedFailures(), "exit") + " allowed"));
            } else if (problem.signal() instanceof Persistent persistent) {
                boolean restartGrace = progressed || (othersStarting && persistent.mayResolve());
                Instant since = restartGrace ? now : persistentSince.getOrDefault(persistent.key(), now);
                stillPersistent.put(persistent.key(), since);
                Duration grace = grace(persistent);
                if (!restartGrace && !problem.isUnconfirmed() && !now.isBefore(since.plus(grace))) {
                    failures.add(problem.withBudgetNote(" (for " + GoDuration.format(grace) + ")"));
                }
            }
        }
        persistentSince = stillPersistent;
        return failures;
    }

    /** A grace period that the user has lengthened is never shortened: they may know that a fix is on its way. */
    private Duration grace(Persistent persistent) {
        Duration grace = tolerance.failureGrace();
        boolean shortened = persistent.certainty() == Problem.Certainty.CERTAIN
                && grace.compareTo(Tolerance.DEFAULT.failureGrace()) <= 0;
        return shortened ? Collections.min(List.of(grace, SHORT_GRACE)) : grace;
    }

    /** Adds to each problem why it has not failed the object yet. */
    List<Problem> withBudgetNotes(Pending pending, boolean othersStarting) {
        return Lists.map(pending.problems(), problem -> problem.withBudgetNote(budgetNote(problem, othersStarting)));
    }

    private String budgetNote(Problem problem, boolean othersStarting) {
        if (problem.signal() instanceof Problem.Preexisting) {
            return " (as before the apply; its controller may yet look again)";
        }
        if (!(problem.signal() instanceof Counted counted) || counted.exits() == 0) {
            return "";
        }
        boolean tolerated = isTooMany(counted) && (othersStarting || counted.siblingStarting());
        return " (" + Words.count(counted.exits(), "exit") + " so far"
                + (tolerated ? ", excused while something else is starting)" : ")");
    }

    /** Once nothing else is starting, the pod fails only if a container run that began afterwards exits too. */
    private boolean isOverBudget(Problem problem, Counted counted, boolean othersStarting) {
        String pod = problem.site().map(site -> site.pod().uid()).orElse("");
        if (othersStarting || counted.siblingStarting()) {
            toleratedExits.merge(pod, counted.exits() + (counted.running() ? 1 : 0), Math::max);
        }
        return isTooMany(counted) && counted.exits() > toleratedExits.getOrDefault(pod, 0);
    }

    private boolean isTooMany(Counted counted) {
        return counted.exits() > tolerance.allowedFailures();
    }
}
