package deploy.diagnose;

import deploy.model.KubeObject;
import deploy.readiness.EventTime;
import deploy.readiness.Problem;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Picks the warning events that add something to a cause. */
final class WarningEvents {
    private static final int MAX_EVENTS = 3;

    /** Event reasons that only repeat the cause, or come from a StatefulSet's old pod while it terminates. */
    private static final Set<String> NOISE =
            Set.of("BackOff", "FailedScheduling", "RecreatingFailedPod", "FailedDelete", "BackoffLimitExceeded");

    private WarningEvents() {}

    /** The events that add to the cause, newest first, and one of each category. */
    static List<String> besides(Problem problem, List<KubeObject> events) {
        Set<String> seen = new HashSet<>();
        return events.stream()
                .filter(event -> !NOISE.contains(event.text("/reason")))
                .filter(event -> !(problem.signal() instanceof Problem.Counted && followsFromAnExit(event)))
                .filter(event ->
                        !repeats(problem.cause(), event.text("/message").strip()))
                .sorted(Comparator.comparing(EventTime::of).reversed())
                .filter(event -> seen.add(category(event)))
                .limit(MAX_EVENTS)
                .map(event ->
                        event.text("/reason") + ": " + event.text("/message").strip())
                .toList();
    }

    /** A container that exits refuses its readiness probe too, and quoting that would send the reader to the probe. */
    private static boolean followsFromAnExit(KubeObject event) {
        return event.text("/message").matches("(?s)Readiness probe failed: .*connection refused\\s*");
    }

    /** Kubernetes wraps an error in layers of "context: ", and the root cause comes last. */
    private static boolean repeats(String cause, String message) {
        String rootCause = message.replaceFirst("(?s)^.*: ", "");
        return message.startsWith("Error: ") || cause.contains(rootCause);
    }

    /** The first word tells a liveness probe from a readiness probe. */
    private static String category(KubeObject event) {
        return event.text("/reason") + event.text("/message").split(" ", 2)[0];
    }
}
