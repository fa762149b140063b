package deploy.readiness.pod;

import deploy.model.KubeObject;
import deploy.readiness.ContainerHistory;
import deploy.readiness.EventTime;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.Snapshot;
import deploy.readiness.TrackedResource.Origin;
import deploy.util.GoDuration;
import deploy.util.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Whether a container that the kubelet calls ready can be expected to stay so. */
record Stability(KubeObject pod, Container container, ContainerHistory history, Snapshot snapshot) {
    /** The kubelet reports an exit or a probe's result a moment late, in whole seconds. */
    static final Duration REPORTING_LAG = Duration.ofSeconds(3);

    /** Why the container cannot be called stable yet; empty if it can. */
    Optional<Problem> whyUnstable() {
        if (container.isDone()) {
            return Optional.empty();
        }
        if (isFailingLiveness()) {
            String advice = "Check the probe against the app; a slow start needs a startupProbe.";
            return Optional.of(Problem.waiting("is ready, but its liveness probe is failing", advice)
                    .with(Reason.UNHEALTHY));
        }
        if (mayFailLiveness() && snapshot.cluster().isReadingWarningsAbout(pod)) {
            return Optional.of(Problem.waiting("reading its events").with(Reason.CACHE_NOT_SYNCED));
        }
        Duration uptime = requiredUptime();
        if ((container.isProbed() && uptime.isZero()) || hasRunFor(uptime)) {
            return Optional.empty();
        }
        String why = container.isProbed() ? "has just been restarted" : "has no probe";
        return Optional.of(Problem.waiting(why + ", so it must stay up for " + GoDuration.format(uptime))
                .with(Reason.NOT_STABLE_YET));
    }

    boolean hasOutlivedLastRun() {
        return hasRunFor(container.lastUptime().plus(REPORTING_LAG));
    }

    /**
     * After a crash, a container must outlive its last run. A probe replaces that wait, unless the run that crashed may
     * have passed the probe too.
     */
    private Duration requiredUptime() {
        Duration stableFor = snapshot.tolerance().stableFor();
        Duration outlive = container.lastUptime().plus(REPORTING_LAG);
        if (stableFor.isZero()) {
            return stableFor;
        }
        if (container.isProbed()) {
            boolean probeFailed = history.livenessFailedAt().isPresent();
            boolean killed = probeFailed && container.spec().has("livenessProbe") && history.exits() > 0;
            boolean looping = history.loopExits() > 0 || (snapshot.origin() == Origin.FOUND && history.exits() > 0);
            // The last run may have been cut short, and the kubelet stops sending events for a pod that has had many.
            Duration untilKilled = killed ? timeToFail("livenessProbe").plus(REPORTING_LAG) : Duration.ZERO;
            boolean passedThenCrashed = history.exits() > 0
                    && container.lastUptime().compareTo(Container.SHORT_LIFE) <= 0
                    && snapshot.cluster()
                            .history(pod)
                            .fellUnreadyAt()
                            .filter(history.lastExit().runBegan()::isBefore)
                            .isPresent();
            return killed || looping || passedThenCrashed
                    ? cappedByTimeout(Collections.max(List.of(outlive, untilKilled)))
                    : Duration.ZERO;
        }
        boolean crashed = container.restarts() > 0
                && (history.podIsNew() || container.lastUptime().compareTo(Container.SHORT_LIFE) <= 0);
        return crashed ? Collections.max(List.of(outlive, stableFor)) : stableFor;
    }

    /** Only failures are reported, so a probe has recovered once a period has gone by without one. */
    private boolean isFailingLiveness() {
        if (!mayFailLiveness()) {
            return false;
        }
        Instant started = history.runningSince().orElse(Instant.MIN);
        Optional<Instant> failed = history.livenessFailedAt().filter(time -> !time.isBefore(started));
        Duration quiet = cappedByTimeout(period("livenessProbe").plus(REPORTING_LAG));
        // isBeingKilled comes first, so that the informer for Killing events has started by the time they matter.
        return failed.filter(time -> isBeingKilled() || snapshot.now().isBefore(time.plus(quiet)))
                .isPresent();
    }

    /** The kubelet stops probing when it kills a container, so one that is slow to stop still shows as ready. */
    private boolean isBeingKilled() {
        Instant killed = EventTime.latest(container.own(snapshot.cluster().eventsAbout(pod, "Killing")));
        return container.startedAt().filter(killed::isAfter).isPresent();
    }

    /** Whether the container is young enough to be killed by a liveness probe that has never passed. */
    private boolean mayFailLiveness() {
        if (!container.spec().has("livenessProbe")
                || snapshot.tolerance().stableFor().isZero()) {
            return false;
        }
        Duration longestLife = timeToFail("startupProbe")
                .plus(timeToFail("livenessProbe"))
                .plusSeconds(pod.number("/spec/terminationGracePeriodSeconds", 30))
                .plus(REPORTING_LAG);
        return container.isRunning() && !hasRunFor(longestLife);
    }

    private Duration timeToFail(String probe) {
        JsonNode spec = container.spec().path(probe);
        Duration failing = period(probe).multipliedBy(Json.number(spec, "/failureThreshold", 3));
        return spec.isMissingNode() ? Duration.ZERO : failing.plusSeconds(Json.number(spec, "/initialDelaySeconds", 0));
    }

    private Duration period(String probe) {
        JsonNode spec = container.spec().path(probe);
        return Duration.ofSeconds(Json.number(spec, "/periodSeconds", 10) + Json.number(spec, "/timeoutSeconds", 1));
    }

    /** Caps a wait at half the timeout, so that a healthy container can still pass. */
    private Duration cappedByTimeout(Duration wait) {
        return Collections.min(List.of(wait, snapshot.tolerance().timeout().dividedBy(2)));
    }

    private boolean hasRunFor(Duration time) {
        Instant latestStart = snapshot.now().minus(time);
        return container.isRunning()
                && !history.runningSince().orElse(Instant.MAX).isAfter(latestStart);
    }
}
