package deploy.readiness;

import deploy.expression.Generations;
import deploy.expression.Reading;
import deploy.graph.CustomKinds;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.Status.Ready;
import deploy.readiness.Status.Unverified;
import deploy.readiness.TrackedResource.Origin;
import deploy.readiness.custom.CustomResources;
import deploy.util.Lists;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** Turns what a custom resource's status says into a verdict, allowing its controller time for a first report. */
public record CustomResourceRule(CustomResources customResources) implements ReadinessRule {
    /** How long a controller gets to write a first status. */
    private static final Duration FIRST_REPORT = Duration.ofSeconds(5);

    /** How long to wait for the CRD. If RBAC forbids reading it, the lookup never succeeds. */
    private static final Duration READING_CRD = Duration.ofMillis(500);

    private static final String CONDITIONS = "/status/conditions";

    @Override
    public Status evaluate(Snapshot snapshot) {
        return status(
                customResources.read(snapshot.live().json()),
                snapshot,
                object -> Optional.of(customResources.read(object)));
    }

    /** @param reading by the rule that the policy has for the object */
    public static Status status(Reading reading, Snapshot snapshot) {
        return status(
                reading, snapshot, object -> snapshot.tracked().policy().rule().flatMap(rule -> rule.read(object)));
    }

    private static Status status(Reading reading, Snapshot snapshot, Function<JsonNode, Optional<Reading>> reader) {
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
        if (reading instanceof Reading.Failed failed && failed.lastAttempt()) {
            return ofLastAttempt(failed, snapshot);
        }
        Status status = reading instanceof Reading.Failed failed
                ? failure(failed)
                : new Ready(((Reading.Ready) reading).note());
        if (status instanceof Ready && sharesItsSecret(snapshot)) {
            return afterFirstReport("another Certificate of the release writes the same Secret", status);
        }
        return mayPredateTheChange(reading, snapshot, reader)
                ? afterFirstReport("its status has not changed yet", status)
                : status;
    }

    /** cert-manager issues both Certificates, and calls each ready until it notices that the other has overwritten it. */
    private static boolean sharesItsSecret(Snapshot snapshot) {
        KubeObject live = snapshot.live();
        if (!live.kind().equals("Certificate") || !snapshot.run().changed().contains(live.id())) {
            return false;
        }
        ObjectId secret = CustomKinds.secretMadeBy(live).orElseThrow().secret();
        return Lists.any(
                snapshot.run().declared().values(),
                other -> other.kind().equals(live.kind())
                        && !other.id().equals(live.id())
                        && CustomKinds.makesSecret(other, secret));
    }

    /** An attempt that had failed before the change says nothing about it, and the change may start no other. */
    private static Status ofLastAttempt(Reading.Failed failed, Snapshot snapshot) {
        boolean earlier = snapshot.origin() == Origin.CHANGED
                && snapshot.live()
                        .at(CONDITIONS)
                        .equals(snapshot.tracked().applied().at(CONDITIONS));
        String note = "it still reports an earlier failure: " + failed.why();
        return earlier ? afterFirstReport(note, new Unverified(note)) : failure(failed);
    }

    private static Status failure(Reading.Failed failed) {
        return Failed.curable(failed.why(), "See its status and its controller's log.");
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

    /**
     * Without the new generation in it, a status is about the change only once what decides has changed. Other fields do
     * not tell: KEDA writes some of them before it has checked the triggers.
     */
    private static boolean mayPredateTheChange(
            Reading reading, Snapshot snapshot, Function<JsonNode, Optional<Reading>> reader) {
        KubeObject live = snapshot.live();
        KubeObject applied = snapshot.tracked().applied();
        if (snapshot.origin() != Origin.CHANGED || !live.id().isCustom() || Generations.isReportedOn(live.json())) {
            return false;
        }
        Predicate<KubeObject> readsTheSame = other -> reader.apply(other.json()).equals(Optional.of(reading));
        boolean restsOnStatus = !readsTheSame.test(live.edit(json -> json.remove("status")));
        KubeObject withOldStatus = live.edit(json -> json.set("status", applied.at("/status")));
        return restsOnStatus
                && readsTheSame.test(withOldStatus)
                && live.condition("Ready").equals(applied.condition("Ready"));
    }
}
