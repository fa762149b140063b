package deploy.apply;

import deploy.kube.Resource;
import deploy.manifest.KubeObject;
import deploy.manifest.ObjectId;
import java.util.Collection;
import java.util.Optional;

/** A live object of this release that the next revision does not have. */
public record Stale(Resource resource, KubeObject live) {
    public ObjectId id() {
        return live.id();
    }

    /** One of these that would go with it: a namespace takes its content, and a CRD its resources. */
    public Optional<ObjectId> wouldTakeAlong(Collection<ObjectId> others) {
        if (live.is("Namespace")) {
            return others.stream()
                    .filter(other -> other.namespace().equals(live.name()))
                    .findFirst();
        }
        if (live.is("CustomResourceDefinition")) {
            return others.stream().filter(other -> Kinds.defines(live, other)).findFirst();
        }
        return Optional.empty();
    }
}
