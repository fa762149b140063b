package deploy.policy;

import static java.util.Map.entry;

import com.github.difflib.DiffUtils;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import deploy.policy.ObjectPolicy.PolicyBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The annotations that charts written for werf and nelm carry. */
final class WerfAnnotations {
    private static final String PREFIX = "werf.io/";
    private static final String DEPENDENCY = "deploy-dependency-";
    private static final String KEEP_LINES = "log-regex-for-";
    private static final String DROP_LINES = "log-regex-skip-for-";
    private static final String IGNORE = "IgnoreAndContinueDeployProcess";

    /** The most characters, added or removed, by which a key may differ from a known one and count as misspelt. */
    private static final int MOST_TYPOS = 3;

    private static final Map<String, BiConsumer<PolicyBuilder, String>> SETTINGS = Map.ofEntries(
            entry("fail-mode", (builder, value) -> builder.ignoreErrors = ignoresErrors(value)),
            entry("track-termination-mode", (builder, value) -> builder.skip = isNonBlocking(value)),
            entry(
                    "failures-allowed-per-replica",
                    (builder, value) -> builder.allowedFailures = Tolerance.parseAllowance(value)),
            entry("weight", (builder, value) -> builder.weight = OptionalInt.of(Scalars.integer(value))),
            entry("skip-logs", (builder, value) -> builder.skipLogs = Scalars.bool(value)),
            entry("skip-logs-for-containers", (builder, value) -> builder.skippedContainers.addAll(names(value))),
            entry("show-logs-only-for-containers", (builder, value) -> builder.onlyContainers.addAll(names(value))),
            entry("show-logs-only-for-number-of-replicas", (builder, value) -> builder.logReplicas = count(value)),
            entry("log-regex", (builder, value) -> builder.keptLines.put("", pattern(value))),
            entry("log-regex-skip", (builder, value) -> builder.droppedLines.put("", pattern(value))));

    /** Ownership reads these when it decides whether an object may be deleted. */
    private static final Set<String> RETENTION = Set.of("resource-policy", "ownership");

    private WerfAnnotations() {}

    static boolean isWerfAnnotation(String annotation) {
        return annotation.startsWith(PREFIX) || annotation.contains(".external-dependency." + PREFIX);
    }

    /**
     * Returns false for one of werf's keys that means nothing here. Throws IllegalArgumentException, saying what was
     * expected, for a bad value or a misspelt key.
     */
    static boolean apply(String annotation, String value, PolicyBuilder builder) {
        String key = annotation.substring(annotation.indexOf('/') + 1);
        BiConsumer<PolicyBuilder, String> setting = SETTINGS.get(key);
        if (setting != null) {
            setting.accept(builder, value);
        } else if (key.startsWith(DEPENDENCY)) {
            builder.after.add(dependency(value));
        } else if (key.startsWith(KEEP_LINES)) {
            builder.keptLines.put(key.substring(KEEP_LINES.length()), pattern(value));
        } else if (key.startsWith(DROP_LINES)) {
            builder.droppedLines.put(key.substring(DROP_LINES.length()), pattern(value));
        } else if (!RETENTION.contains(key)) {
            refuseMisspelling(key);
            return false;
        }
        return true;
    }

    /** werf has many more keys, and adds to them, so only a near miss of a supported key is an error. */
    private static void refuseMisspelling(String key) {
        for (String known : SETTINGS.keySet()) {
            if (distance(key, known) <= MOST_TYPOS) {
                throw new IllegalArgumentException("unknown key; expected " + PREFIX + known);
            }
        }
        String start = key.substring(0, Math.min(key.length(), DEPENDENCY.length()));
        if (distance(start, DEPENDENCY) <= MOST_TYPOS) {
            throw new IllegalArgumentException("unknown key; expected " + PREFIX + DEPENDENCY + "<id>");
        }
    }

    private static boolean ignoresErrors(String mode) {
        return oneOf(mode, "FailWholeDeployProcessImmediately", "HopeUntilEndOfDeployProcess", IGNORE)
                .equals(IGNORE);
    }

    private static boolean isNonBlocking(String mode) {
        return oneOf(mode, "WaitUntilResourceReady", "NonBlocking").equals("NonBlocking");
    }

    private static int count(String text) {
        int count = Scalars.integer(text);
        if (count < 0) {
            throw new IllegalArgumentException("expected a whole number from 0");
        }
        return count;
    }

    private static Dependency dependency(String value) {
        Set<String> keys = Set.of("state", "kind", "name", "namespace", "group", "version");
        Map<String, String> parts = new HashMap<>();
        for (String part : names(value)) {
            String[] pair = part.split("=", 2);
            String key = pair[0].strip();
            if (pair.length < 2 || !keys.contains(key)) {
                throw new IllegalArgumentException("expected pairs such as state=ready,kind=StatefulSet,name=db");
            }
            parts.put(key, pair[1].strip());
        }
        return Dependency.of(Match.of(key -> parts.getOrDefault(key, "")), parts.getOrDefault("state", ""));
    }

    private static String oneOf(String value, String... choices) {
        if (!List.of(choices).contains(value)) {
            throw new IllegalArgumentException("expected one of " + String.join(", ", choices));
        }
        return value;
    }

    private static List<String> names(String commaSeparated) {
        Stream<String> names = Stream.of(commaSeparated.split(",")).map(String::strip);
        return names.filter(name -> !name.isEmpty()).toList();
    }

    private static int distance(String one, String other) {
        List<Integer> from = one.chars().boxed().toList();
        return DiffUtils.diff(from, other.chars().boxed().toList()).getDeltas().stream()
                .mapToInt(delta -> delta.getSource().size() + delta.getTarget().size())
                .sum();
    }

    private static Pattern pattern(String re2) {
        try {
            return Pattern.compile(re2);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("expected an RE2 pattern: " + e.getDescription(), e);
        }
    }
}
