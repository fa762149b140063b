package deploy.fake;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One step of each workload's controller. */
final class WorkloadControllers {
    private static final String REVISION = "controller-revision-hash";

    private final ObjectStore store;
    private final ObjectRegistry registry;

    WorkloadControllers(ObjectStore store, ObjectRegistry registry) {
        this.store = store;
        this.registry = registry;
    }

    /** The old pods stay until all the new ones are ready, unless the strategy is Recreate. */
    void deployment(KubeObject deployment) {
        String name = deployment.name() + "-" + hash(deployment);
        KubeObject current = findOrCreate(deployment, "apps/v1", "ReplicaSet", name, json -> {
            json.putObject("spec")
                    .set("selector", deployment.at("/spec/selector"))
                    .set("template", deployment.at("/spec/template").deepCopy());
            json.withObject("/spec/template/metadata/labels").put("pod-template-hash", hash(deployment));
            json.withObjectProperty("metadata").set("labels", json.at("/spec/template/metadata/labels"));
        });
        int wanted = replicas(deployment);
        boolean dropOld = ready(store.children(current, "Pod")) >= wanted
                || deployment.text("/spec/strategy/type").equals("Recreate");
        List<KubeObject> pods = new ArrayList<>();
        for (KubeObject set : store.children(deployment, "ReplicaSet")) {
            if (set.name().equals(name) || dropOld) {
                store.put(set.edit(json -> json.withObjectProperty("spec")
                        .put("replicas", set.name().equals(name) ? wanted : 0)));
            }
            pods.addAll(store.children(set, "Pod"));
        }
        setStatus(
                deployment,
                counts(deployment, pods)
                        .put("updatedReplicas", store.children(current, "Pod").size()));
    }

    void replicaSet(KubeObject set) {
        List<KubeObject> pods = store.children(set, "Pod");
        if (pods.size() < replicas(set)) {
            pod(set, set.name() + "-" + store.version(), json -> {});
        }
        pods.stream().skip(replicas(set)).forEach(pod -> registry.delete(pod, "Background"));
        setStatus(set, counts(set, pods));
    }

    /** As in Kubernetes, the update stands still while any pod is not ready, even one of an abandoned revision. */
    void statefulSet(KubeObject set) {
        String revision = set.name() + "-" + hash(set);
        List<KubeObject> pods = IntStream.range(0, replicas(set))
                .mapToObj(ordinal -> statefulPod(set, set.name() + "-" + ordinal, revision))
                .toList();
        store.children(set, "Pod").stream()
                .filter(pod -> !pods.contains(pod))
                .forEach(pod -> registry.delete(pod, "Background"));
        List<KubeObject> outdated = pods.stream()
                .filter(pod -> !pod.label(REVISION).equals(revision))
                .toList();
        boolean allReady = ready(pods) == pods.size();
        if (allReady
                && !outdated.isEmpty()
                && !set.text("/spec/updateStrategy/type").equals("OnDelete")) {
            registry.delete(outdated.get(outdated.size() - 1), "Background");
        }
        setStatus(
                set,
                counts(set, pods)
                        .put("updatedReplicas", pods.size() - outdated.size())
                        .put("updateRevision", revision)
                        .put(
                                "currentRevision",
                                allReady && outdated.isEmpty()
                                        ? revision
                                        : set.at("/status/currentRevision").asString(revision)));
    }

    private KubeObject statefulPod(KubeObject set, String name, String revision) {
        ArrayNode volumes = Json.array().addAll(set.items("/spec/template/spec/volumes"));
        boolean deletesClaims = set.text("/spec/persistentVolumeClaimRetentionPolicy/whenDeleted")
                .equals("Delete");
        for (JsonNode template : set.items("/spec/volumeClaimTemplates")) {
            String volume = Json.text(template, "/metadata/name");
            KubeObject claim = findOrCreate(set, "v1", "PersistentVolumeClaim", volume + "-" + name, json -> {
                json.set("spec", template.path("spec"));
                json.withObjectProperty("metadata").set("labels", set.at("/spec/selector/matchLabels"));
            });
            store.put(claim.edit(json -> {
                json.withObjectProperty("metadata").remove("ownerReferences");
                if (deletesClaims) {
                    setOwner(json, set);
                }
            }));
            volumes.addObject()
                    .put("name", volume)
                    .putObject("persistentVolumeClaim")
                    .put("claimName", claim.name());
        }
        KubeObject pod = pod(set, name, json -> {
            json.withObject("/metadata/labels").put(REVISION, revision);
            json.withObjectProperty("spec").set("volumes", volumes);
        });
        return store.put(pod.edit(json -> setOwner(json, set)));
    }

    void job(KubeObject job) {
        if (job.flag("/spec/suspend")
                || job.condition("Complete").isTrue()
                || job.condition("Failed").isTrue()) {
            return;
        }
        KubeObject pod = store.children(job, "Pod").stream()
                .findFirst()
                .orElseGet(() -> pod(
                        job,
                        job.name() + "-" + store.version(),
                        json -> json.withObject("/metadata/labels")
                                .put("job-name", job.name())
                                .put("batch.kubernetes.io/job-name", job.name())
                                .put("batch.kubernetes.io/controller-uid", job.uid())));
        ObjectNode status = Json.object().put("startTime", job.text("/metadata/creationTimestamp"));
        switch (pod.text("/status/phase")) {
            case "Succeeded" ->
                status.put("succeeded", 1).putArray("conditions").add(PodStatuses.condition("Complete", true, job));
            case "Failed" ->
                status.put("failed", 1)
                        .putArray("conditions")
                        .add(PodStatuses.condition("Failed", true, job)
                                .put("reason", "BackoffLimitExceeded")
                                .put("message", "Job has reached the specified backoff limit"));
            default -> status.put("active", 1);
        }
        setStatus(job, status);
    }

    private KubeObject pod(KubeObject owner, String name, Consumer<ObjectNode> finish) {
        return findOrCreate(owner, "v1", "Pod", name, json -> {
            json.withObjectProperty("metadata").setAll(owner.json().deepCopy().withObject("/spec/template/metadata"));
            json.set("spec", owner.at("/spec/template/spec").deepCopy());
            json.withObjectProperty("spec").put("nodeName", "node");
            finish.accept(json);
        });
    }

    private KubeObject findOrCreate(
            KubeObject owner, String apiVersion, String kind, String name, Consumer<ObjectNode> fill) {
        return store.find(kind, owner.namespace(), name).orElseGet(() -> {
            ObjectNode json = Json.object().put("apiVersion", apiVersion).put("kind", kind);
            json.putObject("metadata").put("name", name).put("namespace", owner.namespace());
            setOwner(json, owner);
            fill.accept(json);
            return store.put(registry.withIdentity(KubeObject.of(json)));
        });
    }

    private static void setOwner(ObjectNode json, KubeObject owner) {
        json.withObjectProperty("metadata")
                .putArray("ownerReferences")
                .addObject()
                .put("apiVersion", owner.apiVersion())
                .put("kind", owner.kind())
                .put("name", owner.name())
                .put("uid", owner.uid())
                .put("controller", true);
    }

    private void setStatus(KubeObject object, ObjectNode status) {
        store.put(object.edit(json -> json.set("status", status)));
    }

    private static ObjectNode counts(KubeObject owner, List<KubeObject> pods) {
        return Json.object()
                .put("observedGeneration", (int) owner.generation())
                .put("replicas", pods.size())
                .put("readyReplicas", ready(pods))
                .put("availableReplicas", ready(pods));
    }

    private static int ready(List<KubeObject> pods) {
        return (int) pods.stream().filter(PodStatuses::isReady).count();
    }

    private static int replicas(KubeObject workload) {
        return (int) workload.number("/spec/replicas", 1);
    }

    private static String hash(KubeObject workload) {
        return Integer.toHexString(workload.at("/spec/template").hashCode());
    }
}
