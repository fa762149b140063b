package deploy.release.lock;

import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.kube.WriteFence;
import deploy.model.KubeObject;
import deploy.release.Adoption;
import deploy.release.RecoveryState;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.ReleaseStore;
import deploy.release.Replacement;
import deploy.release.Revision;
import deploy.release.RunRecord;
import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** The hold on a release: its latest record, pending, with a heartbeat. Every write is conditional on still holding it. */
public final class ReleaseLock implements RunRecord, AutoCloseable {
    /** Another run has the release now, so this one must not touch it again, not even to undo its work. */
    public static final class Lost extends DeployException {
        Lost(int revision) {
            super("another run has taken over revision " + revision + "; stopping");
        }

        Lost(Revision taken) {
            super("another run has taken over revision " + taken.number()
                    + (taken.holder().isEmpty() ? "" : " (" + taken.holder() + ")")
                    + "; stopping, and undoing nothing");
        }
    }

    private final RunContext context;
    private final ReleaseStore store;
    private final LockTiming timing;
    private final WriteFence fence;
    private final String holder;
    private final StopSignal released = new StopSignal();
    private Revision held;
    private Release release;
    private boolean open = true;
    private boolean mayPatch = true;
    private boolean displaced;
    private volatile Instant confirmed;

    ReleaseLock(
            RunContext context, ReleaseStore store, LockTiming timing, WriteFence fence, Revision held, Instant since) {
        this.context = context;
        this.store = store;
        this.timing = timing;
        this.fence = fence;
        this.holder = held.holder();
        this.held = held;
        this.release = held.release();
        this.confirmed = since;
    }

    void start() {
        fence.openOnlyWhile(() -> context.now().isBefore(confirmed.plus(timing.lease())));
        Parallel.background(this::keepBeating);
    }

    @Override
    public synchronized Revision revision() {
        return held;
    }

    @Override
    public synchronized Release release() {
        return release;
    }

    /** Stored with the next heartbeat. */
    @Override
    public synchronized void amend(UnaryOperator<Release> change) {
        release = change.apply(release);
    }

    /** Stores the amendments now, and throws if the release is no longer ours. Call it before deleting records. */
    @Override
    public synchronized void confirm() {
        try {
            if (!beatByPatch()) {
                write(store.waitingForWebhooks(Duration.ZERO), release, this::beat);
            }
        } catch (ApiException e) {
            // The release's own webhook may need the next hook in order to start.
            renewByReading(e);
        }
    }

    @Override
    public synchronized void begin(Replacement replacement) {
        storeReplacements(Stream.concat(held.replacements().stream(), Stream.of(replacement))
                .toList());
    }

    @Override
    public synchronized void end(Replacement replacement) {
        storeReplacements(
                Lists.filter(held.replacements(), other -> !other.uid().equals(replacement.uid())));
    }

    private void storeReplacements(List<Replacement> replacements) {
        write(store, release, json -> {
            beat(json);
            store.setReplacements(json, release, replacements);
        });
    }

    /** While admission blocks every write to the record, no other run can take it, so reading it renews the lock. */
    private void renewByReading(ApiException error) {
        if (!error.isBlockedByAdmission()) {
            throw error;
        }
        Instant asked = context.now();
        requireHeld();
        confirmed = asked;
    }

    /** Stores what a later run needs to give these objects back, should this one be killed. */
    public synchronized void remember(List<Adoption> adoptions) {
        write(store, release, json -> {
            beat(json);
            store.attach(json, release, adoptions);
        });
    }

    /** Stores the outcome and lets go. */
    public synchronized Revision finish(Release outcome, RecoveryState notes) {
        // A run that has failed may have waited its whole timeout for the webhook that blocks the record.
        write(
                outcome.status() == ReleaseStatus.FAILED ? store.waitingForWebhooks(timing.lease()) : store,
                outcome,
                json -> {
                    ReleaseStore.unhold(json, outcome.status());
                    ReleaseStore.note(json, notes);
                    store.noteEnd(json);
                    if (outcome.status() == ReleaseStatus.DEPLOYED) {
                        json.withObjectProperty("data").remove(Adoption.DATA_KEY);
                    }
                });
        close();
        return held;
    }

    /** Moves on to a new pending record before the old one is marked, so that the release is never free in between. */
    public synchronized Revision handOver(
            Release failed, RecoveryState failedNotes, Release next, Map<String, String> labels, RecoveryState notes) {
        confirm();
        Revision old = held;
        Instant asked = context.now();
        held = LockAcquirer.create(store, store.draft(next, labels, notes), next, holder, asked)
                .orElseThrow(() -> new Lost(old.number()));
        release = next;
        confirmed = asked;
        Optional<Release> content = Optional.of(failed);
        try {
            return store.update(
                    store.revised(old, failed.status(), content, json -> {
                        ReleaseStore.unhold(json, failed.status());
                        ReleaseStore.note(json, failedNotes);
                        store.noteEnd(json);
                    }),
                    content);
        } catch (ApiException e) {
            // Only the latest record blocks other runs, and HistoryPruner marks this one as failed later.
            return old;
        }
    }

    /** Deletes the record, which lets go. */
    public synchronized void delete() {
        store.delete(held);
        close();
    }

    private void keepBeating() {
        try {
            released.sleep(timing.beat());
            while (true) {
                released.sleep(tryBeat() ? timing.beat() : timing.poll());
            }
        } catch (Lost lost) {
            context.stop().raise(lost);
        } catch (StopSignal.Cancelled letGo) {
            // The lock's work is done.
        }
    }

    private synchronized boolean tryBeat() {
        try {
            if (open) {
                beatOnce();
                requireLatest();
            }
            return true;
        } catch (Lost lost) {
            throw lost;
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(ReleaseLock.class).debug("heartbeat failed: {}", e.getMessage());
            return false;
        }
    }

    private void beatOnce() {
        try {
            if (!beatByPatch()) {
                write(store.withoutRetry(), release, this::beat);
            }
        } catch (ApiException e) {
            renewByReading(e);
        }
    }

    /** False if the whole record must be written: it has amendments, has changed, or may not be patched. */
    private boolean beatByPatch() {
        if (!mayPatch || !release.equals(held.release())) {
            return false;
        }
        Instant asked = context.now();
        try {
            held = store.withoutRetry().touch(held, Revision.HEARTBEAT, asked.toString());
            confirmed = asked;
            return true;
        } catch (ApiException e) {
            if (e.isWebhookDown()) {
                throw e;
            }
            mayPatch = e.isTransient() || e.isConflict();
            return false;
        }
    }

    /** Reads whether another run has the release by now. If that cannot be read, the next write finds out. */
    public synchronized Optional<Lost> takeover() {
        try {
            if (open) {
                requireHeld();
                requireLatest();
            }
            return Optional.empty();
        } catch (Lost lost) {
            return Optional.of(lost);
        } catch (DeployException unreadable) {
            return Optional.empty();
        }
    }

    private void requireHeld() {
        Revision now = store.withoutRetry().reread(held.number()).orElseThrow(() -> new Lost(held.number()));
        if (!now.isHeld() || !now.holder().equals(holder)) {
            displaced = now.metadata().annotation(LockBreaker.DISPLACED).equals(holder);
            throw new Lost(now);
        }
    }

    /** Helm's rollback ignores a pending record, and puts its own on top. */
    private void requireLatest() {
        if (held.status().isPending()
                && store.withoutRetry().reread(held.number() + 1).isPresent()) {
            throw new Lost(held.number());
        }
    }

    private void beat(ObjectNode json) {
        ReleaseStore.annotate(json, Revision.HEARTBEAT, context.now().toString());
    }

    private void write(ReleaseStore through, Release next, Consumer<ObjectNode> annotate) {
        while (true) {
            Instant asked = context.now();
            KubeObject revised = through.revised(held, next.status(), Optional.of(next), annotate);
            try {
                held = through.update(revised, Optional.of(next));
                confirmed = asked;
                break;
            } catch (ApiException e) {
                if (!e.isConflict() && !e.isNotFound()) {
                    throw e;
                }
            }
            // The conflict comes from our own write whose answer was lost, from an edit by hand, or from a takeover.
            Revision now = through.reread(held.number()).orElseThrow(() -> new Lost(held.number()));
            boolean stillOurs = now.isHeld() && now.holder().equals(holder);
            boolean finishedByUs = !now.isHeld()
                    && now.status() == next.status()
                    && now.stored().at("/data").equals(revised.at("/data"));
            if (!stillOurs && !finishedByUs) {
                displaced = now.metadata().annotation(LockBreaker.DISPLACED).equals(holder);
                throw new Lost(now);
            }
            held = now;
            if (finishedByUs) {
                break;
            }
        }
        release = next;
    }

    @Override
    public synchronized void close() {
        open = false;
        released.raise(new StopSignal.Cancelled("the end of the run"));
        fence.lift();
        if (displaced) {
            displaced = false;
            sayStopped();
        }
    }

    /** Spares the run that broke the lock the wait for the end of the lease. */
    private void sayStopped() {
        ReleaseStore once = store.withoutRetry();
        try {
            once.reread(held.number())
                    .ifPresent(record -> once.update(
                            record.stored().edit(json -> ReleaseStore.annotate(json, LockBreaker.DISPLACED, "")),
                            Optional.empty()));
        } catch (DeployException e) {
            LoggerFactory.getLogger(ReleaseLock.class).debug("could not say that it has stopped: {}", e.getMessage());
        }
    }
}
