package deploy.readiness;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.policy.ObjectPolicy;

/** @param applied the server's answer to the apply */
public record TrackedResource(
        ApiResource resource, KubeObject applied, Origin origin, ObjectPolicy policy, LastGood lastGood) {
    /** What the release's last good revision has of the object. */
    public enum LastGood {
        /** Nothing. For a hook, the release has no good revision. */
        NONE,
        DIFFERENT,
        /** The same content, apart from labels and annotations. */
        SAME
    }

    public enum Origin {
        CREATED,
        CHANGED,
        UNCHANGED,
        HOOK,
        /** Applied by an earlier run, and only observed by this one. */
        FOUND
    }

    public TrackedResource(ApiResource resource, KubeObject applied, Origin origin, ObjectPolicy policy) {
        this(resource, applied, origin, policy, LastGood.DIFFERENT);
    }

    public TrackedResource with(LastGood other) {
        return new TrackedResource(resource, applied, origin, policy, other);
    }

    /** Whether this run has found the object as the last good revision had it, and left it so. */
    public boolean isUntouched() {
        return origin == Origin.UNCHANGED && lastGood == LastGood.SAME;
    }

    /** Whether this run has created or changed the object. */
    public boolean isWritten() {
        return origin != Origin.UNCHANGED && origin != Origin.FOUND;
    }

    public ObjectId id() {
        return applied.id();
    }
}
