package deploy.track;

import deploy.model.KubeObject;
import deploy.readiness.ContainerHistory;
import deploy.readiness.ContainerHistory.ContainerId;
import deploy.readiness.EventTime;
import deploy.readiness.pod.Container;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Remembers what a pod's current status cannot tell. Recording the same state twice changes nothing. */
final class PodHistory {
    private static final class ContainerRecord {
        final boolean podIsNew;
        final int exitsBeforeApply;
        final int loopExits;
        int exits;

        /** The restart count of the latest run that was seen running. */
        int run = -1;

        Optional<Instant> runningSince = Optional.empty();
        String waitingReason;
        String pullError = "";
        boolean pullFailedAgain;

        ContainerRecord(Container first, boolean beforeApply, Instant now) {
            podIsNew = !beforeApply;
            exitsBeforeApply = beforeApply ? first.exits() : 0;
            loopExits = beforeApply && first.isInCrashLoop(now) ? first.exits() : 0;
            waitingReason = beforeApply ? first.waitingReason() : "";
        }

        void record(Container container, boolean beforeApply, Instant now) {
            if (container.isRunning() && container.restarts() > run) {
                run = container.restarts();
                runningSince = Optional.of(localTime(container.startedAt().orElse(now), beforeApply, now));
            }
            String reason = container.waitingReason();
            if (reason.equals("ErrImagePull") || (reason.equals("ImagePullBackOff") && pullError.isEmpty())) {
                pullError = container.waitingMessage();
            }
            pullFailedAgain |= reason.equals("ErrImagePull") && !reason.equals(waitingReason);
            waitingReason = reason;
            exits = Math.max(exits, container.exits() - exitsBeforeApply);
        }

        ContainerHistory copy(Optional<Instant> livenessFailedAt) {
            return new ContainerHistory(
                    exits, loopExits, podIsNew, runningSince, pullError, pullFailedAgain, livenessFailedAt);
        }
    }

    private record ProbeFailure(KubeObject event, Instant at) {}

    private final Map<ContainerId, ContainerRecord> entries = new HashMap<>();
    private final Map<ContainerId, ProbeFailure> livenessFailures = new HashMap<>();
    private final Set<String> deletedWhileRunning = new HashSet<>();

    /** @param beforeApply whether the pod was already in this state before the apply */
    synchronized void record(KubeObject pod, boolean beforeApply, Instant now) {
        if (pod.isTerminating() && !pod.text("/status/phase").equals("Succeeded")) {
            deletedWhileRunning.add(pod.uid());
        }
        for (Container container : Container.of(pod)) {
            ContainerId id = new ContainerId(pod.uid(), container.name());
            entries.computeIfAbsent(id, first -> new ContainerRecord(container, beforeApply, now))
                    .record(container, beforeApply, now);
        }
    }

    /** Records a pod that was read directly, unless an informer has already delivered it. */
    synchronized void recordIfUnseen(KubeObject pod, Instant now) {
        if (Container.of(pod).stream()
                .anyMatch(container -> !entries.containsKey(new ContainerId(pod.uid(), container.name())))) {
            record(pod, false, now);
        }
    }

    /** @param listed whether the event came with the informer's first list, and so may be old */
    synchronized void recordEvent(KubeObject event, boolean listed, Instant now) {
        if (event.text("/message").startsWith("Liveness probe failed")) {
            livenessFailures.merge(
                    new ContainerId(event.text("/involvedObject/uid"), Container.nameIn(event)),
                    new ProbeFailure(event, localTime(EventTime.of(event), listed, now)),
                    (known, next) -> EventTime.of(event).isAfter(EventTime.of(known.event())) ? next : known);
        }
    }

    /** A node's clock may be skewed, so its time is used only for what happened before the watch began. */
    private static Instant localTime(Instant reported, boolean unobserved, Instant now) {
        return unobserved && reported.isBefore(now) ? reported : now;
    }

    synchronized Map<ContainerId, ContainerHistory> containers() {
        Map<ContainerId, ContainerHistory> copy = new HashMap<>();
        entries.forEach((id, entry) -> copy.put(
                id, entry.copy(Optional.ofNullable(livenessFailures.get(id)).map(ProbeFailure::at))));
        return copy;
    }

    synchronized Set<String> deletedWhileRunning() {
        return Set.copyOf(deletedWhileRunning);
    }
}
