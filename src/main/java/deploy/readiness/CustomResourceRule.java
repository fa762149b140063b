package deploy.readiness;

import deploy.expression.Reading;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.Status.Ready;
import deploy.readiness.Status.Unverified;
import deploy.readiness.TrackedResource.Origin;
import deploy.readiness.custom.CustomResources;
import java.time.Duration;

/** Turns what a custom resource's status says into a verdict, allowing its controller time for a first report. */
public record CustomResourceRule(CustomResources customResources) implements ReadinessRule {
    /** How long a controller gets to write a first status. */
    private static final Duration FIRST_REPORT = Duration.ofSeconds(5);

    /** How long to wait for the CRD. If RBAC forbids reading it, the lookup never succeeds. */
    private static final Duration READING_CRD = Duration.ofMillis(500);

    @Override
    public Status evaluate(Snapshot snapshot) {
        return status(customResources.read(snapshot.live().json()), snapshot);
    }

    public static Status status(Reading reading, Snapshot snapshot) {
        if (reading instanceof Reading.Waiting waiting) {
            return waiting.serves() ? PartlyServing.status(waiting.why(), snapshot) : Pending.starting(waiting.why());
        }
        if (reading instanceof Reading.Unknown unknown) {
            Status unverified = new Unverified(unknown.why());
            if (snapshot.origin() != Origin.CREATED) {
                return unverified;
            }
            if (expectsStatus(snapshot)) {
                return afterFirstReport(unknown.why(), unverified);
            }
            Pending unread = Pending.because("reading its CRD").with(Reason.CACHE_NOT_SYNCED);
            return definition(snapshot).known() ? unverified : new Provisional(unread, READING_CRD, "crd", unverified);
        }
        Status status = reading instanceof Reading.Failed failed
                ? Failed.curable(failed.why(), "See its status and its controller's log.")
                : new Ready(((Reading.Ready) reading).note());
        return mayPredateTheChange(snapshot) ? afterFirstReport("its status has not changed yet", status) : status;
    }

    /** Some kinds, such as Argo's Experiment, have a status but no subresource for it. */
    private static boolean expectsStatus(Snapshot snapshot) {
        return snapshot.tracked().resource().hasStatus()
                || definition(snapshot).object().stream()
                        .flatMap(crd -> crd.items("/spec/versions").stream())
                        .anyMatch(version ->
                                version.at("/schema/openAPIV3Schema/properties").has("status"));
    }

    private static Lookup definition(Snapshot snapshot) {
        String name = snapshot.tracked().resource().plural() + "."
                + snapshot.tracked().id().group();
        return snapshot.cluster().find(ApiResource.DEFINITIONS, "", name);
    }

    private static Status afterFirstReport(String meanwhile, Status then) {
        Pending unobserved = Pending.starting(meanwhile).with(Reason.GENERATION_NOT_OBSERVED);
        return new Provisional(unobserved, FIRST_REPORT, "", then);
    }

    /** Without an observed generation, only a changed status shows that the controller has reconciled. */
    private static boolean mayPredateTheChange(Snapshot snapshot) {
        KubeObject live = snapshot.live();
        return snapshot.origin() == Origin.CHANGED
                && live.id().isCustom()
                && !live.at("/status").isEmpty()
                && live.at("/status").findValue("observedGeneration") == null
                && live.at("/status").equals(snapshot.tracked().applied().at("/status"));
    }
}
