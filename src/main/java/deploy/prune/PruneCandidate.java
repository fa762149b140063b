package deploy.prune;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import java.util.Collection;
import java.util.Optional;

/** A live object of this release that the next revision does not have. */
public record PruneCandidate(ApiResource resource, KubeObject live) {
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
            return others.stream().filter(other -> live.defines(other)).findFirst();
        }
        return Optional.empty();
    }
}
