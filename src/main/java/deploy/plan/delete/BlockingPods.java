package deploy.plan.delete;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.DeletionDecision.Permit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Deletes the pods that their StatefulSet will never replace by itself, one at a time and only as the gate allows. */
public final class BlockingPods {
    private final RunContext context;
    private final DeletionGuard gate;
    private final Deleter deleter;
    private final Supplier<Set<ObjectId>> established;

    /** By the StatefulSet's UID. */
    private final Map<String, KubeObject> lastDeleted = new HashMap<>();

    private final Set<String> explained = new HashSet<>();

    /** @param established the objects of the last good revision */
    public BlockingPods(RunContext context, DeletionGuard gate, Deleter deleter, Supplier<Set<ObjectId>> established) {
        this.context = context;
        this.gate = gate;
        this.deleter = deleter;
        this.established = established;
    }

    /** Call it again for as long as they block. The lowest ordinal goes first, since pods are created in that order. */
    public void clear(KubeObject statefulSet, List<KubeObject> pods) {
        try {
            if (!isReplaced(lastDeleted.get(statefulSet.uid()), pods)) {
                return;
            }
            Comparator<KubeObject> byOrdinal = Comparator.<KubeObject>comparingInt(
                            pod -> pod.name().length())
                    .thenComparing(KubeObject::name);
            for (KubeObject pod : pods.stream().sorted(byOrdinal).toList()) {
                DeletionDecision answer =
                        gate.unblock(pod, statefulSet, established.get().contains(statefulSet.id()));
                if (answer instanceof Permit permit) {
                    lastDeleted.put(statefulSet.uid(), pod);
                    context.events()
                            .step(
                                    "Deleting " + pod.id()
                                            + ": it is of an abandoned revision, and its StatefulSet would wait for it for ever");
                    deleter.delete(permit);
                    return;
                }
                if (answer instanceof DeletionDecision.NotYet notYet && explained.add(pod.uid())) {
                    context.events()
                            .warn(pod.id() + " is not ready, which holds up " + statefulSet.id()
                                    + ". It is not deleted: " + notYet.why());
                }
            }
        } catch (ApiException e) {
            context.events().warn(e.getMessage());
        }
    }

    /** Its successor need not be ready, which may take a quorum. It must run, or a bad image would take every pod down. */
    private boolean isReplaced(@Nullable KubeObject deleted, List<KubeObject> blockers) {
        return deleted == null
                || context.cluster()
                        .get(ApiResource.PODS, deleted.namespace(), deleted.name())
                        .filter(successor -> !successor.uid().equals(deleted.uid()))
                        .filter(successor -> runsInFull(successor)
                                || blockers.stream()
                                        .anyMatch(blocker -> blocker.uid().equals(successor.uid())))
                        .isPresent();
    }

    private static boolean runsInFull(KubeObject pod) {
        List<JsonNode> containers = pod.items("/status/containerStatuses");
        return !containers.isEmpty()
                && containers.stream().allMatch(status -> status.path("state").has("running"));
    }
}
