package deploy.track;

import deploy.model.KubeObject;
import deploy.readiness.EventTime;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Picks the warning events that add something to a cause. */
final class Warnings {
    private static final int MOST = 3;

    /** These only repeat the cause, or come from a StatefulSet's old pod on its way out. */
    private static final Set<String> NOISE =
            Set.of("BackOff", "FailedScheduling", "RecreatingFailedPod", "FailedDelete", "BackoffLimitExceeded");

    private Warnings() {}

    /** The newest first, and one of each sort. */
    static List<String> besides(String cause, List<KubeObject> events) {
        Set<String> sorts = new HashSet<>();
        return events.stream()
                .filter(event -> !NOISE.contains(event.text("/reason")))
                .filter(event -> !repeats(cause, event.text("/message").strip()))
                .sorted(Comparator.comparing(EventTime::of).reversed())
                .filter(event -> sorts.add(sort(event)))
                .limit(MOST)
                .map(event ->
                        event.text("/reason") + ": " + event.text("/message").strip())
                .toList();
    }

    /** Kubernetes wraps an error in layers of "context: ", and its gist is the last. */
    private static boolean repeats(String cause, String message) {
        String gist = message.replaceFirst("(?s)^.*: ", "");
        return message.startsWith("Error: ") || cause.contains(gist);
    }

    /** The first word tells a liveness probe from a readiness probe. */
    private static String sort(KubeObject event) {
        return event.text("/reason") + event.text("/message").split(" ", 2)[0];
    }
}
