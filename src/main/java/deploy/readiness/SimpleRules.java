package deploy.readiness;

import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.readiness.Status.Failed;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.Status.Ready;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The rules for kinds whose readiness is one field or condition. */
public final class SimpleRules {
    private SimpleRules() {}

    public static Status service(KubeObject service, BooleanSupplier awaitLoadBalancers) {
        boolean lacksAddress = service.text("/spec/type").equals("LoadBalancer")
                && service.items("/status/loadBalancer/ingress").isEmpty()
                && service.items("/spec/externalIPs").isEmpty();
        if (!lacksAddress) {
            return Status.READY;
        }
        String note = "the load balancer has no address yet";
        return awaitLoadBalancers.getAsBoolean() ? Pending.because(note) : new Ready(note);
    }

    public static Status namespace(Snapshot snapshot) {
        boolean ending = snapshot.live().text("/status/phase").equals("Terminating");
        return ending ? Failed.because("is terminating", "Wait until it is gone, then deploy again.") : Status.READY;
    }

    /** New pods have no metrics for a while, so an autoscaler never blocks. */
    public static Status autoscaler(Snapshot snapshot) {

        return Stream.of("AbleToScale", "ScalingActive")
                .map(snapshot.live()::condition)
                .filter(condition -> condition.isFalse() && !condition.reason().equals("ScalingDisabled"))
                .<Status>map(condition -> new Ready("not scaling: " + condition.why()))
                .findFirst()
                .orElse(Status.READY);
    }

    public static Status disruptionBudget(Snapshot snapshot) {
        Condition allowed = snapshot.live().condition("DisruptionAllowed");
        // The disruption controller does not update observedGeneration when a sync fails.
        if (allowed.reason().equals("SyncFailed")) {
            return new Ready(allowed.why());
        }
        return snapshot.isObserved() ? Status.READY : Pending.unobserved();
    }

    public static Status crd(Snapshot snapshot) {
        Condition names = snapshot.live().condition("NamesAccepted");
        if (names.isFalse()) {
            // The names may be held by a CRD that this release has just deleted.
            Status failed = Failed.because(names.why(), "Rename it, or remove the CRD that holds the name.");
            return new Provisional(Pending.because(names.why()), Duration.ofSeconds(2), names.why(), failed);
        }
        boolean established = snapshot.live().condition("Established").isTrue();
        return established ? Status.READY : Pending.starting("not established yet");
    }

    public static Status apiService(Snapshot snapshot) {
        Condition available = snapshot.live().condition("Available");
        String why = available.why().isEmpty() ? "not available yet" : "not available: " + available.why();
        return available.isTrue() ? Status.READY : Pending.because(why);
    }
}
