package deploy.track.kinds;

import deploy.kube.Resource;
import deploy.manifest.KubeObject;
import deploy.manifest.ObjectId;
import deploy.policy.ObjectPolicy;

/** @param applied the server's answer to the apply */
public record Subject(Resource resource, KubeObject applied, Origin origin, ObjectPolicy policy) {
    public enum Origin {
        CREATED,
        CHANGED,
        UNCHANGED,
        HOOK,
        /** Applied by an earlier run, and only looked at. */
        FOUND
    }

    public ObjectId id() {
        return applied.id();
    }
}
