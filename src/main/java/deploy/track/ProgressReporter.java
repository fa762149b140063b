package deploy.track;

import deploy.diagnose.Evidence;
import deploy.model.ObjectId;
import deploy.readiness.Status;
import deploy.readiness.TrackedResource.Origin;
import deploy.report.Event.Diagnosis;
import deploy.report.Event.Observed;
import deploy.report.Event.Progress;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Result;
import deploy.report.Event.Row;
import deploy.report.Events;
import deploy.util.Lists;
import deploy.util.Parallel;
import deploy.util.Words;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

final class ProgressReporter {
    /** An object that passes sooner gets no progress row and no duration. */
    private static final Duration NOTICEABLE_WAIT = Duration.ofMillis(500);

    private static final int MAX_DIAGNOSED = 20;

    private final Events events;
    private final Rules rules;
    private final Map<ObjectId, Result> reported = new HashMap<>();

    private final Set<ObjectId> stayedReady = new HashSet<>();
    private List<ObjectId> deferredHooks = List.of();

    ProgressReporter(Events events, Rules rules) {
        this.events = events;
        this.rules = rules;
    }

    /** Reports the findings whose result is new or has changed. */
    void verdicts(List<Finding> findings) {
        for (Finding finding : findings) {
            if (reported.put(finding.id(), finding.result()) != finding.result()) {
                report(finding);
            }
        }
    }

    /** Reports the results of workloads under --observe. */
    void observed(List<Finding> findings) {
        for (Finding finding : findings) {
            if (finding.passes() && stayedReady.add(finding.id())) {
                reported.remove(finding.id());
                events.emit(new Observed(
                        finding.id(), finding.tracked().policy().tolerance().observe()));
            }
        }
        verdicts(findings);
    }

    void deferHooks(List<ObjectId> postHooks) {
        // A hook's ServiceAccount and RBAC objects are left out, since no other pod can be waiting for them.
        deferredHooks = Lists.filter(
                postHooks, id -> !id.is("ServiceAccount") && !id.group().equals("rbac.authorization.k8s.io"));
    }

    /** Names the deferred post hooks in the first finding, since its pods may be waiting for one of them. */
    List<Finding> withDeferredHooks(List<Finding> notReady) {
        if (deferredHooks.isEmpty()) {
            return notReady;
        }
        String clause = "--wait holds back the post hook " + Words.some(deferredHooks) + " until all is ready";
        return Lists.concat(List.of(notReady.get(0).adding(clause)), notReady.subList(1, notReady.size()));
    }

    /** @param oldServing an object's ready pods of earlier revisions, shown so that 0/2 does not read as an outage */
    void progress(List<Finding> notReady, ToLongFunction<Finding> oldServing) {
        List<Finding> shown = notReady.stream().anyMatch(Finding::isLong) ? withDeferredHooks(notReady) : notReady;
        List<Finding> slow = Lists.filter(shown, finding -> finding.elapsed().compareTo(NOTICEABLE_WAIT) >= 0);
        List<Row> rows =
                Lists.map(slow, each -> new Row(each.id(), counts(each, oldServing), each.cause(), each.elapsed()));
        events.emit(new Progress(rows));
    }

    private static String counts(Finding finding, ToLongFunction<Finding> oldServing) {
        if (!(finding.status() instanceof Status.Pending pending) || pending.desired() == 0) {
            return "";
        }
        long old = oldServing.applyAsLong(finding);
        return pending.ready() + "/" + pending.desired() + (old == 0 ? "" : " +" + old + " old");
    }

    /** @param last whether no other wait follows */
    void unawaited(List<Finding> findings, boolean last) {
        for (Finding finding : findings) {
            boolean skipped = finding.tracked().policy().skip();
            if (finding.hasFailed()) {
                events.warn("not awaited, but failing: " + finding.summary());
            } else if (last && !finding.passes() && finding.id().is("Job") && !skipped) {
                events.warn("not awaited without --wait-for-jobs, and unfinished: " + finding.summary());
            }
        }
    }

    /** Reports each object that is not ready, with evidence for the likely causes. */
    void failure(List<Finding> notReady, Evidence evidence, Function<Finding, List<String>> notes) {
        notReady.forEach(this::report);
        List<Finding> diagnosed = worthDiagnosing(notReady);
        List<List<Diagnosis>> found =
                Parallel.map(diagnosed, finding -> evidence.of(finding.tracked(), finding.problems()));
        for (int i = 0; i < diagnosed.size(); i++) {
            List<String> ofObject = notes.apply(diagnosed.get(i));
            found.get(i).stream().limit(1).forEach(first -> events.emit(first.withNotes(ofObject)));
            found.get(i).stream().skip(1).forEach(events::emit);
        }
    }

    /** When an app and its database both crash, the first to use up its allowance need not be the root cause. */
    static List<Finding> worthDiagnosing(List<Finding> notReady) {
        List<Finding> failed = Lists.filter(notReady, Finding::hasFailed);
        List<Finding> causes = Verdict.Failed.of(notReady).findings();
        Stream<Finding> others = notReady.stream()
                .filter(finding ->
                        !finding.hasFailed() && (failed.isEmpty() || finding.hasErrors() || causes.contains(finding)));
        List<Finding> all =
                Finding.changedFirst(Stream.concat(failed.stream(), others).toList());
        return all.stream().limit(MAX_DIAGNOSED).toList();
    }

    private void report(Finding finding) {
        boolean atOnce =
                finding.passes() && finding.elapsed().compareTo(NOTICEABLE_WAIT) < 0 && !isChangedWorkload(finding);
        Duration took = atOnce ? Duration.ZERO : finding.elapsed();
        // The run that changed the object has shown its note. A note about its pods is repeated, since users
        // depend on them.
        boolean routine = atOnce && finding.tracked().isUntouched() && !rules.isWorkload(finding.id());
        events.emit(new ResourceVerdict(finding.id(), finding.result(), finding.cause(), took, routine));
        if (!finding.remarks().warning().isEmpty()) {
            events.warn(finding.id() + ": " + finding.remarks().warning());
        }
    }

    /** A changed workload is reported even if it is ready at once, as after a rollback to pods that still run. */
    private boolean isChangedWorkload(Finding finding) {
        return finding.tracked().origin() == Origin.CHANGED && rules.isWorkload(finding.id());
    }
}
