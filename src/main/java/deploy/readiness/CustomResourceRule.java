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

final class CustomResourceRule implements Rule {
    /** How long a controller gets to say anything at all. */
    private static final Duration FIRST_WORD = Duration.ofSeconds(5);

    @Override
    public Status judge(Snapshot snapshot) {
        return status(CustomResources.read(snapshot.live().json()), snapshot);
    }

    static Status status(Reading reading, Snapshot snapshot) {
        TrackedResource subject = snapshot.subject();
        if (reading instanceof Reading.Waiting waiting) {
            return Pending.starting(waiting.why());
        }
        if (reading instanceof Reading.Silent silent) {
            Status unverified = new Unverified(silent.why());
            boolean maySpeak =
                    subject.origin() == Origin.CREATED && subject.resource().hasStatus();
            return maySpeak ? afterFirstWord(silent.why(), unverified) : unverified;
        }
        Status status = reading instanceof Reading.Failed failed
                ? Failed.because(failed.why(), "See its status and its controller's log.")
                : new Ready(((Reading.Ready) reading).note());
        return mayPredateTheChange(snapshot) ? afterFirstWord("its status has not changed yet", status) : status;
    }

    private static Status afterFirstWord(String meanwhile, Status then) {
        return new Provisional(Pending.starting(meanwhile), FIRST_WORD, "", then);
    }

    /** Without an observed generation, only a change shows that the controller has looked. */
    private static boolean mayPredateTheChange(Snapshot snapshot) {
        KubeObject live = snapshot.live();
        return snapshot.subject().origin() == Origin.CHANGED
                && live.id().isCustom()
                && !live.at("/status").isEmpty()
                && live.at("/status").findValue("observedGeneration") == null
                && live.at("/status").equals(snapshot.subject().applied().at("/status"));
    }
}
