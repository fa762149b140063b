package deploy.track;

import deploy.model.ObjectId;
import deploy.readiness.Rules;
import deploy.readiness.TrackedResource.Origin;
import deploy.report.Event.Progress;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Result;
import deploy.report.Event.Row;
import deploy.report.Events;
import deploy.util.DeployException;
import deploy.util.GoDuration;
import deploy.util.Parallel;
import deploy.util.Words;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Turns findings into the events that a run tells. */
final class ProgressReporter {
    /** What passes sooner was not waited for, and gets neither a row nor a time. */
    private static final Duration MOMENT = Duration.ofMillis(500);

    private static final int MOST_DIAGNOSED = 20;

    private final Events events;
    private final Rules rules;
    private final Map<ObjectId, Result> told = new HashMap<>();

    ProgressReporter(Events events, Rules rules) {
        this.events = events;
        this.rules = rules;
    }

    /** Tells those that are new or have changed. */
    void verdicts(List<Finding> findings) {
        for (Finding finding : findings) {
            if (told.put(finding.id(), finding.result()) != finding.result()) {
                tell(finding);
            }
        }
    }

    void progress(List<Finding> open) {
        events.emit(new Progress(open.stream()
                .filter(finding -> finding.elapsed().compareTo(MOMENT) >= 0)
                .map(finding -> new Row(finding.id(), finding.counts(), finding.cause(), finding.elapsed()))
                .toList()));
    }

    void unawaited(List<Finding> findings) {
        failed(findings).forEach(finding -> events.warn("not awaited, but failing: " + finding.summary()));
    }

    /** A failure names what failed; a timeout names all that was still pending. */
    DeployException failure(List<Finding> open, Evidence evidence) {
        List<Finding> failed = failed(open);
        List<Finding> named = failed.isEmpty() ? open : failed;
        open.forEach(this::tell);
        Parallel.map(worthDiagnosing(open), evidence::of).forEach(diagnoses -> diagnoses.forEach(events::emit));
        String causes = Words.some(named.stream().map(Finding::summary).toList());
        if (!failed.isEmpty()) {
            return new DeployException(causes);
        }
        Duration waited =
                open.stream().map(Finding::elapsed).max(Duration::compareTo).orElseThrow();
        return new DeployException(
                "context deadline exceeded: not ready after " + GoDuration.format(waited) + ": " + causes);
    }

    /** When an app and its database both crash, the first to use up its allowance need not be the root cause. */
    static List<Finding> worthDiagnosing(List<Finding> open) {
        List<Finding> failed = failed(open);
        Stream<Finding> others = open.stream()
                .filter(finding -> finding.result() != Result.FAILED && (failed.isEmpty() || finding.isInTrouble()));
        return Stream.concat(failed.stream(), others).limit(MOST_DIAGNOSED).toList();
    }

    private void tell(Finding finding) {
        boolean atOnce = finding.passes() && finding.elapsed().compareTo(MOMENT) < 0 && !isChangedWorkload(finding);
        Duration took = atOnce ? Duration.ZERO : finding.elapsed();
        events.emit(new ResourceVerdict(finding.id(), finding.result(), finding.cause(), took));
        if (!finding.remarks().warning().isEmpty()) {
            events.warn(finding.id() + ": " + finding.remarks().warning());
        }
    }

    /** Its readiness is news however soon it comes, as in a rollback to pods that never left. */
    private boolean isChangedWorkload(Finding finding) {
        return finding.subject().origin() == Origin.CHANGED
                && !rules.children(finding.id()).isEmpty();
    }

    private static List<Finding> failed(List<Finding> findings) {
        return findings.stream()
                .filter(finding -> finding.result() == Result.FAILED)
                .toList();
    }
}
