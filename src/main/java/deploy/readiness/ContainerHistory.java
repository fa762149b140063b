package deploy.readiness;

import java.time.Instant;
import java.util.Optional;

/**
 * What the tracker has seen of one container over time.
 *
 * @param exits since the apply
 * @param runningSince the start of the current run, by the local clock
 * @param pullError the last one in full, since a back-off message may not repeat it
 */
public record ContainerHistory(int exits, boolean podIsNew, Optional<Instant> runningSince, String pullError) {
    public static final ContainerHistory NONE = new ContainerHistory(0, true, Optional.empty(), "");

    public record ContainerId(String podUid, String container) {}
}
