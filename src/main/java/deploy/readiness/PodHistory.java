package deploy.readiness;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * What the tracker has seen of one pod over time. The failure budget, --stall-timeout and --observe all read it. Its
 * times are by the local clock.
 *
 * @param deletedWhileRunning whether the pod was deleted before it had succeeded
 * @param fellUnreadyAt when the pod last went from ready to not ready
 */
public record PodHistory(
        boolean deletedWhileRunning, Optional<Instant> fellUnreadyAt, Map<String, ContainerHistory> containers) {
    public static final PodHistory NONE = new PodHistory(false, Optional.empty(), Map.of());

    public ContainerHistory of(String container) {
        return containers.getOrDefault(container, ContainerHistory.NONE);
    }
}
