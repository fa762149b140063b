package deploy.execute;

import deploy.graph.Workload;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.DeletionDecision;
import deploy.plan.delete.DeletionGuard;
import deploy.track.Tracker;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Deletes the pods that their StatefulSet will never replace by itself: one at a time, each once, and as the guard allows. */
final class BlockingPods {
    private final RunContext context;
    private final DeletionGuard guard;
    private final Map<ObjectId, KubeObject> lastDeleted = new HashMap<>();
    private final Set<ObjectId> deleted = new HashSet<>();

    BlockingPods(RunContext context, DeletionGuard guard) {
        this.context = context;
        this.guard = guard;
    }

    /**
     * Call it again for as long as they block. The lowest ordinal goes first, since pods are created in that order.
     *
     * @return the pods that may not be deleted
     */
    List<KubeObject> clear(KubeObject statefulSet, List<KubeObject> pods, boolean everSucceeded, Tracker tracker) {
        List<KubeObject> staying = new ArrayList<>(Lists.filter(pods, pod -> deleted.contains(pod.id())));
        try {
            if (!isReplaced(lastDeleted.get(statefulSet.id()), pods)) {
                return staying;
            }
            Comparator<KubeObject> byOrdinal = Comparator.comparing(
                    pod -> new Workload(statefulSet).ordinalOfPod(pod.id()).orElse(0L));
            for (KubeObject pod : Lists.sorted(Lists.filter(pods, each -> !deleted.contains(each.id())), byOrdinal)) {
                DeletionDecision decision = guard.unblock(pod, statefulSet, everSucceeded);
                if (decision instanceof DeletionDecision.Permit permit) {
                    String why = new Workload(statefulSet).hasNewPvcFor(pod)
                            ? "it must be made anew to get its PVC"
                            : "it is of an abandoned revision, and its StatefulSet would wait for it for ever";
                    context.events().step("Deleting " + pod.id() + ": " + why);
                    new Deleter(context).delete(permit);
                    tracker.awaitDeletionSeen(List.of(pod));
                    lastDeleted.put(statefulSet.id(), pod);
                    deleted.add(pod.id());
                    return staying;
                }
                staying.add(pod);
                if (decision instanceof DeletionDecision.NotYet notYet) {
                    context.events()
                            .warn(pod.id() + " is not ready, which holds up " + statefulSet.id()
                                    + ". It is not deleted: " + notYet.why());
                }
            }
        } catch (ApiException e) {
            context.events().warn(e.getMessage());
            return e.isForbidden() ? pods : staying;
        }
        return staying;
    }

    /** The new pod need not be ready, which may take a quorum. It must run, or a bad image would take every pod down. */
    private boolean isReplaced(@Nullable KubeObject old, List<KubeObject> blockers) {
        return old == null
                || context.cluster().get(ApiResource.PODS, old.id()).stream()
                        .filter(next -> !next.uid().equals(old.uid()))
                        .anyMatch(next -> runsInFull(next)
                                || Lists.map(blockers, KubeObject::uid).contains(next.uid()));
    }

    private static boolean runsInFull(KubeObject pod) {
        List<JsonNode> containers = pod.items("/status/containerStatuses");
        return !containers.isEmpty()
                && containers.stream().allMatch(status -> status.path("state").has("running"));
    }
}
