package deploy.track;

import deploy.model.KubeObject;
import deploy.readiness.ContainerHistory;
import deploy.readiness.ContainerHistory.ContainerId;
import deploy.readiness.pod.Container;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Remembers what a pod's current status cannot tell. Recording the same state twice changes nothing. */
final class PodHistory {
    /** @param run the restart count of the latest run that was seen running */
    private record Counters(int exitsBeforeApply, int run) {}

    private final Map<ContainerId, Counters> counters = new HashMap<>();
    private final Map<ContainerId, ContainerHistory> containers = new HashMap<>();
    private final Set<String> deletedWhileRunning = new HashSet<>();

    /** @param beforeApply whether the pod was already in this state before the apply */
    synchronized void record(KubeObject pod, boolean beforeApply, Instant now) {
        if (pod.isTerminating() && !pod.text("/status/phase").equals("Succeeded")) {
            deletedWhileRunning.add(pod.uid());
        }
        Container.of(pod)
                .forEach(
                        container -> record(new ContainerId(pod.uid(), container.name()), container, beforeApply, now));
    }

    /** For a pod that no informer has delivered yet. */
    synchronized void recordIfUnseen(KubeObject pod, Instant now) {
        if (Container.of(pod).stream()
                .anyMatch(container -> !containers.containsKey(new ContainerId(pod.uid(), container.name())))) {
            record(pod, false, now);
        }
    }

    private void record(ContainerId key, Container container, boolean beforeApply, Instant now) {
        Counters counted =
                counters.computeIfAbsent(key, first -> new Counters(beforeApply ? container.exits() : 0, -1));
        ContainerHistory known =
                containers.getOrDefault(key, new ContainerHistory(0, !beforeApply, Optional.empty(), ""));
        Optional<Instant> runningSince = known.runningSince();
        if (container.isRunning() && container.restarts() > counted.run()) {
            counters.put(key, new Counters(counted.exitsBeforeApply(), container.restarts()));
            // The node's clock may be off, so it is used only for a run whose start was not observed.
            runningSince = container
                    .startedAt()
                    .filter(start -> beforeApply && start.isBefore(now))
                    .or(() -> Optional.of(now));
        }
        String reason = container.waitingReason();
        boolean newPullError = reason.equals("ErrImagePull")
                || (reason.equals("ImagePullBackOff") && known.pullError().isEmpty());
        int exits = Math.max(known.exits(), container.exits() - counted.exitsBeforeApply());
        containers.put(
                key,
                new ContainerHistory(
                        exits,
                        known.podIsNew(),
                        runningSince,
                        newPullError ? container.waitingMessage() : known.pullError()));
    }

    synchronized Map<ContainerId, ContainerHistory> containers() {
        return Map.copyOf(containers);
    }

    synchronized Set<String> deletedWhileRunning() {
        return Set.copyOf(deletedWhileRunning);
    }
}
