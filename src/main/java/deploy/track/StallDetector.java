package deploy.track;

import deploy.model.ObjectId;
import deploy.policy.Tolerance;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.report.Event.Result;
import deploy.track.ProgressSigns.Sign;
import deploy.util.GoDuration;
import deploy.util.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Applies --stall-timeout. Any pod may be waiting for any other, so progress anywhere counts for all. */
final class StallDetector {
    private final Rules rules;
    private final Map<String, Instant> firstSeen = new HashMap<>();
    private final Map<ObjectId, Instant> waitingSince = new HashMap<>();

    private Instant lastProgress = Instant.MIN;

    private boolean pruningExpected;

    StallDetector(Rules rules) {
        this.rules = rules;
    }

    void expectPruning() {
        pruningExpected = true;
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
        // Any pod may be waiting for a Job that is allowed to be quiet for longer.
        Duration ofJobs = findings.stream()
                .filter(finding -> finding.id().is("Job") && finding.result() == Result.PENDING)
                .map(job -> limit(job).isZero() ? Tolerance.FOREVER : limit(job))
                .max(Duration::compareTo)
                .orElse(Duration.ZERO);
        return Lists.map(findings, finding -> judge(finding, ofJobs, now));
    }

    /** The object's stall timeout; zero if it has none. */
    static Duration limit(Finding finding) {
        return finding.tracked().policy().tolerance().stallTimeout();
    }

    private Finding judge(Finding finding, Duration ofJobs, Instant now) {
        Duration limit = limit(finding);
        if (limit.isZero() || finding.result() != Result.PENDING || !runsPods(finding) || mayWaitForPruning(finding)) {
            waitingSince.remove(finding.id());
            return finding;
        }
        if (awaitsRestart(finding)) {
            waitingSince.put(finding.id(), now);
        }
        Instant since = Collections.max(List.of(lastProgress, waitingSince.computeIfAbsent(finding.id(), id -> now)));
        Duration allowed = Collections.max(List.of(limit, ofJobs));
        return now.isBefore(since.plus(allowed)) ? finding : stalled(finding, allowed);
    }

    private static Finding stalled(Finding finding, Duration limit) {
        List<Problem> advised = Lists.map(
                finding.problems(), each -> each.withAdvice(each.advice().afterStall()));
        return finding.as(Result.STALLED, advised)
                .adding("no progress for " + GoDuration.format(limit) + " (--stall-timeout)");
    }

    /** Only objects with pods can stall: a load balancer or cloud database shows no progress while provisioned. */
    private boolean runsPods(Finding finding) {
        return rules.isWorkload(finding.id())
                || Lists.any(finding.problems(), problem -> problem.site().isPresent());
    }

    /** An object that is yet to be pruned may hold the node, quota or name that this one waits for. */
    private boolean mayWaitForPruning(Finding finding) {
        return pruningExpected
                && (finding.id().isCustom() || finding.has(Reason.UNSCHEDULABLE) || finding.has(Reason.EXCEEDED_QUOTA));
    }

    /** A container in CrashLoopBackOff gets one more restart, since what it needs may have come up in the meantime. */
    private boolean awaitsRestart(Finding finding) {
        return Lists.any(
                finding.problems(),
                problem -> problem.signal() instanceof Problem.Counted counted
                        && !counted.running()
                        && lastProgress.isAfter(counted.last().at()));
    }
}
