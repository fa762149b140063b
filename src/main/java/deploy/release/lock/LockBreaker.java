package deploy.release.lock;

import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.release.ReleaseStatus;
import deploy.release.ReleaseStore;
import deploy.release.Revision;
import deploy.util.GoDuration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Takes the lock from a run that may be alive. The record stays held all the while, under this run's name, so the old
 * holder stops at its next heartbeat and no waiting run starts while it may still write.
 *
 * @param holder this run's name
 */
public record LockBreaker(RunContext context, ReleaseStore store, LockTiming timing, String holder) {
    /** Names the displaced holder, which removes it once it has stopped. */
    static final String DISPLACED = "deploy/displaced";

    /** Does nothing if that run has let go meanwhile. It is followed to the record of its own rollback. */
    public void displace(Revision held) {
        String rival = held.holder();
        context.events()
                .warn("taking revision " + held.number() + " from another run (" + rival
                        + "), which will stop without undoing anything");
        if (!whileHeldBy(rival, record -> sign(record, rival))) {
            return;
        }
        awaitStop();
        whileHeldBy(
                holder,
                record -> store.mark(
                        record,
                        record.status() == ReleaseStatus.UNINSTALLING ? record.status() : ReleaseStatus.FAILED,
                        "Interrupted by rollback --break-lock"));
    }

    private void sign(Revision record, String rival) {
        store.update(
                store.revised(record, record.status(), Optional.empty(), json -> {
                    ReleaseStore.annotate(json, Revision.HOLDER, holder);
                    ReleaseStore.annotate(json, DISPLACED, rival);
                }),
                Optional.empty());
    }

    /** A holder that does not answer has stopped writing by the end of its lease. */
    private void awaitStop() {
        context.events().step("Waiting until it has stopped, at most " + GoDuration.format(timing.lease()));
        Instant leaseEnd = context.now().plus(timing.lease());
        while (context.now().isBefore(leaseEnd)
                && store.outline()
                        .latest()
                        .filter(record ->
                                !record.metadata().annotation(DISPLACED).isEmpty())
                        .isPresent()) {
            context.stop().sleep(timing.poll());
        }
    }

    /** Returns whether the latest record is this run's now, or was until the write. */
    private boolean whileHeldBy(String expected, Consumer<Revision> write) {
        while (true) {
            context.stop().check();
            Optional<Revision> held = store.outline()
                    .latest()
                    .flatMap(latest -> store.reread(latest.number()))
                    .filter(Revision::isHeld);
            if (held.filter(record -> record.holder().equals(expected)).isEmpty()) {
                return held.filter(record -> record.holder().equals(holder)).isPresent();
            }
            try {
                held.ifPresent(write);
                return true;
            } catch (ApiException e) {
                // A heartbeat came in between.
                if (!e.isConflict() && !e.isNotFound()) {
                    throw e;
                }
            }
        }
    }
}
