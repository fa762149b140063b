package deploy.policy;

import java.util.Map;
import java.util.Set;

/** Which of an object's logs are shown. Patterns are by container; the empty name stands for all. */
public record LogFilter(
        boolean skip,
        int replicas,
        Set<String> skippedContainers,
        Set<String> onlyContainers,
        Map<String, Re2> keptLines,
        Map<String, Re2> droppedLines) {

    public boolean shows(String container) {
        return !skip
                && !skippedContainers.contains(container)
                && (onlyContainers.isEmpty() || onlyContainers.contains(container));
    }

    public boolean shows(String container, String line) {
        Re2 kept = keptLines.getOrDefault(container, keptLines.get(""));
        Re2 dropped = droppedLines.getOrDefault(container, droppedLines.get(""));
        return (kept == null || kept.isIn(line)) && (dropped == null || !dropped.isIn(line));
    }
}
