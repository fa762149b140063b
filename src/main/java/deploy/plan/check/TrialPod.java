package deploy.plan.check;

import deploy.argo.Rollouts;
import deploy.graph.Workload;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A pod as a workload's controller would ask for it, for a server dry run.
 *
 * @param exact false if it goes without a service account or a class that only the release will bring
 */
record TrialPod(KubeObject pod, boolean exact) {
    private static final String HASH = "dryrun";
    private static final String UID = "00000000-0000-0000-0000-000000000000";

    static TrialPod of(Workload workload, PlannedState planned) {
        KubeObject owner = workload.object();
        ObjectNode pod = Json.object().put("apiVersion", "v1").put("kind", "Pod");
        ObjectNode metadata = pod.putObject("metadata")
                .put("generateName", owner.name() + "-")
                .put("namespace", owner.namespace());
        workload.podLabels().forEach(metadata.putObject("labels")::put);
        Json.strings(workload.template(), "/metadata/annotations").forEach(metadata.putObject("annotations")::put);
        addOwner(owner, metadata);
        controllersLabels(owner).forEach(metadata.withObjectProperty("labels")::put);
        ObjectNode spec = ((ObjectNode) owner.podSpec()).deepCopy();
        pod.set("spec", spec);
        if (owner.is("StatefulSet")) {
            metadata.put("name", nextMember(owner));
            spec.put("hostname", nextMember(owner)).put("subdomain", owner.text("/spec/serviceName"));
            owner.items("/spec/volumeClaimTemplates").forEach(template -> addVolume(template, owner, spec));
        }

        ObjectNode whole = spec.deepCopy();
        for (String field : List.of("serviceAccountName", "serviceAccount")) {
            if (planned.brings(new ObjectId("", "ServiceAccount", owner.namespace(), Json.text(whole, "/" + field)))) {
                spec.remove(field);
            }
        }
        if (planned.brings(
                new ObjectId("scheduling.k8s.io", "PriorityClass", "", Json.text(whole, "/priorityClassName")))) {
            spec.remove("priorityClassName");
        }
        return new TrialPod(KubeObject.of(pod), spec.equals(whole));
    }

    TrialPod withoutOwner() {
        return new TrialPod(pod.edit(json -> json.withObjectProperty("metadata").remove("ownerReferences")), exact);
    }

    /** Policies tell a controller's pod from a bare one by its owner. */
    private static void addOwner(KubeObject owner, ObjectNode metadata) {
        boolean throughReplicaSet = owner.is("Deployment") || Rollouts.is(owner.id());
        metadata.putArray("ownerReferences")
                .addObject()
                .put("apiVersion", throughReplicaSet ? "apps/v1" : owner.apiVersion())
                .put("kind", throughReplicaSet ? "ReplicaSet" : owner.is("CronJob") ? "Job" : owner.kind())
                .put("name", throughReplicaSet ? owner.name() + "-" + HASH : owner.name())
                .put("uid", UID)
                .put("controller", true);
    }

    /** The server returns no pod for a name that is taken, so a StatefulSet's trial pod gets the first free ordinal. */
    private static long nextOrdinal(KubeObject statefulSet) {
        return statefulSet.number("/spec/ordinals/start", 0)
                + Math.max(statefulSet.number("/spec/replicas", 1), statefulSet.number("/status/replicas", 0));
    }

    private static String nextMember(KubeObject statefulSet) {
        return statefulSet.name() + "-" + nextOrdinal(statefulSet);
    }

    /** The labels that the workload's controller adds to a pod. */
    private static Map<String, String> controllersLabels(KubeObject owner) {
        return switch (owner.kind()) {
            case "Deployment" -> Map.of("pod-template-hash", HASH);
            case "Rollout" -> Map.of(Rollouts.HASH_LABEL, HASH);
            case "DaemonSet" -> Map.of("controller-revision-hash", HASH, "pod-template-generation", "1");
            case "StatefulSet" ->
                Map.of(
                        "controller-revision-hash", HASH,
                        "statefulset.kubernetes.io/pod-name", nextMember(owner),
                        "apps.kubernetes.io/pod-index", String.valueOf(nextOrdinal(owner)));
            case "Job" -> jobLabels(owner.name(), owner.at("/spec"));
            case "CronJob" -> jobLabels(owner.name(), owner.at("/spec/jobTemplate/spec"));
            default -> Map.of();
        };
    }

    private static Map<String, String> jobLabels(String name, JsonNode spec) {
        Map<String, String> labels = new HashMap<>();
        if (!Json.flag(spec, "/manualSelector")) {
            for (String prefix : List.of("", "batch.kubernetes.io/")) {
                labels.put(prefix + "job-name", name);
                labels.put(prefix + "controller-uid", UID);
            }
        }
        if (Json.text(spec, "/completionMode").equals("Indexed")) {
            labels.put("batch.kubernetes.io/job-completion-index", "0");
        }
        return labels;
    }

    /** A StatefulSet's PVC takes the place of a volume of the same name. */
    private static void addVolume(JsonNode template, KubeObject owner, ObjectNode spec) {
        String name = Json.text(template, "/metadata/name");
        ArrayNode volumes = Json.array().addAll(Json.items(spec, "/volumes"));
        volumes.removeIf(volume -> Json.text(volume, "/name").equals(name));
        volumes.addObject()
                .put("name", name)
                .putObject("persistentVolumeClaim")
                .put("claimName", name + "-" + nextMember(owner));
        spec.set("volumes", volumes);
    }
}
