package deploy.policy;

import deploy.util.Words;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The checks of one run.
 *
 * @param timeout the limit for one request or one run of a command; empty for the defaults
 * @param environment the variables that a command inherits
 */
public record CheckOptions(List<Check> all, Optional<Duration> timeout, Map<String, String> environment) {
    public static final CheckOptions NONE = new CheckOptions(List.of(), Optional.empty(), Map.of());

    public Duration timeoutOf(Check check) {
        return timeout.map(limit -> limit.isZero() ? Duration.ofDays(1) : limit)
                .orElse(check instanceof Check.OfCommand ? Duration.ofMinutes(2) : Duration.ofSeconds(10));
    }

    /** Leaves out the variables, which may hold secrets. */
    @Override
    public String toString() {
        return Words.count(all.size(), "check");
    }
}
