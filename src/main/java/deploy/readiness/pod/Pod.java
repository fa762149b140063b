package deploy.readiness.pod;

import deploy.model.KubeObject;
import deploy.readiness.Advice;
import deploy.readiness.ContainerHistory;
import deploy.readiness.PodHistory;
import deploy.readiness.PodPhase;
import deploy.readiness.Problem;
import deploy.readiness.Problem.Counted;
import deploy.readiness.Problem.Log;
import deploy.readiness.Reason;
import deploy.readiness.Snapshot;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The health of one pod, whatever owns it. */
public record Pod(KubeObject object, Snapshot snapshot) {
    private static final String SETUP_FAILURES =
            "FailedAttachVolume|FailedMount|FailedCreatePodSandBox|NetworkNotReady";

    public String name() {
        return object.name();
    }

    public boolean isReady() {
        return PodPhase.ready(object).isTrue();
    }

    /** Whether the pod is ready, and each container can be expected to stay so. */
    public boolean isStablyReady() {
        return isReady() && containers().stream().allMatch(this::isStablyReady);
    }

    /**
     * Whether the pod began within the timeout, has not been ready yet, and is not crashing. Waiting for a node, a volume
     * or a registry counts as starting. A pod that has fallen unready may be the victim of a crash, so it does not.
     */
    public boolean isStarting() {
        return !hasBeenReady()
                && Startup.isRecent(object.created(), snapshot.tolerance().timeout(), snapshot.now())
                && containers().stream().noneMatch(this::isCrashing)
                && problems().stream()
                        .allMatch(it -> it.isWaiting() || it.isUnconfirmed() || it.signal() instanceof Counted);
    }

    /** A restarted container is crashing until it has outlived its last run, or two crash loops would excuse each other. */
    private boolean isCrashing(Container container) {
        boolean restarted = container.isRunning()
                && history(container).exits() + history(container).loopExits() > 0;
        return container.isDown() || (restarted && !stability(container).hasOutlivedLastRun());
    }

    public boolean hasBeenReady() {
        return isReady() || history().fellUnreadyAt().isPresent() || PodPhase.hasFallenUnready(object);
    }

    /** Whether a container's first run is inside its startup probe, or has just left it and awaits its readiness probe. */
    public boolean isUsingStartupProbe() {
        return Lists.any(containers(), container -> {
            Duration readiness = Duration.ofSeconds(
                            Json.number(container.spec(), "/readinessProbe/initialDelaySeconds", 0))
                    .plus(snapshot.tolerance().failureGrace());
            Optional<Instant> passed = history(container).startupProbePassedAt();
            return container.exits() == 0
                    && (container.isInStartupProbe()
                            || passed.filter(snapshot.now().minus(readiness)::isBefore)
                                    .isPresent());
        });
    }

    public boolean isNew() {
        return containers().stream().anyMatch(container -> history(container).podIsNew());
    }

    /** Whether every container runs, yet the pod is not ready. */
    public boolean isRunningUnready() {
        return !isReady()
                && containers().stream().allMatch(each -> each.isDone() || (each.isRunning() && !each.runsOnce()));
    }

    /** The exits since the apply, plus those of an earlier crash loop that has continued. */
    public int exits() {
        return containers().stream()
                .mapToInt(it -> history(it).exits() + oldLoop(it).confirmedExits())
                .sum();
    }

    public List<Container> containers() {
        return Container.of(object);
    }

    /** Why the pod is not ready. The list is empty only for a pod that is stably ready. */
    public List<Problem> problems() {
        if (isStablyReady()) {
            return List.of();
        }
        List<Problem> ofContainers = Lists.mapPresent(containers(), this::problem);
        if (!stillRunning().isEmpty() && ofContainers.stream().allMatch(Problem::isWaiting)) {
            return Lists.concat(List.of(keptRunning()), ofContainers);
        }
        return ofContainers.isEmpty() ? List.of(ownProblem().at(object, "", Log.NONE)) : ofContainers;
    }

    private Problem keptRunning() {
        List<String> done = Lists.map(Lists.filter(regular(), Container::isDone), Container::name);
        List<String> running = Lists.map(stillRunning(), Container::name);
        String cause = Words.some(done) + " has finished, but " + Words.some(running) + " keeps the pod running";
        String advice =
                "Make a sidecar an init container with restartPolicy: Always, or turn off its injection for this pod.";
        return Problem.waiting(cause, advice).at(object, running.get(0), Log.THIS_RUN);
    }

    private Problem ownProblem() {
        if (object.text("/spec/nodeName").isEmpty()) {
            return new Scheduling(object, snapshot.cluster()).problem();
        }
        if (containers().stream().anyMatch(Container::isRunning)) {
            String why = PodPhase.ready(object).message();
            return Problem.waiting(why.isEmpty() ? "not ready" : "not ready: " + why);
        }
        return new StartProblems(this)
                .ofVolumes()
                .orElseGet(() -> Problem.waiting("creating its containers").adding(setupWarning()));
    }

    /** A volume that another node still holds, or a network that gives no address, shows only in events. */
    private String setupWarning() {
        return Lists.last(warnings(), event -> event.text("/reason").matches(SETUP_FAILURES))
                .map(event -> Words.clip(event.text("/message"), 300))
                .orElse("");
    }

    /** The containers that keep the pod from ending although another one has ended. */
    public List<Container> stillRunning() {
        boolean oneEnded = Lists.any(regular(), container -> container.isDone() || container.hasFailedForGood());
        return oneEnded ? Lists.filter(regular(), Container::isRunning) : List.of();
    }

    private List<Container> regular() {
        return Lists.filter(containers(), container -> !container.isInit());
    }

    private Optional<Problem> problem(Container container) {
        Optional<Problem> cannotStart = new StartProblems(this).of(container);
        if (cannotStart.isPresent()) {
            return cannotStart.map(problem -> problem.at(object, container.name(), Log.NONE));
        }
        boolean fine = container.isReady() && isStablyReady(container);
        if (container.isDown()
                || (container.isRunning() && !fine && history(container).exits() > 0)) {
            ContainerHistory.Exit last = history(container).lastExit();
            Instant started = container.lastRunStartedAt().orElse(last.runBegan());
            Counted counted = new Counted(exits(), container.isRunning(), siblingStarting(container), last, started);
            return Optional.of(oldLoop(container).judge(ContainerExits.problem(this, container, counted)));
        }
        if (!container.isRunning() || fine) {
            return Optional.empty();
        }
        return Optional.of(unready(container).at(object, container.name(), Log.THIS_RUN));
    }

    private Problem unready(Container container) {
        if (container.isReady()) {
            return stability(container).whyUnstable().orElseThrow();
        }
        if (!container.isProbed()) {
            return Problem.waiting(container.runsOnce() ? container.name() + " is still running" : "starting");
        }

        String check = "Check the probe's port and path against the app, or allow more time with ";
        return Problem.waiting((container.isInStartupProbe() ? "Startup" : "Readiness") + " probe is not passing")
                .with(Reason.UNHEALTHY)
                .withAdvice(Advice.of(check + "--timeout.").orIfStalled(check + "--stall-timeout."));
    }

    private boolean siblingStarting(Container crashed) {
        Predicate<Container> starting =
                it -> it.isRunning() && !it.isReady() && history(it).exits() == 0;
        return Lists.any(containers(), other -> !other.name().equals(crashed.name()) && starting.test(other));
    }

    private boolean isStablyReady(Container container) {
        return stability(container).whyUnstable().isEmpty();
    }

    private Stability stability(Container container) {
        return new Stability(object, container, history(container), snapshot);
    }

    private OldCrashLoop oldLoop(Container container) {
        return new OldCrashLoop(object, container, history(container), snapshot);
    }

    List<KubeObject> warnings() {
        return snapshot.cluster().warningsAbout(object);
    }

    List<KubeObject> events(String reason) {
        return snapshot.cluster().eventsAbout(object, reason);
    }

    public PodHistory history() {
        return snapshot.cluster().history(object);
    }

    ContainerHistory history(Container container) {
        return history().of(container.name());
    }
}
