package deploy.readiness;

import deploy.model.KubeObject;
import deploy.model.KubeObject.Condition;
import deploy.readiness.ClusterView.Past;
import deploy.readiness.Problem.Counted;
import deploy.readiness.Problem.Log;
import deploy.readiness.Problem.Waiting;
import deploy.util.GoDuration;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The health of one pod, whatever owns it. */
record Pod(KubeObject object, Snapshot snapshot) {
    /** The kubelet reports an exit a moment late, in whole seconds. */
    private static final Duration REPORTING_LAG = Duration.ofSeconds(3);

    /** A container from before the apply that had lived longer than this was not in a crash loop. */
    private static final Duration SHORT_LIFE = Duration.ofMinutes(1);

    private static final Pattern SCHEDULER_ASIDE = Pattern.compile("\\.? (no new claims to deallocate|preemption:).*");

    /** Terminating, completed and evicted pods are neither capacity nor failures. */
    static boolean isActive(KubeObject pod) {
        String phase = pod.text("/status/phase");
        return !pod.isTerminating() && !phase.equals("Succeeded") && !phase.equals("Failed");
    }

    boolean isReady() {
        return object.condition("Ready").isTrue();
    }

    /** Ready, and not merely for want of a probe. */
    boolean isProven() {
        return isReady() && containers().stream().allMatch(this::isProven);
    }

    /**
     * On its way up, with nothing known to be wrong. That includes waiting for a node, a volume or a registry: the
     * release cannot pass before this pod is up, so excusing others for it can delay a failure but never hide one.
     */
    boolean isStarting() {
        return !isReady()
                && containers().stream().noneMatch(this::isRepeatingItsCrash)
                && problems().stream().allMatch(this::isHopeful);
    }

    private boolean isHopeful(Problem problem) {
        return problem.signal() instanceof Waiting
                || (problem.signal() instanceof Counted counted
                        && counted.running()
                        && counted.exits() <= snapshot.tolerance().allowedFailures());
    }

    /** Two crash loops on their last tries would otherwise each earn the other one more. */
    private boolean isRepeatingItsCrash(Container container) {
        int exits = past(container).exits();
        return exits > 0
                && exits >= snapshot.tolerance().allowedFailures()
                && container.isRunning()
                && !hasRunFor(container, container.lastLife().plus(REPORTING_LAG));
    }

    boolean isNew() {
        return containers().stream().anyMatch(container -> past(container).podIsNew());
    }

    /** Every container runs, yet the pod is not ready. */
    boolean isOnlyUnready() {
        return !isReady()
                && containers().stream().allMatch(each -> each.isDone() || (each.isRunning() && !each.runsOnce()));
    }

    int exits() {
        return containers().stream()
                .mapToInt(container -> past(container).exits())
                .sum();
    }

    List<Container> containers() {
        return Container.of(object);
    }

    /** Empty only for a proven pod. */
    List<Problem> problems() {
        if (isProven()) {
            return List.of();
        }
        List<Problem> ofContainers = containers().stream()
                .flatMap(container -> problem(container).stream())
                .toList();
        return ofContainers.isEmpty() ? List.of(ownProblem().at(object, "", Log.NONE)) : ofContainers;
    }

    private Problem ownProblem() {
        if (object.text("/spec/nodeName").isEmpty()) {
            Condition scheduled = object.condition("PodScheduled");
            String cause = scheduled.isFalse()
                    ? SCHEDULER_ASIDE.matcher(scheduled.why()).replaceFirst("")
                    : "not scheduled yet";
            return Problem.waiting(cause, "Compare the pod's requests, selectors and claims with the nodes.");
        }
        if (containers().stream().anyMatch(Container::isRunning)) {
            String why = object.condition("Ready").message();
            return Problem.waiting(why.isEmpty() ? "not ready" : "not ready: " + why);
        }
        return StartProblems.ofVolumes(object, snapshot.around()).orElse(Problem.waiting("creating its containers"));
    }

    private Optional<Problem> problem(Container container) {
        Optional<Problem> cannotStart = StartProblems.of(object, container, past(container), snapshot.around());
        if (cannotStart.isPresent()) {
            return cannotStart.map(problem -> problem.at(object, container.name(), Log.NONE));
        }
        boolean fine = container.isReady() && isProven(container);
        if (container.isDown()
                || (container.isRunning() && !fine && past(container).exits() > 0)) {
            return Optional.of(Exits.problem(
                    this, container, new Counted(exits(), container.isRunning(), neighbourStarting(container))));
        }
        if (!container.isRunning() || fine) {
            return Optional.empty();
        }
        return Optional.of(unready(container).at(object, container.name(), Log.THIS_RUN));
    }

    private Problem unready(Container container) {
        if (container.isReady()) {
            return Problem.waiting("has no probe, so it must stay up for " + GoDuration.format(proof(container)));
        }
        if (container.runsOnce() && !container.isProbed()) {
            return Problem.waiting(container.name() + " is still running");
        }
        boolean startup = container.spec().has("startupProbe")
                && !container.status().path("started").booleanValue(true);
        return container.isProbed()
                ? Problem.waiting(
                        (startup ? "Startup" : "Readiness") + " probe is not passing",
                        "Check the probe's port and path against the app, or allow more time with --timeout.")
                : Problem.waiting("starting");
    }

    private boolean neighbourStarting(Container crashed) {
        return containers().stream()
                .anyMatch(other -> !other.name().equals(crashed.name())
                        && other.isRunning()
                        && !other.isReady()
                        && past(other).exits() == 0);
    }

    private boolean isProven(Container container) {
        return container.isProbed() || container.isDone() || hasRunFor(container, proof(container));
    }

    private boolean hasRunFor(Container container, Duration time) {
        return container.isRunning()
                && past(container)
                        .runningSince()
                        .filter(since -> !snapshot.now().isBefore(since.plus(time)))
                        .isPresent();
    }

    /** How long an unprobed container must stay up: after a crash, longer than it lived before. */
    private Duration proof(Container container) {
        Duration stableFor = snapshot.tolerance().stableFor();
        Duration lived = container.lastLife();
        boolean crashed = container.restarts() > 0 && (past(container).podIsNew() || lived.compareTo(SHORT_LIFE) <= 0);
        Duration outlive = lived.plus(REPORTING_LAG);
        return crashed && !stableFor.isZero() && outlive.compareTo(stableFor) > 0 ? outlive : stableFor;
    }

    private Past past(Container container) {
        return snapshot.around().past(object, container.name());
    }
}
