package deploy.plan.delete;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;

/**
 * A live object that something would delete.
 *
 * @param declared how the release last declared it
 */
public record PruneCandidate(ApiResource resource, KubeObject live, KubeObject declared) {
    public PruneCandidate(ApiResource resource, KubeObject live) {
        this(resource, live, live);
    }

    public ObjectId id() {
        return live.id();
    }

    /** Whether deleting this deletes the other too: a Namespace takes its content along, and a CRD its resources. */
    public boolean contains(ObjectId other) {
        return live.is("Namespace") ? other.namespace().equals(live.name()) : live.defines(other);
    }
}
