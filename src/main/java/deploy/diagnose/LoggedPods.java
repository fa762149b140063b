package deploy.diagnose;

import deploy.model.KubeObject;
import deploy.readiness.ClusterView;
import deploy.readiness.Observation;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.readiness.WorkloadRule;
import deploy.readiness.pod.Container;
import java.util.List;

/**
 * Picks the pods whose logs are shown live.
 *
 * @param ofWorkloads whether the new pods of all workloads are picked, besides those of Jobs and hooks
 */
public record LoggedPods(boolean ofWorkloads) {

    public List<KubeObject> of(Observation observed, WorkloadRule rule, ClusterView cluster) {
        TrackedResource tracked = observed.tracked();
        boolean runsToCompletion = tracked.id().is("Job") || tracked.origin() == Origin.HOOK;
        if (!runsToCompletion && !ofWorkloads) {
            return List.of();
        }
        return rule.pods(observed.live(), cluster).stream()
                .filter(pod -> isNewOrUnfinished(pod, cluster))
                .toList();
    }

    private static boolean isNewOrUnfinished(KubeObject pod, ClusterView cluster) {
        return Container.of(pod).stream()
                .anyMatch(container -> cluster.history(pod, container.name()).podIsNew()
                        || (container.runsOnce() && container.isRunning()));
    }
}
