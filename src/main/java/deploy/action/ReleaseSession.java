package deploy.action;

import deploy.apply.HookRunner;
import deploy.apply.fields.ObjectWriter;
import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.kube.WriteFence;
import deploy.plan.DryRun;
import deploy.plan.Planner;
import deploy.prune.Pruner;
import deploy.release.HistoryPruner;
import deploy.release.ReleaseId;
import deploy.release.ReleaseStore;
import deploy.release.StorageDriver;
import deploy.release.lock.LockAcquirer;
import deploy.release.lock.LockTiming;
import deploy.release.lock.LockWaiter;
import deploy.release.lock.ReleaseLock;
import deploy.report.Event;
import deploy.report.Events;
import deploy.util.DeployException;
import java.time.Duration;
import java.util.Optional;

/**
 * One release in one cluster, with the collaborators that work on it. Every action gets its client from here, so each
 * has the release's write fence, stop signal and redaction.
 */
public record ReleaseSession(
        RunContext context,
        RunOptions options,
        ReleaseStore store,
        LockWaiter lockWaiter,
        LockAcquirer lockAcquirer,
        HistoryPruner historyPruner,
        Planner planner,
        ObjectWriter writer,
        DryRun dryRun,
        Pruner pruner,
        HookRunner hooks) {
    /**
     * How the release's records are stored and locked.
     *
     * @param askedTimeout the user's --timeout, which is zero for no limit
     * @param historyMax zero or less for no limit
     */
    public record Storage(
            StorageDriver driver, LockTiming timing, boolean breakLock, Duration askedTimeout, int historyMax) {}

    public static ReleaseSession open(RunContext process, ReleaseId id, Storage storage, RunOptions options) {
        WriteFence fence = new WriteFence();
        RunContext context = process.forRelease(fence);
        ReleaseStore store = new ReleaseStore(context, storage.driver(), id);
        ObjectWriter writer = new ObjectWriter(context, options.force());
        Pruner pruner = new Pruner(context, id);
        context.events().emit(new Event.Started(id.name(), id.namespace(), 0));
        return new ReleaseSession(
                context,
                options,
                store,
                new LockWaiter(context, store, storage.timing(), storage.breakLock(), storage.askedTimeout()),
                new LockAcquirer(context, store, storage.timing(), fence),
                new HistoryPruner(store, context.events(), storage.historyMax()),
                new Planner(context, id),
                writer,
                new DryRun(context, writer),
                pruner,
                new HookRunner(context, options.tracking(), pruner));
    }

    ReleaseId id() {
        return store.id();
    }

    Events events() {
        return context.events();
    }

    /** The verdicts that follow belong to this revision. */
    void announce(int revision) {
        events().emit(new Event.Started(id().name(), id().namespace(), revision));
    }

    /** Creates the revision's pending record. Empty if the history has changed, and must be read again. */
    Optional<ReleaseLock> lock(PlannedRevision next) {
        try {
            return lockAcquirer.open(next.history(), next.release(), next.labels(), next.notes());
        } catch (ApiException e) {
            if (e.isOverQuota() && historyPruner.makeRoom(next.history())) {
                context.stop().sleep(Duration.ofSeconds(1));
                return Optional.empty();
            }
            throw e;
        }
    }

    DeployException notFound() {
        return new DeployException("release: not found");
    }
}
