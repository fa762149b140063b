package deploy.action;

import deploy.execute.CrdInstaller;
import deploy.execute.HookObjects;
import deploy.execute.HookRunner;
import deploy.execute.StepWriter;
import deploy.execute.Unblocker;
import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.kube.WriteFence;
import deploy.model.ObjectId;
import deploy.plan.DryRun;
import deploy.plan.Planner;
import deploy.plan.Recreation;
import deploy.plan.delete.BlockingPods;
import deploy.plan.delete.Deleter;
import deploy.plan.delete.DeletionGuard;
import deploy.plan.delete.PodRestarter;
import deploy.plan.delete.Pruner;
import deploy.plan.delete.Removal;
import deploy.plan.fields.ObjectWriter;
import deploy.policy.Policy;
import deploy.release.History;
import deploy.release.HistoryPruner;
import deploy.release.OwnAdmission;
import deploy.release.Ownership;
import deploy.release.RecoveryState;
import deploy.release.ReleaseId;
import deploy.release.ReleaseStore;
import deploy.release.RetainedObjects;
import deploy.release.StorageDriver;
import deploy.release.lock.LockAcquirer;
import deploy.release.lock.LockTiming;
import deploy.release.lock.LockWaiter;
import deploy.release.lock.ReleaseLock;
import deploy.release.lock.RunOrder;
import deploy.report.Event;
import deploy.report.Events;
import deploy.util.DeployException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * One release in one cluster, with the collaborators that work on it. Every action gets its client from here, so each
 * has the release's write fence, stop signal and redaction.
 */
public final class ReleaseSession {
    /**
     * How the release's records are stored and locked.
     *
     * @param askedTimeout the user's --timeout, which is zero for no limit
     * @param historyMax zero or less for no limit
     * @param holder this run's name in the records that it holds
     */
    public record Storage(
            StorageDriver driver,
            LockTiming timing,
            boolean breakLock,
            Duration askedTimeout,
            int historyMax,
            String holder) {}

    /** How long the quota controller may take to count a deletion. */
    private static final Duration QUOTA_LAG = Duration.ofSeconds(20);

    private final RunContext context;
    private final ReleaseId id;
    private final RunOptions options;
    private final RunOrder order;
    private final OwnAdmission admission;
    private final ReleaseStore store;
    private final LockWaiter lockWaiter;
    private final LockAcquirer lockAcquirer;
    private final HistoryPruner historyPruner;
    private final ObjectWriter writer;
    private final DeletionGuard gate;
    private final Deleter deleter;
    private final Pruner pruner;

    private ReleaseSession(RunContext process, ReleaseId id, Storage storage, RunOptions options) {
        WriteFence fence = new WriteFence();
        this.context = process.forRelease(fence);
        this.id = id;
        this.options = options;
        this.order = new RunOrder(context.now());
        this.admission = new OwnAdmission(context, id);
        this.store = new ReleaseStore(context, storage.driver(), id, admission);
        this.lockWaiter =
                new LockWaiter(context, store, storage.timing(), order, storage.breakLock(), storage.askedTimeout());
        this.lockAcquirer = new LockAcquirer(context, store, storage.timing(), fence, storage.holder());
        this.historyPruner = new HistoryPruner(store, context.events(), storage.historyMax());
        this.writer = new ObjectWriter(options.writing());
        this.gate = new DeletionGuard(context, id);
        this.deleter = new Deleter(context);
        this.pruner = new Pruner(context, id, gate, deleter);
    }

    public static ReleaseSession open(RunContext process, ReleaseId id, Storage storage, RunOptions options) {
        ReleaseSession session = new ReleaseSession(process, id, storage, options);
        session.announce(0);
        session.events().unmask(secret -> options.policy().of(secret).unmask());
        return session;
    }

    RunContext context() {
        return context;
    }

    Events events() {
        return context.events();
    }

    ReleaseId id() {
        return id;
    }

    RunOptions options() {
        return options;
    }

    OwnAdmission admission() {
        return admission;
    }

    ReleaseStore store() {
        return store;
    }

    LockWaiter lockWaiter() {
        return lockWaiter;
    }

    LockAcquirer lockAcquirer() {
        return lockAcquirer;
    }

    HistoryPruner historyPruner() {
        return historyPruner;
    }

    ObjectWriter writer() {
        return writer;
    }

    DeletionGuard gate() {
        return gate;
    }

    Pruner pruner() {
        return pruner;
    }

    Planner planner() {
        return new Planner(context, id);
    }

    DryRun dryRun() {
        return new DryRun(context.cluster(), writer, gate, deleter, new Recreation(context, gate, deleter));
    }

    StepWriter stepWriter() {
        return new StepWriter(context, writer, new Recreation(context, gate, deleter), deleter);
    }

    CrdInstaller crdInstaller() {
        return new CrdInstaller(context);
    }

    HookRunner hooks() {
        return new HookRunner(context, options.tracking(), new HookObjects(context, gate, deleter));
    }

    PodRestarter podRestarter() {
        return new PodRestarter(gate, deleter);
    }

    AdoptedObjects adoptedObjects() {
        return new AdoptedObjects(context, writer, new Ownership(id));
    }

    RolloutStates rolloutStates() {
        return new RolloutStates(context, id.namespace());
    }

    Unblocker unblocker(History history, Removal removal) {
        return new Unblocker(
                context,
                new BlockingPods(
                        context,
                        gate,
                        deleter,
                        () -> planner().appliedObjects(history).lastGoodObjects()),
                pruner,
                removal);
    }

    /** The verdicts that follow belong to this revision. */
    void announce(int revision) {
        events().emit(new Event.Started(id.name(), id.namespace(), revision));
    }

    /** Those of a new revision of this run. */
    RecoveryState notes(History history, Policy policy, boolean undoable, Set<ObjectId> found) {
        return new RecoveryState(
                Optional.of(order.startedAt()),
                RecoveryState.Stage.APPLIED,
                undoable,
                found,
                RetainedObjects.NONE,
                policy.file().storedPart(),
                rolloutStates().find(history));
    }

    /** Creates the revision's pending record. Empty if the history has changed, and must be read again. */
    Optional<ReleaseLock> lock(PlannedRevision next) {
        return withRoomForRecord(
                next.history(),
                () -> lockAcquirer.open(next.history(), next.release(), next.labels(), next.recoveryState()));
    }

    /** If a quota refuses the record, first deletes the old ones that --history-max would delete afterwards. */
    <T> T withRoomForRecord(History history, Supplier<T> create) {
        Optional<Instant> deadline = Optional.empty();
        while (true) {
            try {
                return create.get();
            } catch (ApiException e) {
                if (!e.isOverQuota()
                        || deadline.map(context.now()::isAfter).orElseGet(() -> !historyPruner.makeRoom(history))) {
                    throw e;
                }
                deadline = deadline.or(() -> Optional.of(context.now().plus(QUOTA_LAG)));
                context.stop().sleep(Duration.ofMillis(300));
            }
        }
    }

    String rollbackCommand(int revision) {
        return "deploy rollback " + id.name() + " " + revision + " -n " + id.namespace();
    }

    DeployException notFound() {
        return new DeployException("release: not found");
    }
}
