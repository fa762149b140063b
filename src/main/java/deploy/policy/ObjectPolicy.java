package deploy.policy;

import com.google.re2j.Pattern;
import deploy.expression.WaitRule;
import deploy.model.FieldPath;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * The policy for one object, with flags, file and annotations folded together.
 *
 * @param ignoreFields the fields that are set when the object is created, and never changed
 * @param unmask keys and variables whose values are harmless
 * @param ignoreErrors whether only a final failure or the timeout ends the wait
 */
public record ObjectPolicy(
        boolean skip,
        boolean ignoreErrors,
        Tolerance tolerance,
        Optional<WaitRule> rule,
        LogFilter logs,
        boolean recreateOnImmutable,
        boolean restartOnConfigChange,
        boolean deleteData,
        List<FieldPath> ignoreFields,
        Set<String> unmask,
        OptionalInt weight,
        List<Dependency> after) {

    /** The policy for this Deployment's canary, which one exit fails, and which is observed for its own time. */
    public ObjectPolicy forCanary() {
        Tolerance strict = new Tolerance(
                0,
                tolerance.failureGrace(),
                tolerance.firstGrace(),
                tolerance.stableFor(),
                tolerance.timeout(),
                tolerance.stallTimeout(),
                tolerance.canary(),
                Duration.ZERO,
                false);
        return new ObjectPolicy(
                false,
                false,
                strict,
                Optional.empty(),
                logs,
                false,
                false,
                false,
                List.of(),
                unmask,
                OptionalInt.empty(),
                List.of());
    }

    /** Collects the settings. Each source of policy overwrites the one before. */
    static final class PolicyBuilder {
        boolean skip;
        boolean ignoreErrors;
        int allowedFailures;
        Duration failureGrace;
        Duration firstGrace;
        Duration stableFor;
        Duration timeout;
        Duration stallTimeout;
        Duration observe;
        Duration canary;
        boolean requireReady;
        Optional<WaitRule> rule = Optional.empty();
        boolean recreateOnImmutable;
        boolean restartOnConfigChange;
        boolean deleteData;
        final Set<String> unmask = new HashSet<>();
        final List<FieldPath> ignoreFields = new ArrayList<>();
        OptionalInt weight = OptionalInt.empty();
        final List<Dependency> after = new ArrayList<>();
        boolean skipLogs;
        int logReplicas = 1;
        final Set<String> skippedContainers = new HashSet<>();
        final Set<String> onlyContainers = new HashSet<>();
        final Map<String, Pattern> keptLines = new HashMap<>();
        final Map<String, Pattern> droppedLines = new HashMap<>();

        PolicyBuilder(Tolerance flags, Policy.Switches switches) {
            this.allowedFailures = flags.allowedFailures();
            this.failureGrace = flags.failureGrace();
            this.stableFor = flags.stableFor();
            this.timeout = flags.timeout();
            this.stallTimeout = flags.stallTimeout();
            this.observe = flags.observe();
            this.canary = flags.canary();
            this.firstGrace = flags.firstGrace();
            this.requireReady = flags.requireReady();
            this.recreateOnImmutable = switches.recreateOnImmutable();
            this.restartOnConfigChange = switches.restartOnConfigChange();
            this.deleteData = switches.deleteData();
        }

        ObjectPolicy build() {
            return new ObjectPolicy(
                    skip,
                    ignoreErrors,
                    new Tolerance(
                            allowedFailures,
                            failureGrace,
                            firstGrace,
                            stableFor,
                            timeout,
                            stallTimeout,
                            observe,
                            canary,
                            requireReady),
                    rule,
                    new LogFilter(skipLogs, logReplicas, skippedContainers, onlyContainers, keptLines, droppedLines),
                    recreateOnImmutable,
                    restartOnConfigChange,
                    deleteData,
                    List.copyOf(ignoreFields),
                    Set.copyOf(unmask),
                    weight,
                    List.copyOf(after));
        }
    }
}
