package deploy.readiness;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.policy.ObjectPolicy;

/** @param applied the server's answer to the apply */
public record TrackedResource(ApiResource resource, KubeObject applied, Origin origin, ObjectPolicy policy) {
    public enum Origin {
        CREATED,
        CHANGED,
        UNCHANGED,
        HOOK,
        /** Applied by an earlier run, and only observed by this one. */
        FOUND
    }

    public ObjectId id() {
        return applied.id();
    }
}
