package deploy.policy;

import deploy.policy.ObjectPolicy.PolicyBuilder;
import deploy.util.DeployException;
import deploy.util.GoDuration;
import deploy.yaml.Schema;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** A key of a policy entry that takes one value, with what it means and what it sets. */
record Setting<T>(String key, Type<T> type, String meaning, BiConsumer<PolicyBuilder, T> set) {
    /** @param parse throws IllegalArgumentException, saying what was expected */
    record Type<T>(Schema schema, Function<String, T> parse) {}

    private static final Type<Boolean> BOOLEAN = new Type<>(Schema.type("boolean"), Scalars::bool);
    private static final Type<Integer> INTEGER = new Type<>(Schema.type("integer"), Scalars::integer);
    private static final Type<Duration> DURATION =
            new Type<>(Schema.anyOf(Schema.matching(GoDuration.REGEX), Schema.between(0, 0)), GoDuration::parse);
    private static final Type<Integer> ALLOWANCE = new Type<>(
            Schema.anyOf(Schema.between(0, 999_999_999), Schema.oneOf(List.of("unlimited"))),
            Tolerance::parseAllowance);

    static final List<Setting<?>> ALL = List.of(
            new Setting<>(
                    "skip",
                    BOOLEAN,
                    "Apply the object, but leave it out of the verdict.",
                    (policy, value) -> policy.skip = value),
            new Setting<>(
                    "allowedFailures",
                    ALLOWANCE,
                    "How often a pod may exit before it fails the release. The default is 3.",
                    (policy, value) -> policy.allowedFailures = value),
            new Setting<>(
                    "failureGrace",
                    DURATION,
                    "How long an image or a Secret may be missing, or new pods be refused. The default is 30s.",
                    (policy, value) -> {
                        policy.failureGrace = value;
                        policy.firstGrace = value;
                    }),
            new Setting<>(
                    "stableFor",
                    DURATION,
                    "How long a container without a probe must stay up. The default is 5s.",
                    (policy, value) -> policy.stableFor = value),
            new Setting<>(
                    "timeout",
                    DURATION,
                    "How long to wait for the object. 0 means no limit.",
                    (policy, value) -> policy.timeout = value.isZero() ? Tolerance.FOREVER : value),
            new Setting<>(
                    "stallTimeout",
                    DURATION,
                    "Fail a rollout or a hook that makes no progress for this long. 0 turns that off.",
                    (policy, value) -> policy.stallTimeout = value),
            new Setting<>(
                    "observe",
                    DURATION,
                    "Once the release is ready, the workload must stay ready for this long. 0 turns that off.",
                    (policy, value) -> policy.observe = value),
            new Setting<>(
                    "canary",
                    DURATION,
                    "First run one pod of the changed Deployment for this long, with no traffic. 0 turns that off.",
                    (policy, value) -> policy.canary = value),
            new Setting<>(
                    "requireReady",
                    BOOLEAN,
                    "The object and all its replicas must be ready, whether or not the run changes it.",
                    (policy, value) -> policy.requireReady = value),
            new Setting<>(
                    "weight",
                    INTEGER,
                    "Objects of a lower weight are ready before this one is applied.",
                    (policy, value) -> policy.weight = OptionalInt.of(value)),
            new Setting<>(
                    "recreateOnImmutable",
                    BOOLEAN,
                    "Delete and create the object if its change is refused as immutable.",
                    (policy, value) -> policy.recreateOnImmutable = value),
            new Setting<>(
                    "restartOnConfigChange",
                    BOOLEAN,
                    "Roll the workload when its ConfigMaps or Secrets change.",
                    (policy, value) -> policy.restartOnConfigChange = value),
            new Setting<>(
                    "deleteData",
                    BOOLEAN,
                    "Delete the object when it leaves the chart, even if it holds data, as a bound PVC does.",
                    (policy, value) -> policy.deleteData = value));

    Consumer<PolicyBuilder> read(String text, String place) {
        try {
            T value = type.parse().apply(text);
            return policy -> set.accept(policy, value);
        } catch (IllegalArgumentException e) {
            throw new DeployException("%s: %s is \"%s\": %s".formatted(place, key, text, e.getMessage()));
        }
    }
}
