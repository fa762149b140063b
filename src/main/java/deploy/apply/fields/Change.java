package deploy.apply.fields;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.policy.ObjectPolicy;
import java.util.Optional;

/**
 * One object of the next revision, beside what is there now.
 *
 * @param autoscaled its replica count belongs to an autoscaler, and has been left out of `desired`
 * @param asBefore the last good revision declared it in the very same way
 */
public record Change(
        ObjectId id,
        ApiResource resource,
        KubeObject desired,
        Optional<KubeObject> live,
        ObjectPolicy policy,
        boolean autoscaled,
        boolean asBefore) {

    public Change(ApiResource resource, KubeObject desired, Optional<KubeObject> live, ObjectPolicy policy) {
        this(desired.id(), resource, desired, live, policy, false, false);
    }

    Change withDesired(KubeObject other) {
        return new Change(id, resource, other, live, policy, autoscaled, asBefore);
    }

    public Change declaredAsBefore(boolean same) {
        return new Change(id, resource, desired, live, policy, autoscaled, same);
    }

    public Change withLive(Optional<KubeObject> other) {
        return new Change(id, resource, desired, other, policy, autoscaled, asBefore);
    }
}
