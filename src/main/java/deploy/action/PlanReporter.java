package deploy.action;

import deploy.kube.RunContext;
import deploy.plan.Plan;
import deploy.plan.PlanPrinter;
import deploy.plan.check.PlanChecker;
import deploy.plan.diff.Detail;
import deploy.plan.diff.Diff;
import deploy.plan.diff.HookChanges;
import deploy.release.ReleaseStore;
import deploy.release.Revision;
import deploy.report.PlanReport;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Checks a revision that is not going to run yet, and reports what its plan would do. It writes nothing. */
public record PlanReporter(
        RunContext context, RunOptions options, ReleaseStore store, PlanChecker checker, Detail detail) {
    /** Throws the faults that would stop a run of this very account. */
    void throwIfRefused(PlannedRevision next) {
        Plan checked = check(next);
        checked.throwIfFaulty(context.events()).warnings().forEach(context.events()::warn);
    }

    /** Throws the faults without printing the warnings, for a run that will check its plan again. */
    void throwIfFaulty(PlannedRevision next) {
        check(next).throwIfFaulty(context.events());
    }

    /**
     * An account that cannot write the release's records is not the one that will deploy, so its rights refuse nothing.
     *
     * @param tests whether a changed test hook counts
     */
    PlanReport report(PlannedRevision next, boolean tests) {
        return report(next, tests, checked -> {});
    }

    /** @param veto may throw when it is shown the checked plan */
    PlanReport report(PlannedRevision next, boolean tests, Consumer<Plan> veto) {

        PlanChecker.ReadOnlyResult checked = store.isWritable()
                ? new PlanChecker.ReadOnlyResult(check(next), List.of())
                : checker.checkReadOnly(next.plan(), next.release().revision(), next.isRollback());
        veto.accept(checked.plan());
        checked.plan().warnings().forEach(context.events()::warn);
        int restores = next.target()
                .restore()
                .map(restore -> restore.source().number())
                .orElse(0);
        List<HookChanges.Changed> hooks = options.planning().hooks() ? changedHooks(next, tests) : List.of();
        return new PlanPrinter(new Diff(context.events().redactor(), detail))
                .print(checked.plan(), next.release(), restores, hooks, checked.unchecked());
    }

    private Plan check(PlannedRevision next) {
        return next.isRollback()
                ? checker.dryRun(next.plan())
                : checker.check(next.plan(), next.release().revision());
    }

    /** Compares with the last good revision. A rollback's hooks are all known, so only those that it runs are of interest. */
    static List<HookChanges.Changed> changedHooks(PlannedRevision next, boolean tests) {
        Set<String> events = new HashSet<>(next.isRollback() ? Set.of() : HookChanges.LATER_EVENTS);
        next.plan().hooks().forEach(due -> events.add(due.event()));
        if (tests) {
            events.add("test");
        }
        return HookChanges.between(
                next.history().lastGood().flatMap(Revision::releaseIfReadable), next.release(), events);
    }
}
