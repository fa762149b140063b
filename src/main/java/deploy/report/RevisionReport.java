package deploy.report;

import java.time.Duration;
import java.util.List;

/**
 * One stored revision, for {@code deploy revisions}. A text that is not known is empty.
 *
 * @param startedAt in RFC 3339
 * @param took negative if it is not known
 * @param description for a failed revision, why it failed
 */
public record RevisionReport(
        int revision,
        String status,
        String chart,
        String appVersion,
        List<String> images,
        String user,
        String commit,
        String link,
        String startedAt,
        Duration took,
        String description) {
    public static final Duration UNKNOWN = Duration.ofSeconds(-1);
}
