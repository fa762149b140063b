package deploy.release.lock;

import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.release.ReleaseStatus;
import deploy.release.ReleaseStore;
import deploy.release.Revision;
import deploy.util.DeployException;
import deploy.util.GoDuration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.LoggerFactory;

/**
 * Takes the lock from a run that may be alive. The record stays held, under this run's name, until this run has one of
 * its own. So the old holder stops at its next heartbeat, and no waiting run gets in between.
 *
 * @param holder this run's name
 */
public record LockBreaker(RunContext context, ReleaseStore store, LockTiming timing, String holder) {
    /** Names the displaced holder, which removes it once it has stopped. */
    static final String DISPLACED = "deploy/displaced";

    /** Stops whichever run of deploy holds the release by now. Returns the revision that it had; empty for none. */
    public Optional<Integer> displace() {
        Optional<Revision> taken = writeWhileHeld(
                name -> !name.isEmpty() && !name.equals(holder), record -> sign(record, record.holder()));
        taken.ifPresent(held -> {
            context.events()
                    .warn("taking revision " + held.number() + " from another run (" + held.holder()
                            + "), which will stop without undoing anything");
            awaitStop();
            // This write serves as a heartbeat, so that no waiting run takes this one for dead while it plans.
            writeWhileHeld(holder::equals, record -> sign(record, ""));
        });
        return taken.map(Revision::number);
    }

    public boolean holds(Revision record) {
        return record.isHeld() && record.holder().equals(holder);
    }

    /** Ends the hold on a revision that was taken, if there still is one. */
    public void letGo(int number) {
        ReleaseStore once = store.withoutRetry();
        try {
            once.reread(number)
                    .filter(this::holds)
                    .ifPresent(record -> once.mark(
                            record,
                            record.status() == ReleaseStatus.UNINSTALLING ? record.status() : ReleaseStatus.FAILED,
                            "Interrupted by rollback --break-lock"));
        } catch (DeployException e) {
            // Without a heartbeat the record soon counts as a dead run's, and only the latest record blocks other runs.
            LoggerFactory.getLogger(LockBreaker.class).debug("could not let go: {}", e.getMessage());
        }
    }

    private void sign(Revision record, String displaced) {
        store.update(
                store.revised(record, record.status(), Optional.empty(), json -> {
                    ReleaseStore.annotate(json, Revision.HOLDER, holder);
                    ReleaseStore.annotate(
                            json, Revision.HEARTBEAT, context.now().toString());
                    ReleaseStore.annotate(json, DISPLACED, displaced);
                }),
                Optional.empty());
    }

    /** A holder that does not answer has stopped writing by the end of its lease. */
    private void awaitStop() {
        context.events().step("Waiting until it has stopped, at most " + GoDuration.format(timing.lease()));
        Predicate<Revision> isDisplacing =
                record -> !record.metadata().annotation(DISPLACED).isEmpty();
        context.awaitBriefly(
                timing.lease(),
                timing.poll(),
                () -> store.outline().latest().filter(isDisplacing).isEmpty());
    }

    /** Returns the latest record as it was before the write; empty if no such holder has it. */
    private Optional<Revision> writeWhileHeld(Predicate<String> by, Consumer<Revision> write) {
        while (true) {
            context.stop().check();
            Optional<Revision> held = store.outline()
                    .latest()
                    .flatMap(latest -> store.reread(latest.number()))
                    .filter(record -> record.isHeld() && by.test(record.holder()));
            try {
                held.ifPresent(write);
                return held;
            } catch (ApiException e) {
                // A heartbeat came in between.
                if (!e.isConflict() && !e.isNotFound()) {
                    throw e;
                }
            }
        }
    }
}
