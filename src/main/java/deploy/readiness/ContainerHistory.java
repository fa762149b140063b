package deploy.readiness;

import java.time.Instant;
import java.util.Optional;

/**
 * What the tracker has seen of one container over time.
 *
 * @param exits the number of exits since the apply
 * @param loopExits the number of exits before the apply, if the container was in a crash loop then
 * @param runningSince the start of the current run, by the local clock
 * @param pullError the last image pull error in full, since a back-off message may not repeat it
 * @param pullFailedAgain whether a pull has been seen to fail since the apply
 * @param livenessFailedAt when its liveness probe last failed, by the local clock
 */
public record ContainerHistory(
        int exits,
        int loopExits,
        boolean podIsNew,
        Optional<Instant> runningSince,
        String pullError,
        boolean pullFailedAgain,
        Optional<Instant> livenessFailedAt) {
    public static final ContainerHistory NONE =
            new ContainerHistory(0, 0, true, Optional.empty(), "", false, Optional.empty());

    public record ContainerId(String podUid, String container) {}
}
