package deploy.action;

import deploy.execute.ExecutionResult;
import deploy.graph.Workload;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation;
import deploy.plan.fields.ObjectChange;
import deploy.release.History;
import deploy.release.Revision;
import deploy.track.Finding;
import deploy.track.Verdict;
import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.util.Parallel;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Says which revision a rollback goes to, and what runs afterwards. */
final class RollbackSummary {
    private static final int MOST_REVISIONS_READ = 10;

    private RollbackSummary() {}

    static String target(Revision source, List<KubeObject> objects) {
        List<String> images = Workload.images(objects);
        return "Restoring revision " + source.number() + ": chart "
                + source.release().chart()
                + (images.isEmpty() ? "" : (images.size() == 1 ? ", image " : ", images ") + Words.some(images));
    }

    /**
     * It says "ready" only if the restored pods are the ones that serve, and nothing is unverified or skipped. It says
     * "healthy" only if the checks or the chart's tests have passed too.
     */
    static String of(PlannedRevision rollback, Revision source, ExecutionResult done) {
        String health = done.verdict()
                .map(verdict -> verdict.heldBack().isEmpty()
                        ? done.lateFailure()
                                .map(check -> ", now runs, but fails " + check.getMessage() + ".")
                                .orElseGet(() -> running(rollback, verdict))
                        : ", is applied, but its pods are not all the ones that serve: "
                                + Words.some(Lists.map(verdict.heldBack(), Finding::summary)) + ".")
                .orElse(", is applied; it was not waited for.");
        return "Revision " + rollback.release().revision() + ", a rollback to revision " + source.number() + health
                + hooksNotUndone(rollback.history(), source);
    }

    private static String running(PlannedRevision rollback, Verdict.Passed verdict) {
        List<ObjectChange> skipped = Lists.filter(
                rollback.plan().changes(), change -> change.policy().skip());
        List<ObjectId> unproven =
                Lists.concat(Lists.map(verdict.unverified(), Finding::id), Lists.map(skipped, ObjectChange::id));
        List<String> passed = new ArrayList<>();
        if (rollback.plan().has(Operation.RunChecks.class)) {
            passed.add("checks");
        }
        if (!rollback.plan().hooks(Operation.RunHooks.Phase.TEST).isEmpty()) {
            passed.add("tests");
        }
        return unproven.isEmpty()
                ? ", now runs and is "
                        + (passed.isEmpty()
                                ? "ready."
                                : "healthy: its " + String.join(" and ", passed) + " have passed.")
                : ", now runs, but nothing has shown that " + Words.some(unproven)
                        + (unproven.size() == 1 ? " works." : " work.");
    }

    /** A sentence, after a space, on the Jobs and Pods that ran as hooks of the revisions since; empty if none did. */
    private static String hooksNotUndone(History history, Revision source) {
        List<Revision> since = Lists.filter(history.revisions(), revision -> revision.number() > source.number());
        List<Revision> recent = since.subList(Math.max(0, since.size() - MOST_REVISIONS_READ), since.size());
        Map<String, String> ran = new LinkedHashMap<>();
        Parallel.map(recent, RollbackSummary::hooksThatRan).forEach(ran::putAll);
        Collection<String> names = ran.values();
        return names.isEmpty()
                ? ""
                : " Not undone: what the " + (names.size() == 1 ? "hook " : "hooks ") + Words.some(names) + " did.";
    }

    private static Map<String, String> hooksThatRan(Revision revision) {
        Map<String, String> ran = new LinkedHashMap<>();
        try {
            revision.hooks().stream()
                    .filter(hook -> hook.runsPods()
                            && hook.hasStarted()
                            && hook.runsOn("pre-install", "post-install", "pre-upgrade", "post-upgrade"))
                    .filter(hook -> !revision.release().isRollback())
                    .forEach(hook -> ran.put(hook.toString(), hook + " (revision " + revision.number() + ")"));
        } catch (DeployException trimmedFromTheHistory) {
            // The record was deleted to make room for this run's, so its hooks are unknown.
        }
        return ran;
    }
}
