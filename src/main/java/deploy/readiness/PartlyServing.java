package deploy.readiness;

import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.Status.Ready;
import java.time.Duration;

/** A custom resource that serves while a part of it waits for the outside world, as a Gateway's listener may for DNS. */
final class PartlyServing {
    /** An issuer inside the cluster needs only a moment, which spares the warning. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private PartlyServing() {}

    static Status status(String why, Snapshot snapshot) {
        Pending pending = Pending.starting(why);
        if (snapshot.tolerance().requireReady()) {
            return pending;
        }
        Ready ready = Ready.despite("it serves in part; --require-ready waits for the rest", false)
                .withWarning(why);
        return snapshot.run().changed().isEmpty() ? ready : new Provisional(pending, PATIENCE, "serving", ready);
    }
}
