package deploy.fake;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.function.Consumer;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The least that Kubernetes' controllers do. They finish before the request that woke them is answered. */
final class Controllers {
    private final ObjectStore store;
    private final PodStatuses kubelet;
    private final GarbageCollector collector;
    private final WorkloadControllers workloads;

    Controllers(ObjectStore store, ObjectRegistry registry, PodStatuses kubelet) {
        this.store = store;
        this.kubelet = kubelet;
        this.collector = new GarbageCollector(store, registry);
        this.workloads = new WorkloadControllers(store, registry);
    }

    void settle() {
        int version;
        do {
            version = store.version();
            collector.step();
            each(
                    "Namespace",
                    namespace -> store.put(
                            namespace.edit(json -> json.putObject("status").put("phase", "Active"))));
            each("CustomResourceDefinition", this::establish);
            each("PersistentVolumeClaim", this::bind);
            each("Pod", pod -> store.put(pod.edit(json -> json.set("status", kubelet.of(pod)))));
            each("ReplicaSet", workloads::replicaSet);
            each("Deployment", workloads::deployment);
            each("StatefulSet", workloads::statefulSet);
            each("Job", workloads::job);
        } while (store.version() != version);
    }

    private void each(String kind, Consumer<KubeObject> reconcile) {
        store.all(kind).stream()
                .filter(object -> object.is(kind) && !object.isTerminating())
                .forEach(reconcile);
    }

    private void establish(KubeObject crd) {
        store.put(crd.edit(json -> {
            ObjectNode status = json.withObjectProperty("status").set("acceptedNames", crd.at("/spec/names"));
            status.putArray("conditions")
                    .add(PodStatuses.condition("NamesAccepted", true, crd))
                    .add(PodStatuses.condition("Established", true, crd));
            ArrayNode stored = status.withArrayProperty("storedVersions");
            crd.items("/spec/versions").stream()
                    .filter(version -> Json.flag(version, "/storage"))
                    .map(version -> version.path("name"))
                    .filter(name -> !stored.values().contains(name))
                    .forEach(stored::add);
        }));
    }

    /** A claim of the storage class "unbound" stays pending. */
    private void bind(KubeObject claim) {
        store.put(claim.edit(json -> {
            ObjectNode status = json.putObject("status").put("phase", "Pending");
            if (!claim.text("/spec/storageClassName").equals("unbound")) {
                json.withObjectProperty("spec")
                        .put("volumeName", claim.at("/spec/volumeName").asString("pvc-" + claim.uid()));
                status.put("phase", "Bound")
                        .putObject("capacity")
                        .put("storage", claim.text("/spec/resources/requests/storage"));
            }
        }));
    }
}
