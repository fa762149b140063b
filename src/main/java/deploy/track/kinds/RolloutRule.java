package deploy.track.kinds;

import deploy.common.Json;
import deploy.common.Words;
import deploy.kube.Resource;
import deploy.manifest.KubeObject;
import deploy.track.kinds.Status.Failed;
import deploy.track.kinds.Status.Pending;
import deploy.track.kinds.Status.Provisional;
import deploy.track.kinds.Status.Ready;
import deploy.track.kinds.Surroundings.Lookup;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An Argo Rollout: its status says what the controller means to do, its ReplicaSets and pods what is so. */
final class RolloutRule implements Rule {
    private static final String HASH = "rollouts-pod-template-hash";

    /** A scaling can stamp the new generation on the old status for a moment. */
    private static final Duration STALE_STATUS = Duration.ofSeconds(5);

    @Override
    public Status judge(Snapshot snapshot) {
        RolloutState rollout = new RolloutState(snapshot.live());
        if (!rollout.isObserved()) {
            return Pods.unobserved();
        }
        JsonNode template = snapshot.live().at("/spec/template");
        String workload = snapshot.live().text("/spec/workloadRef/name");
        if (!workload.isEmpty()
                && snapshot.live().text("/spec/workloadRef/kind").equals("Deployment")) {
            Lookup found =
                    snapshot.around().find(Resource.DEPLOYMENTS, snapshot.live().namespace(), workload);
            if (found.object()
                    .filter(deployment -> !rollout.hasObserved(deployment))
                    .isPresent()) {
                return Pending.because("its controller has not seen the change of Deployment/" + workload + " yet");
            }
            if (!found.known()) {
                return new Provisional(Pods.unobserved(), STALE_STATUS, "workload", byStatus(rollout, snapshot));
            }
            template = found.object()
                    .map(deployment -> deployment.at("/spec/template"))
                    .orElse(template);
        }
        JsonNode wanted = withoutQuantities(template);
        Status status = byStatus(rollout, snapshot);
        boolean isOurs = currentSet(rollout, snapshot)
                .filter(set -> Json.contains(set.at("/spec/template"), wanted))
                .isPresent();
        if (isOurs || status instanceof Provisional) {
            return status;
        }
        return status instanceof Pending pending
                        && currentSet(rollout, snapshot).isEmpty()
                ? pending
                : new Provisional(Pods.unobserved(), STALE_STATUS, "template " + rollout.currentHash(), status);
    }

    private static Status byStatus(RolloutState rollout, Snapshot snapshot) {
        long desired = snapshot.desiredReplicas();
        Optional<Pods> pods = currentSet(rollout, snapshot).map(set -> Pods.of(set, snapshot));
        String awaited = rollout.describe() + replicaSetCounts(snapshot);
        Pending pending = pods.map(found -> found.pending(desired, found.refusalInStatus(), awaited))
                .orElse(Pending.because(awaited));
        if (rollout.hasFailed()) {
            Problem failure = Problem.fatal(
                    rollout.describe(), "Stable pods still serve. Deploy a fix, or: kubectl argo rollouts retry");
            return new Failed(new Problem(
                    failure.signal(),
                    failure.cause(),
                    failure.advice(),
                    pending.problems().get(0).site()));
        }
        if (rollout.awaitsPromotion()) {
            boolean canaryReady = pods.map(
                            found -> found.areProven(found.owner().number("/spec/replicas", 0)))
                    .orElse(true);
            return canaryReady ? new Ready("paused, awaiting promotion") : pending;
        }
        boolean proven = pods.map(found -> found.areProven(desired)).orElse(true);
        if (rollout.isHealthy() && proven) {
            return Status.READY;
        }
        if (rollout.isFullyPromoted()
                && pods.filter(found -> found.proven() >= desired).isPresent()) {
            String warning = wedged(rollout, snapshot);
            return new Provisional(pending, snapshot.tolerance().failureGrace(), awaited + warning, new Ready(warning));
        }
        return pending;
    }

    private static String wedged(RolloutState rollout, Snapshot snapshot) {
        List<String> oldPods = replicaSets(snapshot).stream()
                .filter(set -> !set.label(HASH).equals(rollout.currentHash()))
                .flatMap(set -> Pods.of(set, snapshot).list().stream())
                .map(pod -> pod.object().name())
                .sorted()
                .toList();
        return "fully promoted with every new pod ready, but its status stays \"" + rollout.describe() + "\""
                + (oldPods.isEmpty() ? "" : "; old pods left: " + Words.some(oldPods))
                + "; the Argo Rollouts controller looks wedged: restart it";
    }

    private static String replicaSetCounts(Snapshot snapshot) {
        String counts = replicaSets(snapshot).stream()
                .filter(set -> set.number("/spec/replicas", 0) + set.number("/status/replicas", 0) > 0)
                .map(set -> set.name() + " " + set.number("/status/readyReplicas", 0) + "/"
                        + set.number("/spec/replicas", 0))
                .sorted()
                .collect(Collectors.joining(", "));
        return counts.isEmpty() ? "" : " (ready in ReplicaSets: " + counts + ")";
    }

    private static Optional<KubeObject> currentSet(RolloutState rollout, Snapshot snapshot) {
        return replicaSets(snapshot).stream()
                .filter(set -> set.label(HASH).equals(rollout.currentHash()))
                .findFirst();
    }

    private static List<KubeObject> replicaSets(Snapshot snapshot) {
        return snapshot.around().ownedBy(snapshot.live(), Resource.REPLICA_SETS);
    }

    /** A ReplicaSet spells quantities canonically; a custom resource keeps them as they were written. */
    private static JsonNode withoutQuantities(JsonNode template) {
        JsonNode copy = template.deepCopy();
        copy.findParents("resources").forEach(parent -> ((ObjectNode) parent).remove("resources"));
        return copy;
    }
}
