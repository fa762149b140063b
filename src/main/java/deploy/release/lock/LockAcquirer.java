package deploy.release.lock;

import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.kube.WriteFence;
import deploy.model.KubeObject;
import deploy.release.History;
import deploy.release.RecoveryState;
import deploy.release.Release;
import deploy.release.ReleaseStore;
import deploy.release.Revision;
import deploy.util.DeployException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** Takes the lock on a release. Empty means that another run was first, and the history must be read again. */
public record LockAcquirer(RunContext context, ReleaseStore store, LockTiming timing, WriteFence fence, String holder) {

    public LockBreaker breaker() {
        return new LockBreaker(context, store, timing, holder);
    }

    /** Takes the lock by creating the next revision's pending record. */
    public Optional<ReleaseLock> open(
            History history, Release pending, Map<String, String> labels, RecoveryState notes) {
        context.stop().check();
        Instant asked = context.now();
        Optional<Revision> created = create(store, store.draft(pending, labels, notes), pending, holder, asked);
        // An uninstall locks the old record, not a new one, so only this second look shows it.
        if (created.isPresent() && !isUnchangedBelow(created.get(), history)) {
            store.delete(created.get());
            return Optional.empty();
        }
        Optional<ReleaseLock> lock = created.map(revision -> hold(revision, asked));
        history.latest()
                .filter(taken -> lock.isPresent() && breaker().holds(taken))
                .ifPresent(taken -> breaker().letGo(taken.number()));
        return lock;
    }

    /** Takes the lock by marking the latest record itself, as an uninstall does. */
    public Optional<ReleaseLock> seize(Revision latest, Release uninstalling) {
        context.stop().check();
        Instant asked = context.now();
        Optional<Release> content = Optional.of(uninstalling);
        Optional<Revision> seized;
        try {
            KubeObject revised = store.revised(latest, uninstalling.status(), content, json -> {});
            seized = Optional.of(store.update(signed(revised, holder, asked), content));
        } catch (ApiException e) {
            if (!e.isConflict() && !e.isNotFound()) {
                throw e;
            }
            seized = store.reread(latest.number()).filter(now -> now.holder().equals(holder));
        }
        Optional<ReleaseLock> lock = seized.map(revision -> hold(revision, asked));
        if (lock.isPresent() && store.outline().nextNumber() != latest.number() + 1) {
            lock.get()
                    .finish(
                            latest.releaseIfReadable().orElse(uninstalling).with(latest.status()),
                            latest.recoveryState());
            return Optional.empty();
        }
        return lock;
    }

    static Optional<Revision> create(
            ReleaseStore store, KubeObject draft, Release pending, String holder, Instant now) {
        try {
            return Optional.of(store.create(signed(draft, holder, now), pending));
        } catch (ApiException e) {
            if (e.isNotFound()) {
                throw new DeployException("create: failed to create: " + e.getMessage() + "; use --create-namespace");
            }
            if (!e.isConflict() && !e.isOverQuota()) {
                throw e;
            }
            // What is in the way may be our own record, created by a request whose answer was lost.
            Optional<Revision> existing = store.reread(pending.revision());
            if (existing.isEmpty() && e.isOverQuota()) {
                throw e;
            }
            existing.ifPresent(found -> requireLabels(found.metadata(), pending));
            return existing.filter(found -> found.holder().equals(holder));
        }
    }

    /** A record without Helm's labels is in no history, so every run would try its name again. */
    private static void requireLabels(KubeObject record, Release release) {
        if (!record.label("owner").equals("helm") || !record.label("name").equals(release.name())) {
            throw new DeployException(
                    "release: already exists: " + record.id() + " has lost Helm's labels; restore or delete it");
        }
    }

    private boolean isUnchangedBelow(Revision created, History before) {
        History now = store.outline();
        Optional<Revision> below = now.last(revision -> revision.number() != created.number());
        return below.map(LockAcquirer::state).equals(before.latest().map(LockAcquirer::state));
    }

    private static String state(Revision revision) {
        return revision.metadata().uid() + revision.status() + revision.holder();
    }

    private static KubeObject signed(KubeObject record, String holder, Instant now) {
        return record.edit(json -> {
            ReleaseStore.annotate(json, Revision.HOLDER, holder);
            ReleaseStore.annotate(json, Revision.HEARTBEAT, now.toString());
        });
    }

    private ReleaseLock hold(Revision revision, Instant since) {
        ReleaseLock lock = new ReleaseLock(context, store, timing, fence, revision, since);
        lock.start();
        return lock;
    }
}
