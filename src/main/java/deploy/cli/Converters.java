package deploy.cli;

import deploy.cli.DryRunFlag.DryRunMode;
import deploy.cli.RunFlags.Allowance;
import deploy.cli.RunFlags.WaitMode;
import deploy.policy.Check;
import deploy.policy.Match;
import deploy.policy.Scalars;
import deploy.policy.Skips;
import deploy.policy.Tolerance;
import deploy.report.Event;
import deploy.util.GoDuration;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Parses flag values as Helm does, or throws IllegalArgumentException with what was expected. Picocli's converters
 * differ: they refuse "1" and "F" as booleans and "1m30s" as a duration, and accept "NaN" as a number.
 */
final class Converters {
    private static final Map<Class<?>, Function<String, ?>> BY_TYPE = Map.of(
            String.class,
            text -> text,
            boolean.class,
            Scalars::bool,
            int.class,
            Scalars::integer,
            double.class,
            Converters::number,
            Duration.class,
            GoDuration::parse,
            Match.class,
            Skips::parse,
            Check.class,
            Check::parse,
            Allowance.class,
            text -> new Allowance(Tolerance.parseAllowance(text)),
            WaitMode.class,
            Converters::waitMode,
            DryRunMode.class,
            Converters::dryRunMode);

    private Converters() {}

    static Function<String, ?> of(Class<?> type) {
        if (type.isEnum() && !BY_TYPE.containsKey(type)) {
            return text -> constant(type, text);
        }
        return Objects.requireNonNull(BY_TYPE.get(type), type::getName);
    }

    private static WaitMode waitMode(String text) {
        return switch (text) {
            case "watcher" -> WaitMode.WATCHER;
            case "legacy" -> WaitMode.LEGACY;
            case "hookOnly" -> WaitMode.HOOK_ONLY;
            default -> bool(text, "true, false, watcher, legacy or hookOnly") ? WaitMode.WATCHER : WaitMode.HOOK_ONLY;
        };
    }

    private static DryRunMode dryRunMode(String text) {
        return switch (text) {
            case "client", "unset" -> DryRunMode.CLIENT;
            case "server" -> DryRunMode.SERVER;
            case "none" -> DryRunMode.NONE;
            default -> bool(text, "client, server or none") ? DryRunMode.CLIENT : DryRunMode.NONE;
        };
    }

    /** Parses the boolean form of a flag, such as --wait, that also takes keywords. */
    private static boolean bool(String text, String expected) {
        try {
            return Scalars.bool(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("expected " + expected, e);
        }
    }

    private static double number(String text) {
        if (!text.matches("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?")) {
            throw new IllegalArgumentException("expected a number");
        }
        return Double.parseDouble(text);
    }

    /** An enum's constants, as the command line spells them. */
    static List<String> words(Class<?> type) {
        return Stream.of((Enum<?>[]) type.getEnumConstants()).map(Event::word).toList();
    }

    private static Object constant(Class<?> type, String text) {
        List<String> words = words(type);
        if (!words.contains(text)) {
            throw new IllegalArgumentException("expected one of " + String.join(", ", words));
        }
        return type.getEnumConstants()[words.indexOf(text)];
    }
}
