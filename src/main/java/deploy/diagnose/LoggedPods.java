package deploy.diagnose;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.ClusterView;
import deploy.readiness.Observation;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.readiness.pod.Container;
import java.util.List;
import java.util.stream.Stream;

/**
 * Picks the pods whose logs are shown live.
 *
 * @param ofWorkloads whether the new pods of all workloads are picked, besides those of Jobs and hooks
 */
public record LoggedPods(boolean ofWorkloads) {
    /** @param children the kinds that the object's rule reads */
    public List<KubeObject> of(Observation observed, List<ApiResource> children, ClusterView cluster) {
        TrackedResource tracked = observed.tracked();
        boolean runsToCompletion = tracked.id().is("Job") || tracked.origin() == Origin.HOOK;
        if (children.isEmpty() || !(runsToCompletion || ofWorkloads)) {
            return List.of();
        }
        return pods(observed.live(), children, cluster)
                .filter(pod -> isNewOrUnfinished(pod, cluster))
                .toList();
    }

    private static Stream<KubeObject> pods(KubeObject live, List<ApiResource> children, ClusterView cluster) {
        if (live.is("Pod")) {
            return Stream.of(live);
        }
        List<KubeObject> owners = children.contains(ApiResource.REPLICA_SETS)
                ? cluster.ownedBy(live, ApiResource.REPLICA_SETS)
                : List.of(live);
        return owners.stream().flatMap(owner -> cluster.ownedBy(owner, ApiResource.PODS).stream());
    }

    private static boolean isNewOrUnfinished(KubeObject pod, ClusterView cluster) {
        return Container.of(pod).stream()
                .anyMatch(container -> cluster.history(pod, container.name()).podIsNew()
                        || (container.runsOnce() && container.isRunning()));
    }
}
