package deploy.apply;

import deploy.kube.Resource;
import deploy.manifest.KubeObject;
import deploy.manifest.ObjectId;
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
        Resource resource,
        KubeObject desired,
        Optional<KubeObject> live,
        ObjectPolicy policy,
        boolean autoscaled,
        boolean asBefore) {

    Change(Resource resource, KubeObject desired, Optional<KubeObject> live, ObjectPolicy policy) {
        this(desired.id(), resource, desired, live, policy, false, false);
    }

    Change withDesired(KubeObject other) {
        return new Change(id, resource, other, live, policy, autoscaled, asBefore);
    }

    Change declaredAsBefore(boolean same) {
        return new Change(id, resource, desired, live, policy, autoscaled, same);
    }

    Change withLive(Optional<KubeObject> other) {
        return new Change(id, resource, desired, other, policy, autoscaled, asBefore);
    }
}
