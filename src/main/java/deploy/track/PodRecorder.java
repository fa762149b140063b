package deploy.track;

import deploy.model.KubeObject;
import deploy.readiness.ContainerHistory;
import deploy.readiness.ContainerHistory.Exit;
import deploy.readiness.EventTime;
import deploy.readiness.PodHistory;
import deploy.readiness.PodPhase;
import deploy.readiness.pod.Container;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Keeps the {@link PodHistory} of each pod. Recording the same state twice changes nothing. */
final class PodRecorder {
    private static final class PodRecord {
        final Map<String, ContainerRecord> containers = new HashMap<>();
        final Map<String, ProbeFailure> livenessFailures = new HashMap<>();
        boolean deletedWhileRunning;
        boolean ready;
        Optional<Instant> fellUnreadyAt = Optional.empty();

        void record(KubeObject pod, boolean beforeApply, Instant now) {
            deletedWhileRunning |=
                    pod.isTerminating() && !pod.text("/status/phase").equals("Succeeded");
            boolean wasReady = ready;
            ready = PodPhase.ready(pod).isTrue();
            if (wasReady && !ready) {
                fellUnreadyAt = Optional.of(now);
            }
            for (Container container : Container.of(pod)) {
                containers
                        .computeIfAbsent(container.name(), first -> new ContainerRecord(container, beforeApply, now))
                        .record(container, beforeApply, now);
            }
        }

        PodHistory copy() {
            Map<String, ContainerHistory> copies = new HashMap<>();
            containers.forEach((name, container) -> copies.put(
                    name,
                    container.copy(
                            Optional.ofNullable(livenessFailures.get(name)).map(ProbeFailure::at))));
            return new PodHistory(deletedWhileRunning, fellUnreadyAt, copies);
        }
    }

    private static final class ContainerRecord {
        final boolean podIsNew;
        final int exitsBeforeApply;
        final int loopExits;
        int exits;
        Exit lastExit = Exit.NONE;
        JsonNode spec;
        boolean restartIsPlanned;
        /** The restart count of the latest run that was seen running. */
        int run = -1;

        Optional<Instant> runningSince = Optional.empty();
        boolean inStartupProbe;
        Optional<Instant> startupProbePassedAt = Optional.empty();
        String waitingReason;
        String pullError = "";
        boolean pullFailedAgain;

        ContainerRecord(Container first, boolean beforeApply, Instant now) {
            podIsNew = !beforeApply;
            exitsBeforeApply = beforeApply ? first.exits() : 0;
            loopExits = beforeApply && first.isInCrashLoop(now) ? first.exits() : 0;
            spec = first.spec();
            waitingReason = beforeApply ? first.waitingReason() : "";
        }

        void record(Container container, boolean beforeApply, Instant now) {
            recordExit(container, now);
            if (container.isRunning() && container.restarts() > run) {
                run = container.restarts();
                runningSince = Optional.of(localTime(container.startedAt().orElse(now), beforeApply, now));
            }
            if (inStartupProbe && container.isRunning() && !container.isInStartupProbe()) {
                startupProbePassedAt = Optional.of(now);
            }
            inStartupProbe = container.isInStartupProbe();
            String reason = container.waitingReason();
            if (reason.equals("ErrImagePull") || (reason.equals("ImagePullBackOff") && pullError.isEmpty())) {
                pullError = container.waitingMessage();
            }
            pullFailedAgain |= reason.equals("ErrImagePull") && !reason.equals(waitingReason);
            waitingReason = reason;
        }

        private void recordExit(Container container, Instant now) {
            restartIsPlanned |= !container.spec().equals(spec);
            spec = container.spec();
            int added = container.exits() - exitsBeforeApply - exits;
            if (added > 0) {
                Instant began = run == container.exits() - 1 ? runningSince.orElse(now) : now;
                lastExit = new Exit(began, now, restartIsPlanned && added == 1);
                exits += added;
                restartIsPlanned = false;
            }
        }

        ContainerHistory copy(Optional<Instant> livenessFailedAt) {
            return new ContainerHistory(
                    exits,
                    loopExits,
                    lastExit,
                    podIsNew,
                    runningSince,
                    startupProbePassedAt,
                    pullError,
                    pullFailedAgain,
                    livenessFailedAt);
        }
    }

    private record ProbeFailure(KubeObject event, Instant at) {}

    private final Map<String, PodRecord> byUid = new HashMap<>();

    /** @param beforeApply whether the pod was already in this state before the apply */
    synchronized void record(KubeObject pod, boolean beforeApply, Instant now) {
        of(pod.uid()).record(pod, beforeApply, now);
    }

    /** Records a pod that was read directly, unless an informer has already delivered it. */
    synchronized void recordIfUnseen(KubeObject pod, Instant now) {
        if (of(pod.uid()).containers.isEmpty()) {
            record(pod, false, now);
        }
    }

    /** @param listed whether the event came with the informer's first list, and so may be old */
    synchronized void recordEvent(KubeObject event, boolean listed, Instant now) {
        if (event.text("/message").startsWith("Liveness probe failed")) {
            of(event.text("/involvedObject/uid"))
                    .livenessFailures
                    .merge(
                            Container.nameIn(event),
                            new ProbeFailure(event, localTime(EventTime.of(event), listed, now)),
                            (known, next) -> EventTime.of(event).isAfter(EventTime.of(known.event())) ? next : known);
        }
    }

    private PodRecord of(String uid) {
        return byUid.computeIfAbsent(uid, first -> new PodRecord());
    }

    /** A node's clock may be skewed, so its time is used only for what happened before the watch began. */
    private static Instant localTime(Instant reported, boolean unobserved, Instant now) {
        return unobserved && reported.isBefore(now) ? reported : now;
    }

    /** The histories by pod UID. */
    synchronized Map<String, PodHistory> histories() {
        Map<String, PodHistory> copy = new HashMap<>();
        byUid.forEach((uid, pod) -> copy.put(uid, pod.copy()));
        return copy;
    }
}
