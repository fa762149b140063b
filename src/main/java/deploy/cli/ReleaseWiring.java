package deploy.cli;

import deploy.action.AppliedPlan;
import deploy.action.FailureHandler;
import deploy.action.PlanReporter;
import deploy.action.Records;
import deploy.action.ReleaseRun;
import deploy.action.ReleaseSource;
import deploy.action.RenderedChart;
import deploy.action.RevisionPlanner;
import deploy.action.RevisionRun;
import deploy.action.Rollback;
import deploy.action.RollbackPlanner;
import deploy.action.RunOptions;
import deploy.action.Uninstall;
import deploy.action.Upgrade;
import deploy.action.Wait;
import deploy.execute.Executor;
import deploy.helm.Renderer;
import deploy.kube.RunContext;
import deploy.kube.WriteFence;
import deploy.plan.ChangePlanner;
import deploy.plan.Planner;
import deploy.plan.check.PlanChecker;
import deploy.plan.delete.DeletionGuard;
import deploy.plan.diff.Detail;
import deploy.release.Commands;
import deploy.release.HistoryPruner;
import deploy.release.OwnWebhooks;
import deploy.release.ReleaseId;
import deploy.release.ReleaseStore;
import deploy.release.RunInfo;
import deploy.release.StorageDriver;
import deploy.release.lock.LockAcquirer;
import deploy.release.lock.LockTiming;
import deploy.release.lock.LockWaiter;
import deploy.release.lock.RunOrder;
import deploy.report.Event;
import deploy.saved.SavedPlan;
import java.time.Duration;

/** Builds the objects that work on one release. They all share its write fence, stop signal and redaction. */
final class ReleaseWiring {
    /**
     * How the release's records are stored and locked.
     *
     * @param askedTimeout the user's --timeout, which is zero for no limit
     * @param historyMax zero or less for no limit
     * @param holder this run's name in the records that it holds
     */
    record Storage(
            StorageDriver driver,
            LockTiming timing,
            boolean breakLock,
            Duration askedTimeout,
            int historyMax,
            RunInfo run,
            String holder) {}

    private final RunContext context;
    private final RunOptions options;
    private final Commands commands;

    private final Planner planner;
    private final PlanChecker checker;
    private final Executor executor;
    private final Records records;

    private final RollbackPlanner rollbackPlanner;
    private final PlanReporter reporter;

    ReleaseWiring(RunContext process, Commands commands, Storage storage, RunOptions options, Detail detail) {
        ReleaseId id = commands.release();
        WriteFence fence = new WriteFence();
        this.context = process.forRelease(fence);

        this.options = options;
        this.commands = commands;
        OwnWebhooks webhooks = new OwnWebhooks(context.cluster(), id, commands);
        ReleaseStore store = new ReleaseStore(context, storage.driver(), id, storage.run(), webhooks::explain);
        DeletionGuard guard = new DeletionGuard(context, id);
        RunOrder order = new RunOrder(context.now());
        ChangePlanner changePlanner =
                new ChangePlanner(context, store, options.planning().writing());
        planner = new Planner(context, id, options.planning(), changePlanner, guard);
        checker = new PlanChecker(context, options.planning(), guard);
        executor = new Executor(context, options.planning(), options.tracking(), guard, webhooks);
        records = new Records(
                context,
                store,
                new LockWaiter(context, store, storage.timing(), order, storage.breakLock(), storage.askedTimeout()),
                new LockAcquirer(context, store, storage.timing(), fence, storage.holder()),
                new HistoryPruner(context, store, storage.historyMax()),
                executor);
        rollbackPlanner = new RollbackPlanner(context, options, planner, records);
        reporter = new PlanReporter(context, options, store, checker, detail);
        context.events().emit(new Event.Started(id.name(), id.namespace(), 0));
        context.events().redactor().unmask(secret -> options.policy().of(secret).unmask());
    }

    Upgrade upgrade(Upgrade.Options upgrade, Renderer renderer) {
        return upgrade(upgrade, new RenderedChart(context, renderer, upgrade));
    }

    Upgrade apply(Upgrade.Options upgrade, SavedPlan saved, String server) {
        return upgrade(upgrade, new AppliedPlan(context, records.store(), saved, server));
    }

    private Upgrade upgrade(Upgrade.Options upgrade, ReleaseSource source) {
        RevisionPlanner revisions =
                new RevisionPlanner(context, commands.release(), options, upgrade, source, planner, records);
        return new Upgrade(
                context, options, upgrade, records.store(), revisions, reporter, executor, run(), waitAction());
    }

    Rollback rollback() {
        return new Rollback(context, commands, records, rollbackPlanner, reporter, run());
    }

    Uninstall uninstall(Uninstall.Options uninstall) {
        return new Uninstall(context, options, uninstall, records, planner, executor);
    }

    Wait waitAction() {
        return new Wait(context, options, records.store(), planner, executor);
    }

    private ReleaseRun run() {
        RevisionRun revisionRun = new RevisionRun(context, options, records, planner, checker, executor);
        FailureHandler failures = new FailureHandler(
                context, options, commands, records, planner, executor, rollbackPlanner, revisionRun);
        return new ReleaseRun(records, revisionRun, failures);
    }
}
