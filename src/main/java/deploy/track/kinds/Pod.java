package deploy.track.kinds;

import deploy.common.GoDuration;
import deploy.manifest.KubeObject;
import deploy.manifest.KubeObject.Condition;
import deploy.track.kinds.Problem.Counted;
import deploy.track.kinds.Problem.Log;
import deploy.track.kinds.Problem.Waiting;
import deploy.track.kinds.Surroundings.Past;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The health of one pod, whatever owns it. */
record Pod(KubeObject object, Snapshot snapshot) {
    /** The kubelet reports an exit a moment late, in whole seconds. */
    private static final Duration REPORTING_LAG = Duration.ofSeconds(3);

    /** A container from before the apply that had lived longer than this was not in a crash loop. */
    private static final Duration SHORT_LIFE = Duration.ofMinutes(1);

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

    /** On its way up, with nothing known to be wrong. */
    boolean isStarting() {
        return !isReady() && problems().stream().allMatch(this::isHopeful);
    }

    private boolean isHopeful(Problem problem) {
        return problem.signal() instanceof Waiting
                || (problem.signal() instanceof Counted counted
                        && counted.running()
                        && counted.exits() <= snapshot.tolerance().allowedFailures());
    }

    /** Every container runs and none has crashed, yet the pod is not ready. */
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
        Condition scheduled = object.condition("PodScheduled");
        if (object.text("/spec/nodeName").isEmpty()) {
            String cause = scheduled.isFalse() ? scheduled.why() : "not scheduled yet";
            return List.of(Problem.waiting(cause, "Compare the pod's requests, selectors and claims with the nodes.")
                    .at(object, "", Log.NONE));
        }
        List<Problem> problems = new ArrayList<>();
        containers().forEach(container -> problem(container).ifPresent(problems::add));
        if (problems.isEmpty()) {
            boolean started = containers().stream().anyMatch(Container::isRunning);
            String cause = started ? "not ready " + object.condition("Ready").message() : "creating its containers";
            problems.add(Optional.of(object)
                    .filter(pod -> !started)
                    .flatMap(pod -> StartProblems.ofVolumes(pod, snapshot.around()))
                    .orElse(Problem.waiting(cause.strip()))
                    .at(object, "", Log.NONE));
        }
        return problems;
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
        return container.isProbed()
                || container.isDone()
                || (container.isRunning()
                        && past(container)
                                .runningSince()
                                .filter(since -> !snapshot.now().isBefore(since.plus(proof(container))))
                                .isPresent());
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
