package deploy.readiness.workload;

import deploy.graph.ObjectGraph;
import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.readiness.Lookup;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.Status.Pending;
import deploy.readiness.Status.Provisional;
import deploy.readiness.Status.Ready;
import deploy.readiness.TrackedResource;
import deploy.util.Words;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** Checks the replica count of a workload that is otherwise ready: zero, or below its autoscaler's minimum. */
public final class ReplicaCount {

    private static final String KEDA_PAUSE = "autoscaling.keda.sh/paused";

    private ReplicaCount() {}

    /** @param isTemplate whether another workload of the release uses a workload's pod template */
    public static Status judge(Ready ready, Snapshot snapshot, Predicate<KubeObject> isTemplate) {
        if (snapshot.live().is("DaemonSet") || ready.caveat() == Status.Caveat.NO_POD_RAN) {
            return ready;
        }
        boolean atZero = snapshot.desiredReplicas() == 0;
        if (atZero && isTemplate.test(snapshot.live())) {
            return ready;
        }
        Ready asItIs = atZero ? ready.withNoPodRan("it has zero replicas, so ") : ready;
        for (TrackedResource scaler : snapshot.run().autoscalers()) {
            boolean own = ObjectGraph.scales(scaler.applied(), snapshot.live().id())
                    && (!atZero || scalesFromZero(scaler.applied()));
            if (own && ready.caveat() == Status.Caveat.NONE && minimum(scaler.applied()) > snapshot.desiredReplicas()) {
                return belowMinimum(scaler, asItIs, snapshot);
            }
        }
        return asItIs;
    }

    /** An HPA does nothing at zero. KEDA enforces its minimum there too, unless it has an idle count. */
    private static boolean scalesFromZero(KubeObject scaler) {
        return scaler.kind().equals("ScaledObject") && !scaler.at("/spec").hasNonNull("idleReplicaCount");
    }

    /** A working autoscaler enforces its minimum at its next sync, so that is awaited only for the grace period. */
    private static Status belowMinimum(TrackedResource tracked, Ready ready, Snapshot snapshot) {
        Lookup live = snapshot.find(tracked.resource(), tracked.id().name());
        KubeObject scaler = live.object().orElse(tracked.applied());
        long minimum = minimum(tracked.applied());
        Condition able = scaler.condition(scaler.is("HorizontalPodAutoscaler") ? "AbleToScale" : "Ready");
        String apiVersion = scaler.text("/spec/scaleTargetRef/apiVersion");
        String target = (apiVersion + " " + snapshot.live().id()).strip();
        Ready unscaled = ready.withWarning(scaler.id() + " has not scaled " + target + " to its minimum of " + minimum
                + (able.isFalse() ? ": " + able.why() : ""));
        String pods = Words.count(minimum, "available pod");
        Problem awaited = Problem.waiting("waiting for " + pods + ", the minimum of " + scaler.id())
                .with(Reason.PROGRESSING);
        Pending scaling = new Pending(snapshot.desiredReplicas(), minimum, List.of(awaited), false, List.of());
        // The autoscaler is applied together with its target, so its first sync may not have found the target.
        boolean unable = able.isFalse() && !able.message().contains("not found");
        Duration grace = snapshot.tolerance().failureGrace();
        if (snapshot.tolerance().requireReady()) {
            return scaling.map(problem -> problem.adding(able.isFalse() ? able.why() : ""));
        }
        return unable ? unscaled : new Provisional(scaling, grace, "autoscaler", unscaled);
    }

    private static long minimum(KubeObject scaler) {
        if (scaler.is("HorizontalPodAutoscaler")) {
            return scaler.number("/spec/minReplicas", 1);
        }
        boolean paused = scaler.annotations().entrySet().stream()
                .anyMatch(pause -> pause.getKey().startsWith(KEDA_PAUSE) && !"false".equals(pause.getValue()));
        return scaler.kind().equals("ScaledObject") && !paused ? scaler.number("/spec/minReplicaCount", 0) : 0;
    }
}
