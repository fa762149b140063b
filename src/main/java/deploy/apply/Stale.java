package deploy.apply;

import deploy.kube.Resource;
import deploy.manifest.KubeObject;
import deploy.manifest.ObjectId;

/** A live object of this release that the next revision does not have. */
public record Stale(Resource resource, KubeObject live) {
    public ObjectId id() {
        return live.id();
    }
}
