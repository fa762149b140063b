package deploy.readiness.pod;

import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.readiness.ContainerHistory;
import deploy.readiness.Problem;
import deploy.readiness.Problem.Counted;
import deploy.readiness.Problem.Log;
import deploy.readiness.Problem.Waiting;
import deploy.readiness.Reason;
import deploy.readiness.Snapshot;
import deploy.util.GoDuration;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The health of one pod, whatever owns it. */
public record Pod(KubeObject object, Snapshot snapshot) {
    /** The kubelet reports an exit a moment late, in whole seconds. */
    private static final Duration REPORTING_LAG = Duration.ofSeconds(3);

    /** A container from before the apply that had lived longer than this was not in a crash loop. */
    private static final Duration SHORT_LIFE = Duration.ofMinutes(1);

    private static final Pattern SCHEDULER_DETAILS =
            Pattern.compile("\\.? (no new claims to deallocate|preemption:).*");

    public boolean isReady() {
        return object.condition("Ready").isTrue();
    }

    /** Ready, and each container without a probe has also stayed up long enough. */
    public boolean isStablyReady() {
        return isReady() && containers().stream().allMatch(this::isStablyReady);
    }

    /**
     * Starting, with nothing known to be wrong. That includes waiting for a node, a volume or a registry: the
     * release cannot pass before this pod is up, so tolerating the crashes of others meanwhile can delay a failure but never hide one.
     */
    public boolean isStarting() {
        return !isReady()
                && containers().stream().noneMatch(this::mayCrashAgain)
                && problems().stream().allMatch(this::isNormalDuringStartup);
    }

    private boolean isNormalDuringStartup(Problem problem) {
        return problem.signal() instanceof Waiting
                || (problem.signal() instanceof Counted counted
                        && counted.running()
                        && counted.exits() <= snapshot.tolerance().allowedFailures());
    }

    /** Not counted as starting, or two crash loops at their limit would keep granting each other another restart. */
    private boolean mayCrashAgain(Container container) {
        int exits = history(container).exits();
        return exits > 0
                && exits >= snapshot.tolerance().allowedFailures()
                && container.isRunning()
                && !hasRunFor(container, container.lastUptime().plus(REPORTING_LAG));
    }

    public boolean isNew() {
        return containers().stream().anyMatch(container -> history(container).podIsNew());
    }

    /** Every container runs, yet the pod is not ready. */
    public boolean isRunningUnready() {
        return !isReady()
                && containers().stream().allMatch(each -> each.isDone() || (each.isRunning() && !each.runsOnce()));
    }

    public int exits() {
        return containers().stream()
                .mapToInt(container -> history(container).exits())
                .sum();
    }

    public List<Container> containers() {
        return Container.of(object);
    }

    /** Empty only for a pod that is stably ready. */
    public List<Problem> problems() {
        if (isStablyReady()) {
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
                    ? SCHEDULER_DETAILS.matcher(scheduled.why()).replaceFirst("")
                    : "not scheduled yet";
            return Problem.waiting(
                    Reason.UNSCHEDULABLE, cause, "Compare the pod's requests, selectors and claims with the nodes.");
        }
        if (containers().stream().anyMatch(Container::isRunning)) {
            String why = object.condition("Ready").message();
            return Problem.waiting(Reason.CONTAINERS_NOT_READY, why.isEmpty() ? "not ready" : "not ready: " + why);
        }
        return StartProblems.ofVolumes(object, snapshot.cluster())
                .orElse(Problem.waiting(Reason.CONTAINER_CREATING, "creating its containers"));
    }

    private Optional<Problem> problem(Container container) {
        Optional<Problem> cannotStart = StartProblems.of(object, container, history(container), snapshot.cluster());
        if (cannotStart.isPresent()) {
            return cannotStart.map(problem -> problem.at(object, container.name(), Log.NONE));
        }
        boolean fine = container.isReady() && isStablyReady(container);
        if (container.isDown()
                || (container.isRunning() && !fine && history(container).exits() > 0)) {
            return Optional.of(ContainerExits.problem(
                    this, container, new Counted(exits(), container.isRunning(), siblingStarting(container))));
        }
        if (!container.isRunning() || fine) {
            return Optional.empty();
        }
        return Optional.of(unready(container).at(object, container.name(), Log.THIS_RUN));
    }

    private Problem unready(Container container) {
        if (container.isReady()) {
            return Problem.waiting(
                    Reason.NOT_STABLE_YET,
                    "has no probe, so it must stay up for " + GoDuration.format(requiredUptime(container)));
        }
        if (container.runsOnce() && !container.isProbed()) {
            return Problem.waiting(Reason.RUNNING, container.name() + " is still running");
        }
        boolean startup = container.spec().has("startupProbe")
                && !container.status().path("started").booleanValue(true);
        return container.isProbed()
                ? Problem.waiting(
                        Reason.UNHEALTHY,
                        (startup ? "Startup" : "Readiness") + " probe is not passing",
                        "Check the probe's port and path against the app, or allow more time with --timeout.")
                : Problem.waiting(Reason.CONTAINERS_NOT_READY, "starting");
    }

    private boolean siblingStarting(Container crashed) {
        return containers().stream()
                .anyMatch(other -> !other.name().equals(crashed.name())
                        && other.isRunning()
                        && !other.isReady()
                        && history(other).exits() == 0);
    }

    private boolean isStablyReady(Container container) {
        return container.isProbed() || container.isDone() || hasRunFor(container, requiredUptime(container));
    }

    private boolean hasRunFor(Container container, Duration time) {
        return container.isRunning()
                && history(container)
                        .runningSince()
                        .filter(since -> !snapshot.now().isBefore(since.plus(time)))
                        .isPresent();
    }

    /** How long an unprobed container must stay up: after a crash, longer than it lived before. */
    private Duration requiredUptime(Container container) {
        Duration stableFor = snapshot.tolerance().stableFor();
        Duration lived = container.lastUptime();
        boolean crashed =
                container.restarts() > 0 && (history(container).podIsNew() || lived.compareTo(SHORT_LIFE) <= 0);
        Duration outlive = lived.plus(REPORTING_LAG);
        return crashed && !stableFor.isZero() && outlive.compareTo(stableFor) > 0 ? outlive : stableFor;
    }

    private ContainerHistory history(Container container) {
        return snapshot.cluster().history(object, container.name());
    }
}
