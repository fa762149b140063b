package deploy.track;

import deploy.model.KubeObject;
import deploy.readiness.ClusterView.Past;
import deploy.readiness.Container;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Remembers what a single look at a pod cannot tell. Seeing the same state twice changes nothing. */
final class PodHistory {
    private static final class Memory {
        final int exitsBefore;
        final boolean podIsNew;
        int exits;
        int run = -1;
        Optional<Instant> runningSince = Optional.empty();
        String pullError = "";

        Memory(int exitsBefore, boolean podIsNew) {
            this.exitsBefore = exitsBefore;
            this.podIsNew = podIsNew;
        }
    }

    private final Map<String, Memory> containers = new HashMap<>();
    private final Set<String> deletedWhileRunning = new HashSet<>();

    /** @param before whether the pod was already in this state before the apply */
    synchronized void record(KubeObject pod, boolean before, Instant now) {
        if (pod.isTerminating() && !pod.text("/status/phase").equals("Succeeded")) {
            deletedWhileRunning.add(pod.uid());
        }
        for (Container container : Container.of(pod)) {
            Memory memory = containers.computeIfAbsent(
                    key(pod, container.name()), key -> new Memory(before ? container.exits() : 0, !before));
            memory.exits = Math.max(memory.exits, container.exits() - memory.exitsBefore);
            if (container.isRunning() && container.restarts() > memory.run) {
                memory.run = container.restarts();
                // The node's clock may be off, so it is trusted only for what we did not see start.
                memory.runningSince = container
                        .startedAt()
                        .filter(start -> before && start.isBefore(now))
                        .or(() -> Optional.of(now));
            }
            String reason = container.waitingReason();
            if (reason.equals("ErrImagePull") || (reason.equals("ImagePullBackOff") && memory.pullError.isEmpty())) {
                memory.pullError = container.waitingMessage();
            }
        }
    }

    /** A pod that was never watched is taken as it stands. */
    synchronized Past past(KubeObject pod, String container, Instant now) {
        if (!containers.containsKey(key(pod, container))) {
            record(pod, false, now);
        }
        Memory memory = containers.getOrDefault(key(pod, container), new Memory(0, true));
        return new Past(memory.exits, memory.podIsNew, memory.runningSince, memory.pullError);
    }

    synchronized boolean wasDeletedWhileRunning(KubeObject pod) {
        return deletedWhileRunning.contains(pod.uid());
    }

    private static String key(KubeObject pod, String container) {
        return pod.uid() + "/" + container;
    }
}
