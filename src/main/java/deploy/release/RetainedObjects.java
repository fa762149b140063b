package deploy.release;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * What stays the release's although its manifest no longer names it.
 *
 * @param objects stubs of what was kept or could not be deleted, about which each later run asks again
 * @param passwords the Secrets that may open the data in PVCs which no workload of the release mounts any more
 */
public record RetainedObjects(List<KubeObject> objects, Set<Password> passwords) {
    public static final RetainedObjects NONE = new RetainedObjects(List.of(), Set.of());

    /** @param key empty if the PVC's pods read the whole Secret */
    public record Password(ObjectId pvc, ObjectId secret, String key) {}

    /** A stub has only the object's kind and name, since the annotation that stores it is not secret. */
    public static KubeObject stub(KubeObject object) {
        ObjectNode stub = Json.object().put("apiVersion", object.apiVersion()).put("kind", object.kind());
        stub.putObject("metadata").put("namespace", object.namespace()).put("name", object.name());
        return KubeObject.of(stub);
    }

    /** All that these revisions have retained. */
    public static RetainedObjects of(List<Revision> revisions) {
        return revisions.stream()
                .map(revision -> revision.recoveryState().leftovers())
                .reduce(NONE, RetainedObjects::and);
    }

    public RetainedObjects and(RetainedObjects more) {
        return new RetainedObjects(and(more.objects).objects, Set.copyOf(Lists.concat(passwords, more.passwords)));
    }

    public boolean has(ObjectId id) {
        return objects.stream().anyMatch(stub -> stub.id().equals(id));
    }

    public RetainedObjects and(Collection<KubeObject> stubs) {
        return new RetainedObjects(
                Stream.concat(objects.stream(), stubs.stream()).distinct().toList(), passwords);
    }
}
