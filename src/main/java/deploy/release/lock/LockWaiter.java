package deploy.release.lock;

import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.release.History;
import deploy.release.HistoryPruner;
import deploy.release.ReleaseStatus;
import deploy.release.ReleaseStore;
import deploy.release.Revision;
import deploy.util.DeployException;
import deploy.util.GoDuration;
import deploy.util.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Waits until no other run is at work on the release, and takes over from one that has died. */
public final class LockWaiter {
    /** Helm's records have no heartbeat, so only age tells. */
    private static final Duration HELM_PATIENCE = Duration.ofMinutes(15);

    private final RunContext context;
    private final ReleaseStore store;
    private final LockTiming timing;
    private final RunOrder order;
    private final boolean breakLock;
    private final Duration helmPatience;
    private Function<History, Optional<History>> take = history -> Optional.empty();
    private boolean waited;

    /** @param timeout the user's own, which is zero when there is none */
    public LockWaiter(
            RunContext context,
            ReleaseStore store,
            LockTiming timing,
            RunOrder order,
            boolean breakLock,
            Duration timeout) {
        this.context = context;
        this.store = store;
        this.timing = timing;
        this.order = order;
        this.breakLock = breakLock;
        this.helmPatience = timeout.compareTo(HELM_PATIENCE) > 0 ? timeout : HELM_PATIENCE;
    }

    /** @param take is tried before each wait for a run of deploy, and gives the history if this run holds it by then */
    public void beforeWaiting(Function<History, Optional<History>> take) {
        this.take = take;
    }

    public Instant startedAt() {
        return order.startedAt();
    }

    /** Whether another run was found holding the release. */
    public boolean hasWaited() {
        return waited;
    }

    public History await() {
        return await(false);
    }

    /** An uninstall that Helm left unfinished is continued at once, since both have the same goal. */
    public History awaitToUninstall() {
        return await(true);
    }

    private History await(boolean uninstalling) {
        Instant deadline = context.now().plus(context.timeout());
        while (true) {
            context.stop().check();
            History history = store.history();
            order.throwIfOvertaken(history, uninstalling, context.now());
            Optional<Revision> held = history.latest().filter(Revision::isHeld);
            if (held.isEmpty()) {
                return history;
            }
            waited = true;
            Revision revision = held.get();
            if (!revision.holder().isEmpty()) {
                Optional<History> taken = take.apply(history);
                if (taken.isPresent()) {
                    return taken.get();
                }
                outwait(revision, deadline).ifPresent(dead -> takeOver(dead, deadline));
            } else if (uninstalling && revision.status() == ReleaseStatus.UNINSTALLING) {
                return history;
            } else {
                outwaitHelm(revision, deadline).ifPresent(dead -> takeOver(dead, deadline));
            }
        }
    }

    /** The record as its dead holder left it; empty when the holder has moved on. */
    private Optional<Revision> outwait(Revision revision, Instant deadline) {
        context.events()
                .step(describe(revision) + " in another run (" + revision.holder()
                        + "). Waiting until that ends, or is silent for " + GoDuration.format(timing.silence()));
        Revision last = revision;
        Instant silentSince = context.now();
        while (Duration.between(silentSince, context.now()).compareTo(timing.silence()) < 0) {
            Instant asked = context.now();
            context.stop().sleep(timing.poll());
            try {
                Optional<Revision> current = stillHeld(revision, store.withoutRetry());
                if (current.isEmpty()) {
                    return current;
                }
                boolean beat = !version(current.get()).equals(version(last));
                if (beat && context.now().isAfter(deadline)) {
                    throw inProgress(
                            revision,
                            "its holder, " + revision.holder() + ", is alive; rollback --break-lock stops it");
                }
                if (beat || Duration.between(asked, context.now()).compareTo(timing.beat()) > 0) {
                    silentSince = context.now();
                }
                last = current.get();
            } catch (ApiException e) {
                if (!e.isTransient() || context.now().isAfter(deadline)) {
                    throw e;
                }
                // The holder may be cut off just as we are.
                silentSince = context.now();
            }
        }
        return Optional.of(last);
    }

    private Optional<Revision> outwaitHelm(Revision revision, Instant deadline) {
        Instant deadAt = lastTouched(revision).plus(helmPatience);
        if (!breakLock && context.now().isBefore(deadAt)) {
            context.events()
                    .step(describe(revision) + " in Helm. Waiting until that ends, or for "
                            + GoDuration.format(Duration.between(context.now(), deadAt))
                            + ". If that Helm is no longer running, add --break-lock");
        }
        while (!breakLock && context.now().isBefore(deadAt)) {
            if (context.now().isAfter(deadline)) {
                throw inProgress(
                        revision,
                        "it can be taken over in " + GoDuration.format(Duration.between(context.now(), deadAt))
                                + ". If that Helm is no longer running, add --break-lock");
            }
            context.stop().sleep(timing.poll());
            if (stillHeld(revision, store)
                    .filter(now -> version(now).equals(version(revision)))
                    .isEmpty()) {
                return Optional.empty();
            }
        }
        return Optional.of(revision);
    }

    private static Optional<Revision> stillHeld(Revision revision, ReleaseStore store) {
        return store.outline()
                .latest()
                .filter(now -> now.isHeld()
                        && now.number() == revision.number()
                        && now.holder().equals(revision.holder()));
    }

    /** Does nothing if the record has been touched since it was found dead. */
    private void takeOver(Revision dead, Instant deadline) {
        if (!dead.stored().resourceVersion().equals(version(dead))) {
            return;
        }
        ReleaseStatus status = dead.status() == ReleaseStatus.UNINSTALLING ? dead.status() : ReleaseStatus.FAILED;
        context.events().warn(describe(dead) + " in a run that has died; taking over");
        try {
            store.waitingForWebhooks(Duration.ZERO).mark(dead, status, HistoryPruner.INTERRUPTED);
        } catch (ApiException e) {
            if (e.isWebhookDown() && context.now().isBefore(deadline)) {
                // The same webhook blocks a live holder's heartbeat, so its silence is timed anew.
                context.events().warn("retrying: " + e.getMessage());
                context.stop().sleep(timing.poll());
            } else if (!e.isConflict() && !e.isNotFound()) {
                throw e;
            }
        }
    }

    static Instant lastTouched(Revision revision) {
        Stream<Instant> labels = Stream.of("createdAt", "modifiedAt")
                .map(revision.metadata()::label)
                .filter(seconds -> seconds.matches("\\d{1,12}"))
                .map(seconds -> Instant.ofEpochSecond(Long.parseLong(seconds)));
        return labels.max(Instant::compareTo)
                .or(() -> revision.releaseIfReadable()
                        .flatMap(release -> Json.time(release.json(), "/info/last_deployed")))
                .orElse(Instant.EPOCH);
    }

    private DeployException inProgress(Revision revision, String detail) {
        return new DeployException("another operation (install/upgrade/rollback) is in progress: revision "
                + revision.number() + " is " + revision.status().word() + ", and " + detail);
    }

    private String describe(Revision revision) {
        return "Revision " + revision.number() + " of " + store.id().name() + " is "
                + revision.status().word();
    }

    private static String version(Revision revision) {
        return revision.metadata().resourceVersion();
    }
}
