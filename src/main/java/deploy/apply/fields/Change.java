package deploy.apply.fields;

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
public record Change(
        ApiResource resource,
        KubeObject desired,
        Optional<KubeObject> live,
        LastApplied lastApplied,
        ObjectPolicy policy,
        boolean scaledByOthers) {
    public Change(ApiResource resource, KubeObject desired, Optional<KubeObject> live, ObjectPolicy policy) {
        this(resource, desired, live, LastApplied.NOTHING, policy, false);
    }

    public ObjectId id() {
        return desired.id();
    }

    public Change withLive(Optional<KubeObject> other) {
        return new Change(resource, desired, other, lastApplied, policy, scaledByOthers);
    }

    public Change withLastApplied(LastApplied other) {
        return new Change(resource, desired, live, other, policy, scaledByOthers);
    }

    public Change withDesired(ApiResource otherResource, KubeObject other) {
        return new Change(otherResource, other, live, lastApplied, policy, scaledByOthers);
    }

    public Change leavingReplicas() {
        return new Change(resource, desired, live, lastApplied, policy, true);
    }
}
