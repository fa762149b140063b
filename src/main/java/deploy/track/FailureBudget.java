package deploy.track;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.policy.Tolerance;
import deploy.readiness.MissingObject;
import deploy.readiness.Observation;
import deploy.readiness.Problem;
import deploy.readiness.Problem.Counted;
import deploy.readiness.Problem.Final;
import deploy.readiness.Problem.Persistent;
import deploy.readiness.Reason;
import deploy.readiness.Status;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.TrackedResource;
import deploy.readiness.pod.Startup;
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

    /** A Service routes to a pod a moment after it is ready, and the cluster's times are in whole seconds. */
    private static final Duration ENDPOINT_LAG = Duration.ofSeconds(5);

    private final boolean ignoreErrors;
    private final Tolerance tolerance;

    private final boolean isFirstRevision;
    private final Set<ObjectId> release;
    /** A container run that began before this time may have crashed only because something else was starting. */
    private Instant excusedUntil = Instant.MIN;

    private String excusedBy = "";

    private Map<String, Instant> persistentSince = Map.of();
    private Map<String, Instant> provisionalSince = Map.of();
    private long mostReady;
    private boolean leftPreexistingFailure;

    /** @param release a live view of the objects that the run has applied */
    FailureBudget(TrackedResource tracked, Set<ObjectId> release) {
        this.release = release;
        this.ignoreErrors = tracked.policy().ignoreErrors();
        this.tolerance = tracked.policy().tolerance();
        this.isFirstRevision = tracked.lastGood() == TrackedResource.LastGood.NONE;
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
        Predicate<Problem> usedUp = problem -> problem.signal() instanceof Counted counted
                && isTooMany(counted)
                && !counted.running()
                && !counted.siblingStarting();
        return pending.starting() && Lists.none(pending.problems(), usedUp);
    }

    /**
     * The problems that fail the object now.
     *
     * @param starting names something else in the release that is starting
     */
    List<Problem> failures(
            Observation object, Pending pending, Optional<String> starting, Neighbours neighbours, Instant now) {
        if (ignoreErrors) {
            return Lists.filter(pending.problems(), problem -> problem.signal() instanceof Final);
        }
        starting.ifPresent(other -> excuse(other, now));
        if (Lists.any(pending.problems(), it -> it.signal() instanceof Counted counted && counted.siblingStarting())) {
            excuse("something beside it", now);
        }
        boolean progressed = pending.ready() > mostReady;
        mostReady = Math.max(mostReady, pending.ready());
        Map<String, Instant> stillPersistent = new HashMap<>();
        List<Problem> failures = new ArrayList<>();
        for (Problem problem : pending.problems()) {
            if (problem.signal() instanceof Final) {
                failures.add(problem);
            } else if (problem.signal() instanceof Counted counted) {
                if (isOverBudget(counted) && nothingElseStarts(object, problem, counted, neighbours, now)) {
                    failures.add(problem.withBudgetNote(
                            tolerance.allowedFailures() == 0
                                    ? "; no exit is allowed"
                                    : "; more than the " + Words.count(tolerance.allowedFailures(), "exit")
                                            + " allowed"));
                }
            } else if (problem.signal() instanceof Persistent persistent) {
                boolean restartGrace = progressed || (starting.isPresent() && persistent.mayResolve());
                Instant since = restartGrace ? now : persistentSince.getOrDefault(persistent.key(), now);
                stillPersistent.put(persistent.key(), since);
                Duration grace = grace(problem, persistent);
                if (!restartGrace && !problem.isUnconfirmed() && !now.isBefore(since.plus(grace))) {
                    failures.add(problem.withBudgetNote(" (for " + GoDuration.format(grace) + ")"));
                }
            }
        }
        persistentSince = stillPersistent;
        return failures;
    }

    /** A grace period that the user has lengthened is never shortened: they may know that a fix is on its way. */
    private Duration grace(Problem problem, Persistent persistent) {
        Duration grace = tolerance.failureGrace();
        if (persistent.certainty() == Problem.Certainty.CERTAIN) {
            boolean lengthened = grace.compareTo(Tolerance.DEFAULT.failureGrace()) > 0;
            return lengthened ? grace : Collections.min(List.of(grace, SHORT_GRACE));
        }
        // Other releases may be arriving at the same time as a first revision, and bring what it reads.
        Predicate<MissingObject> mayArrive = missing -> missing.isConfig() && Lists.none(release, missing::is);
        return isFirstRevision && Lists.any(problem.missing(), mayArrive) ? tolerance.firstGrace() : grace;
    }

    /** Adds to each problem why it has not failed the object yet. */
    List<Problem> withBudgetNotes(Pending pending) {
        return Lists.map(pending.problems(), problem -> problem.withBudgetNote(budgetNote(problem)));
    }

    private String budgetNote(Problem problem) {
        if (problem.signal() instanceof Problem.Preexisting) {
            return " (as before the apply; its controller may yet look again)";
        }
        if (!(problem.signal() instanceof Counted counted) || counted.exits() == 0) {
            return "";
        }
        boolean excused = isTooMany(counted) && !isOverBudget(counted) && !excusedBy.isEmpty();
        return " (" + Words.count(counted.exits(), "exit") + " so far"
                + (excused ? ", excused since " + excusedBy + " was still starting)" : ")");
    }

    /** Once nothing else is starting, the pod fails only if a container run that began afterwards exits too. */
    private boolean isOverBudget(Counted counted) {
        return isTooMany(counted) && counted.last().runBegan().isAfter(excusedUntil);
    }

    /** Asks the rest of the namespace, and excuses the crash if anything there was starting when its run began. */
    private boolean nothingElseStarts(
            Observation object, Problem crash, Counted counted, Neighbours neighbours, Instant now) {
        KubeObject pod = crash.site().orElseThrow().pod();
        Optional<List<Startup>> answer =
                neighbours.of(object, pod, counted.last().at());
        Instant began = counted.runStartedAt().minus(ENDPOINT_LAG);
        Optional<Startup> other =
                answer.flatMap(found -> Lists.first(found, each -> each.until().isAfter(began)));
        other.ifPresent(startup -> excuse(startup.id().toString(), now));
        return answer.isPresent() && other.isEmpty();
    }

    private void excuse(String starting, Instant now) {
        excusedBy = starting;
        excusedUntil = now;
    }

    private boolean isTooMany(Counted counted) {
        return counted.exits() > tolerance.allowedFailures();
    }
}
