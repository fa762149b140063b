package deploy.track;

import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.readiness.Observation;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.Status;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.TrackedResource;
import deploy.readiness.pod.Container;
import deploy.util.Lists;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;

/**
 * A custom resource that is as the last good revision had it. If it was unready before the run, that is not the run's
 * doing, so it only gets a warning. Once it starts new work, it is judged like any other.
 */
final class UntouchedResource {
    private final Rules rules;
    private final Instant runBegan;
    private boolean judged;

    UntouchedResource(Rules rules, Instant runBegan) {
        this.rules = rules;
        this.runBegan = runBegan;
    }

    /** An APIService is treated alike, since Helm 3 does not wait for it either. */
    static boolean is(TrackedResource tracked, Rules rules) {
        return (tracked.id().isCustom() || tracked.id().is("APIService"))
                && !rules.isWorkload(tracked.id())
                && tracked.isUntouched()
                && !tracked.policy().tolerance().requireReady();
    }

    Status judge(Observation observed, Status status) {
        List<Problem> problems = status instanceof Pending pending
                ? Lists.sorted(pending.problems(), Comparator.comparingInt(Problem::rank))
                : status instanceof Failed failed ? List.of(failed.problem()) : List.of();
        if (Lists.any(problems, problem -> problem.reason() == Reason.CACHE_NOT_SYNCED)) {
            return status;
        }
        judged |= problems.isEmpty() || observed.gone() || !isAsBefore(observed, status, problems);
        if (judged) {
            return status;
        }
        String warning = "it was not ready before this run, which does not change it: "
                + problems.get(0).message();
        return new Status.Unverified("not ready, and not awaited without --require-ready", warning);
    }

    private boolean isAsBefore(Observation observed, Status status, List<Problem> problems) {
        TrackedResource tracked = observed.tracked();
        boolean sameStep = step(observed.live()).equals(step(tracked.applied()));
        if (rules.wasUnready(tracked)) {
            // Old work that ends in a failure is no new work.
            return sameStep || status instanceof Failed;
        }
        return Lists.any(
                problems,
                problem -> problem.site().filter(site -> wasUnready(site.pod())).isPresent());
    }

    /** The phase and the conditions, without the messages and times that a controller rewrites at each retry. */
    private static List<String> step(KubeObject resource) {
        List<String> conditions = Lists.map(
                Condition.all(resource.json()), each -> each.type() + " " + each.status() + " " + each.reason());
        List<String> phases = List.of(resource.text("/status/phase"), resource.text("/status/state"));
        return Lists.concat(phases, conditions.stream().distinct().sorted().toList());
    }

    /** A crash loop without a probe is ready for a moment at each start, so its Ready condition is always new. */
    private boolean wasUnready(KubeObject pod) {
        Instant before = runBegan.truncatedTo(ChronoUnit.SECONDS);
        return pod.created().isBefore(before)
                && (pod.condition("Ready").since().orElse(Instant.EPOCH).isBefore(before)
                        || Lists.any(Container.of(pod), each -> each.restarts() > 1 && each.isInCrashLoop(runBegan)));
    }
}
