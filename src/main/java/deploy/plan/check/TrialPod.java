package deploy.plan.check;

import deploy.argo.Rollouts;
import deploy.graph.Workload;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import java.util.List;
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

    static TrialPod of(Workload workload, PlannedState planned) {
        KubeObject owner = workload.object();
        ObjectNode pod = Json.object().put("apiVersion", "v1").put("kind", "Pod");
        ObjectNode metadata = pod.putObject("metadata")
                .put("generateName", owner.name() + "-")
                .put("namespace", owner.namespace());
        workload.podLabels().forEach(metadata.putObject("labels")::put);
        Json.strings(workload.template(), "/metadata/annotations").forEach(metadata.putObject("annotations")::put);
        addController(owner, metadata);
        ObjectNode spec = ((ObjectNode) owner.podSpec()).deepCopy();
        pod.set("spec", spec);
        owner.items("/spec/volumeClaimTemplates").forEach(claim -> addVolume(claim, owner, spec));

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

    /** Policies tell a controller's pod from a bare one by its owner and its labels. */
    private static void addController(KubeObject owner, ObjectNode metadata) {
        boolean throughReplicaSet = owner.is("Deployment") || Rollouts.is(owner.id());
        metadata.putArray("ownerReferences")
                .addObject()
                .put("apiVersion", throughReplicaSet ? "apps/v1" : owner.apiVersion())
                .put("kind", throughReplicaSet ? "ReplicaSet" : owner.is("CronJob") ? "Job" : owner.kind())
                .put("name", throughReplicaSet ? owner.name() + "-" + HASH : owner.name())
                .put("uid", "00000000-0000-0000-0000-000000000000")
                .put("controller", true);
        if (throughReplicaSet || owner.is("StatefulSet") || owner.is("DaemonSet")) {
            metadata.withObjectProperty("labels")
                    .put(throughReplicaSet ? "pod-template-hash" : "controller-revision-hash", HASH);
        }
    }

    /** A StatefulSet's claim takes the place of a volume of the same name. */
    private static void addVolume(JsonNode claim, KubeObject owner, ObjectNode spec) {
        String name = Json.text(claim, "/metadata/name");
        ArrayNode volumes = Json.array().addAll(Json.items(spec, "/volumes"));
        volumes.removeIf(volume -> Json.text(volume, "/name").equals(name));
        volumes.addObject()
                .put("name", name)
                .putObject("persistentVolumeClaim")
                .put("claimName", name + "-" + owner.name() + "-0");
        spec.set("volumes", volumes);
    }
}
