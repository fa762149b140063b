package deploy.plan.fields;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.policy.ObjectPolicy;
import java.util.Optional;

/**
 * One object of the next revision, beside what the release last applied and what is there now.
 *
 * @param scaledByOthers an autoscaler or a Rollout decides its replica count
 */
public record ObjectChange(
        ApiResource resource,
        KubeObject desired,
        Optional<KubeObject> live,
        LastApplied lastApplied,
        ObjectPolicy policy,
        boolean scaledByOthers) {
    public ObjectChange(ApiResource resource, KubeObject desired, Optional<KubeObject> live, ObjectPolicy policy) {
        this(resource, desired, live, LastApplied.NOTHING, policy, false);
    }

    public ObjectId id() {
        return desired.id();
    }

    public ObjectChange withLive(Optional<KubeObject> other) {
        return new ObjectChange(resource, desired, other, lastApplied, policy, scaledByOthers);
    }

    public ObjectChange withLastApplied(LastApplied other) {
        return new ObjectChange(resource, desired, live, other, policy, scaledByOthers);
    }

    public ObjectChange withDesired(ApiResource otherResource, KubeObject other) {
        return new ObjectChange(otherResource, other, live, lastApplied, policy, scaledByOthers);
    }

    public ObjectChange leavingReplicas() {
        return new ObjectChange(resource, desired, live, lastApplied, policy, true);
    }
}
