package deploy.track;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.ClusterView;
import deploy.readiness.Observation;
import deploy.readiness.Status;
import deploy.readiness.TrackedResource;
import deploy.readiness.pod.Pod;
import deploy.track.ReleaseEvaluator.ResourceStatus;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The pods of a tracker's objects at one moment.
 *
 * @param starting the objects that are starting, which other pods may be waiting for
 */
public record ReleasePods(List<Member> pods, Set<ObjectId> starting) {
    /**
     * @param isOld whether it is of an earlier revision of its workload
     * @param isNew whether it is of the newest revision, and has come since the apply
     */
    public record Member(KubeObject pod, TrackedResource workload, boolean isOld, boolean isNew) {}

    static ReleasePods of(List<ResourceStatus> statuses, Rules rules, ClusterView cluster) {
        List<Member> pods = new ArrayList<>();
        for (Observation each : Lists.map(statuses, ResourceStatus::observed)) {
            WorkloadPods own = WorkloadPods.of(each.live(), rules, cluster);
            own.old().forEach(pod -> pods.add(new Member(pod, each.tracked(), true, false)));
            own.current()
                    .forEach(pod ->
                            pods.add(new Member(pod, each.tracked(), false, new Pod(pod, each.in(cluster)).isNew())));
        }
        Stream<ResourceStatus> starting =
                statuses.stream().filter(each -> each.status() instanceof Status.Pending pending && pending.starting());
        return new ReleasePods(
                pods, starting.map(each -> each.observed().tracked().id()).collect(Collectors.toSet()));
    }

    public boolean isOtherStarting(ObjectId own) {
        return Lists.any(starting, id -> !id.equals(own));
    }

    /** With what is starting among another tracker's objects. */
    public ReleasePods beside(ReleasePods others) {
        return new ReleasePods(pods, Set.copyOf(Lists.concat(starting, others.starting)));
    }
}
