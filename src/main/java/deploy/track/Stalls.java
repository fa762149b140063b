package deploy.track;

import deploy.model.ObjectId;
import deploy.readiness.Problem;
import deploy.report.Event.Result;
import deploy.track.ProgressSigns.Sign;
import deploy.util.GoDuration;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Applies --stall-timeout. Any pod may be waiting for any other, so progress anywhere counts for all. */
final class Stalls {
    private final Rules rules;
    private final Map<String, Instant> firstSeen = new HashMap<>();
    private final Map<ObjectId, Instant> waitingSince = new HashMap<>();
    private final Map<ObjectId, Instant> backingOffSince = new HashMap<>();
    private Instant lastProgress = Instant.MIN;

    Stalls(Rules rules) {
        this.rules = rules;
    }

    void progressed(Instant at) {
        lastProgress = Collections.max(List.of(lastProgress, at));
    }

    List<Finding> judge(List<Finding> findings, List<Sign> signs, Instant now) {
        for (Sign sign : signs) {
            Instant quietUntil =
                    firstSeen.computeIfAbsent(sign.key(), key -> now).plus(sign.quiet());
            progressed(Collections.min(List.of(now, quietUntil)));
        }
        return findings.stream().map(finding -> judge(finding, now)).toList();
    }

    private Finding judge(Finding finding, Instant now) {
        Duration limit = finding.tracked().policy().tolerance().stallTimeout();
        if (limit.isZero() || finding.result() != Result.PENDING || !runsPods(finding)) {
            waitingSince.remove(finding.id());
            return finding;
        }
        if (isOwedAnotherTry(finding, now)) {
            waitingSince.put(finding.id(), now);
        }
        Instant since = Collections.max(List.of(lastProgress, waitingSince.computeIfAbsent(finding.id(), id -> now)));
        return now.isBefore(since.plus(limit))
                ? finding
                : finding.as(Result.STALLED)
                        .adding("no progress for " + GoDuration.format(limit) + " (--stall-timeout)");
    }

    /** A load balancer or a cloud database shows no steps, so only the timeout ends its wait. */
    private boolean runsPods(Finding finding) {
        return !rules.children(finding.id()).isEmpty()
                || finding.problems().stream()
                        .anyMatch(problem -> problem.site().isPresent());
    }

    /** What a crashed container needs may have come up during its back-off. */
    private boolean isOwedAnotherTry(Finding finding, Instant now) {
        if (finding.problems().stream()
                .noneMatch(problem -> problem.signal() instanceof Problem.Counted counted && !counted.running())) {
            backingOffSince.remove(finding.id());
            return false;
        }
        return lastProgress.isAfter(backingOffSince.computeIfAbsent(finding.id(), id -> now));
    }
}
