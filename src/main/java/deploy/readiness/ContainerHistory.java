package deploy.readiness;

import java.time.Instant;
import java.util.Optional;

/**
 * One container's part of a {@link PodHistory}.
 *
 * @param exits the number of exits since the apply
 * @param loopExits the number of exits before the apply, if the container was in a crash loop then
 * @param runningSince the start of the current run
 * @param startupProbePassedAt empty unless the container was also seen before its startup probe passed
 * @param pullError the last image pull error in full, since a back-off message may not repeat it
 * @param pullFailedAgain whether a pull has been seen to fail since the apply
 */
public record ContainerHistory(
        int exits,
        int loopExits,
        Exit lastExit,
        boolean podIsNew,
        Optional<Instant> runningSince,
        Optional<Instant> startupProbePassedAt,
        String pullError,
        boolean pullFailedAgain,
        Optional<Instant> livenessFailedAt) {
    public static final ContainerHistory NONE = new ContainerHistory(
            0, 0, Exit.NONE, true, Optional.empty(), Optional.empty(), "", false, Optional.empty());

    /**
     * @param runBegan when the run that has ended was first seen
     * @param planned whether the kubelet restarted the container for an in-place change of its image or resources
     */
    public record Exit(Instant runBegan, Instant at, boolean planned) {
        /** The container has not exited since the apply. */
        public static final Exit NONE = new Exit(Instant.EPOCH, Instant.EPOCH, false);
    }
}
