package deploy.policy;

import com.google.re2j.Pattern;
import java.util.Map;
import java.util.Set;

/** Which of an object's logs are shown. Patterns are by container; the empty name stands for all. */
public record LogFilter(
        boolean skip,
        int replicas,
        Set<String> skippedContainers,
        Set<String> onlyContainers,
        Map<String, Pattern> keptLines,
        Map<String, Pattern> droppedLines) {

    public boolean shows(String container) {
        boolean chosen = onlyContainers.isEmpty() || onlyContainers.contains(container);
        return chosen && !skip && !skippedContainers.contains(container);
    }

    public boolean shows(String container, String line) {
        Pattern kept = keptLines.getOrDefault(container, keptLines.get(""));
        Pattern dropped = droppedLines.getOrDefault(container, droppedLines.get(""));
        return (kept == null || kept.matcher(line).find())
                && (dropped == null || !dropped.matcher(line).find());
    }
}
