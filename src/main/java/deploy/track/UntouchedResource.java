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
import org.jspecify.annotations.Nullable;

/**
 * A custom resource that is as the last good revision had it. If it was unready before the run, that is not the run's
 * doing, so it only gets a warning. Once it starts new work, it is judged like any other.
 */
final class UntouchedResource {
    private final Rules rules;
    private final Instant runBegan;
    private boolean judged;

    /** The refusals of its workloads' pods that stood when the run first looked. A refusal has no pod to date it by. */
    private @Nullable List<String> refusedAtFirst;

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
        if (refusedAtFirst == null) {
            refusedAtFirst = Lists.map(Lists.filter(problems, UntouchedResource::isRefusal), Problem::message);
        }
        judged |= problems.isEmpty() || observed.gone();
        if (rules.wasUnready(observed.tracked())) {
            // If what the controller began before the run now fails, that is still not this run's doing.
            boolean asBefore =
                    step(observed.live()).equals(step(observed.tracked().applied()));
            judged |= !asBefore && !(status instanceof Failed);
            // A controller's routine retry leads back to what the resource was waiting for.
            boolean waitsAsBefore = asBefore && status instanceof Pending && !problems.isEmpty();
            return judged && !waitsAsBefore ? status : notAwaited(problems.get(0));
        }
        List<Problem> old = Lists.filter(problems, this::predatesRun);
        judged |= old.isEmpty();
        if (judged) {
            return status;
        }
        // A pod that was already down must not hide the others, which the run may have broken.
        List<Problem> others = Lists.filter(problems, it -> it.site().isPresent() && !old.contains(it));
        return status instanceof Pending all && !others.isEmpty()
                ? new Pending(all.ready(), all.desired(), others, all.starting(), all.blockers())
                : notAwaited(old.get(0));
    }

    private static Status notAwaited(Problem problem) {
        String warning = "it was not ready before this run, which does not change it: " + problem.message();
        return new Status.Unverified("not ready, and not awaited without --require-ready", warning);
    }

    private static boolean isRefusal(Problem problem) {
        return problem.site().isEmpty() && problem.signal() instanceof Problem.Persistent;
    }

    private boolean predatesRun(Problem problem) {
        return problem.site()
                .map(site -> wasUnready(site.pod()))
                .orElse(isRefusal(problem) && refusedAtFirst != null && refusedAtFirst.contains(problem.message()));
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
