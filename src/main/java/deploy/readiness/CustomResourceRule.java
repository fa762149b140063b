package deploy.readiness;

import deploy.model.KubeObject;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.Status.Ready;
import deploy.readiness.Status.Unverified;
import deploy.readiness.TrackedResource.Origin;
import deploy.readiness.custom.CustomResources;
import deploy.readiness.custom.Reading;
import java.time.Duration;

public final class CustomResourceRule implements Rule {
    /** How long a controller gets to write a first status. */
    private static final Duration FIRST_REPORT = Duration.ofSeconds(5);

    @Override
    public Status evaluate(Snapshot snapshot) {
        return status(CustomResources.read(snapshot.live().json()), snapshot);
    }

    public static Status status(Reading reading, Snapshot snapshot) {
        TrackedResource tracked = snapshot.tracked();
        if (reading instanceof Reading.Waiting waiting) {
            return Pending.starting(Reason.RECONCILING, waiting.why());
        }
        if (reading instanceof Reading.Unknown unknown) {
            Status unverified = new Unverified(unknown.why());
            boolean mayReport =
                    tracked.origin() == Origin.CREATED && tracked.resource().hasStatus();
            return mayReport ? afterFirstReport(unknown.why(), unverified) : unverified;
        }
        Status status = reading instanceof Reading.Failed failed
                ? Failed.because(Reason.STALLED, failed.why(), "See its status and its controller's log.")
                : new Ready(((Reading.Ready) reading).note());
        return mayPredateTheChange(snapshot) ? afterFirstReport("its status has not changed yet", status) : status;
    }

    private static Status afterFirstReport(String meanwhile, Status then) {
        return new Provisional(Pending.starting(Reason.GENERATION_NOT_OBSERVED, meanwhile), FIRST_REPORT, "", then);
    }

    /** Without an observed generation, only a changed status shows that the controller has reconciled. */
    private static boolean mayPredateTheChange(Snapshot snapshot) {
        KubeObject live = snapshot.live();
        return snapshot.tracked().origin() == Origin.CHANGED
                && live.id().isCustom()
                && !live.at("/status").isEmpty()
                && live.at("/status").findValue("observedGeneration") == null
                && live.at("/status").equals(snapshot.tracked().applied().at("/status"));
    }
}
