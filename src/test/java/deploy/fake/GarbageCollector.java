package deploy.fake;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Finishes deletions: dependents, the content of a Namespace or CRD, and Kubernetes' own finalizers. */
final class GarbageCollector {
    private final ObjectStore store;
    private final ObjectRegistry registry;

    GarbageCollector(ObjectStore store, ObjectRegistry registry) {
        this.store = store;
        this.registry = registry;
    }

    /** Stops at its first change, after which the objects that it has read are out of date. */
    void step() {
        int version = store.version();
        List<KubeObject> all = store.all();
        Set<String> uids = all.stream().map(KubeObject::uid).collect(Collectors.toSet());
        for (KubeObject object : all) {
            if (object.isTerminating()) {
                finish(object, all);
            } else if (!owners(object).isEmpty() && owners(object).stream().noneMatch(uids::contains)) {
                registry.delete(object, "Background");
            }
            if (store.version() != version) {
                return;
            }
        }
    }

    private void finish(KubeObject object, List<KubeObject> all) {
        List<KubeObject> content =
                all.stream().filter(other -> contains(object, other)).toList();
        List<KubeObject> dependents = all.stream()
                .filter(other -> owners(other).contains(object.uid()))
                .toList();
        List<String> finalizers = object.items("/metadata/finalizers").stream()
                .map(JsonNode::asString)
                .toList();
        if (!content.isEmpty()) {
            content.forEach(other -> registry.delete(other, "Background"));
        } else if (finalizers.contains("orphan")) {
            dependents.forEach(other -> store.put(other.edit(json -> json.withArray("/metadata/ownerReferences")
                    .removeIf(owner -> Json.text(owner, "/uid").equals(object.uid())))));
            removeFinalizer(object, "orphan");
        } else if (finalizers.contains("foregroundDeletion")) {
            dependents.forEach(other -> registry.delete(other, "Foreground"));
            if (dependents.isEmpty()) {
                removeFinalizer(object, "foregroundDeletion");
            }
        } else if (finalizers.contains(Admission.CLAIM_PROTECTION) && !isMounted(object)) {
            removeFinalizer(object, Admission.CLAIM_PROTECTION);
        } else if (finalizers.isEmpty()) {
            store.remove(object);
        }
    }

    private static boolean contains(KubeObject holder, KubeObject other) {
        return holder.is("Namespace")
                ? other.namespace().equals(holder.name())
                : holder.is("CustomResourceDefinition")
                        && other.kind().equals(holder.text("/spec/names/kind"))
                        && other.id().group().equals(holder.text("/spec/group"));
    }

    private boolean isMounted(KubeObject claim) {
        return store.all("Pod").stream()
                .filter(pod -> pod.namespace().equals(claim.namespace()))
                .flatMap(pod -> pod.items("/spec/volumes").stream())
                .anyMatch(volume ->
                        Json.text(volume, "/persistentVolumeClaim/claimName").equals(claim.name()));
    }

    private void removeFinalizer(KubeObject object, String finalizer) {
        store.put(object.edit(json -> json.withArray("/metadata/finalizers")
                .removeIf(each -> each.asString().equals(finalizer))));
    }

    private static List<String> owners(KubeObject object) {
        return object.items("/metadata/ownerReferences").stream()
                .map(owner -> Json.text(owner, "/uid"))
                .toList();
    }
}
