package deploy.policy;

import java.time.Duration;

/**
 * How much trouble an object may have before it fails.
 *
 * @param firstGrace how long a workload with no good revision waits for a Secret or ConfigMap
 * @param stallTimeout zero if stalls are not detected
 * @param observe how long the object must stay ready once the release is ready
 * @param canary how long a Deployment's canary must stay ready; zero for no canary
 * @param requireReady whether every replica, listener and custom resource must be ready, changed or not
 */
public record Tolerance(
        int allowedFailures,
        Duration failureGrace,
        Duration firstGrace,
        Duration stableFor,
        Duration timeout,
        Duration stallTimeout,
        Duration observe,
        Duration canary,
        boolean requireReady) {
    public static final int UNLIMITED = Integer.MAX_VALUE;
    public static final Duration FOREVER = Duration.ofDays(365);
    public static final Tolerance DEFAULT = new Tolerance(
            3,
            Duration.ofSeconds(30),
            Duration.ofMinutes(2),
            Duration.ofSeconds(5),
            Duration.ofMinutes(5),
            Duration.ZERO,
            Duration.ZERO,
            Duration.ZERO,
            false);

    /** Throws IllegalArgumentException, saying what was expected. */
    public static int parseAllowance(String text) {
        if (text.equals("unlimited")) {
            return UNLIMITED;
        }
        if (!text.matches("\\d{1,9}")) {
            throw new IllegalArgumentException("expected a whole number from 0, or unlimited");
        }
        return Integer.parseInt(text);
    }
}
