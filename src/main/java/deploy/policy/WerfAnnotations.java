package deploy.policy;

import com.github.difflib.DiffUtils;
import deploy.policy.ObjectPolicy.Draft;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** The annotations that charts written for werf and nelm carry. */
final class WerfAnnotations {
    static final String PREFIX = "werf.io/";

    private static final String DEPENDENCY = "deploy-dependency-";
    private static final String KEEP_LINES = "log-regex-for-";
    private static final String DROP_LINES = "log-regex-skip-for-";
    private static final String IGNORE = "IgnoreAndContinueDeployProcess";

    private static final Map<String, BiConsumer<Draft, String>> SETTINGS = Map.of(
            "fail-mode",
            (draft, value) -> draft.ignoreErrors = oneOf(
                            value, "FailWholeDeployProcessImmediately", "HopeUntilEndOfDeployProcess", IGNORE)
                    .equals(IGNORE),
            "track-termination-mode",
            (draft, value) -> draft.skip =
                    oneOf(value, "WaitUntilResourceReady", "NonBlocking").equals("NonBlocking"),
            "failures-allowed-per-replica",
            (draft, value) -> draft.allowedFailures = Tolerance.parseAllowance(value),
            "weight",
            (draft, value) -> draft.weight = OptionalInt.of(Values.integer(value)),
            "skip-logs",
            (draft, value) -> draft.skipLogs = Values.bool(value),
            "skip-logs-for-containers",
            (draft, value) -> draft.skippedContainers.addAll(names(value)),
            "show-logs-only-for-containers",
            (draft, value) -> draft.onlyContainers.addAll(names(value)),
            "show-logs-only-for-number-of-replicas",
            (draft, value) -> draft.logReplicas = Values.integer(value),
            "log-regex",
            (draft, value) -> draft.keptLines.put("", pattern(value)),
            "log-regex-skip",
            (draft, value) -> draft.droppedLines.put("", pattern(value)));

    private WerfAnnotations() {}

    /**
     * Returns false for one of werf's keys that means nothing here. Throws IllegalArgumentException, saying what was
     * expected, for a bad value or a misspelt key.
     */
    static boolean apply(String key, String value, Draft draft) {
        BiConsumer<Draft, String> setting = SETTINGS.get(key);
        if (setting != null) {
            setting.accept(draft, value);
        } else if (key.startsWith(DEPENDENCY)) {
            draft.after.add(dependency(value));
        } else if (key.startsWith(KEEP_LINES)) {
            draft.keptLines.put(key.substring(KEEP_LINES.length()), pattern(value));
        } else if (key.startsWith(DROP_LINES)) {
            draft.droppedLines.put(key.substring(DROP_LINES.length()), pattern(value));
        } else {
            for (String known : SETTINGS.keySet()) {
                if (distance(key, known) <= 3) {
                    throw new IllegalArgumentException("unknown key; expected " + PREFIX + known);
                }
            }
            return false;
        }
        return true;
    }

    private static Dependency dependency(String value) {
        Map<String, String> parts = new HashMap<>();
        for (String part : names(value)) {
            String[] pair = part.split("=", 2);
            String key = pair[0].strip();
            if (pair.length < 2
                    || !Set.of("state", "kind", "name", "namespace", "group", "version")
                            .contains(key)) {
                throw new IllegalArgumentException("expected pairs such as state=ready,kind=StatefulSet,name=db");
            }
            parts.put(key, pair[1].strip());
        }
        Match target = new Match(
                parts.getOrDefault("group", ""),
                parts.getOrDefault("kind", ""),
                parts.getOrDefault("namespace", ""),
                parts.getOrDefault("name", ""),
                "");
        return Dependency.of(target, parts.getOrDefault("state", ""));
    }

    private static String oneOf(String value, String... choices) {
        if (!List.of(choices).contains(value)) {
            throw new IllegalArgumentException("expected one of " + String.join(", ", choices));
        }
        return value;
    }

    private static List<String> names(String commaSeparated) {
        return Stream.of(commaSeparated.split(","))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** RE2 differs from Java in how it spells named groups and POSIX classes. */
    private static Pattern pattern(String re2) {
        try {
            return Pattern.compile(re2.replaceAll("\\(\\?P?<\\w+>", "(")
                    .replace("[:word:]", "\\w")
                    .replaceAll("\\[:([a-z]+):]", "\\\\p{Is$1}"));
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("expected an RE2 pattern: " + e.getDescription(), e);
        }
    }

    private static int distance(String one, String other) {
        return DiffUtils.diff(
                        one.chars().boxed().toList(), other.chars().boxed().toList())
                .getDeltas()
                .stream()
                .mapToInt(delta -> delta.getSource().size() + delta.getTarget().size())
                .sum();
    }
}
