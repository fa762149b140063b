package deploy.plan.check;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A pod, or an object whose controller is known to make pods from its template. */
record Workload(KubeObject object) {
    static Optional<Workload> of(KubeObject object) {
        boolean known = isRollout(object)
                || Stream.of(
                                "Deployment",
                                "StatefulSet",
                                "DaemonSet",
                                "ReplicaSet",
                                "ReplicationController",
                                "Job",
                                "CronJob",
                                "Pod")
                        .anyMatch(object::is);
        return known && object.podSpec().isObject() ? Optional.of(new Workload(object)) : Optional.empty();
    }

    static boolean isRollout(KubeObject object) {
        return object.kind().equals("Rollout") && object.id().group().equals("argoproj.io");
    }

    /** With a metadata and a spec, as a pod has. */
    JsonNode template() {
        return object.at(
                object.is("Pod") ? "" : object.is("CronJob") ? "/spec/jobTemplate/spec/template" : "/spec/template");
    }

    Map<String, String> podLabels() {
        return Json.strings(template(), "/metadata/labels");
    }

    boolean wantsPods() {
        return object.number("/spec/replicas", 1) > 0
                && object.number("/spec/parallelism", 1) > 0
                && !object.flag("/spec/suspend");
    }

    boolean isLongRunning() {
        return isRollout(object)
                || Stream.of("Deployment", "StatefulSet", "DaemonSet").anyMatch(object::is);
    }

    /** Whether a new template replaces pods without anybody's doing. */
    boolean rollsPods() {
        return isLongRunning()
                && !object.flag("/spec/paused")
                && !object.text("/spec/updateStrategy/type").equals("OnDelete")
                && object.number("/spec/updateStrategy/rollingUpdate/partition", 0)
                        < Math.max(1, object.number("/spec/replicas", 1));
    }

    /** By the owner's name, since selectors overlap. A ReplicaSet is named after its Deployment or Rollout. */
    boolean controls(KubeObject pod) {
        if (object.is("Pod")) {
            return object.id().equals(pod.id());
        }
        boolean indirect = object.is("Deployment") || isRollout(object);
        String hash = pod.label(isRollout(object) ? "rollouts-pod-template-hash" : "pod-template-hash");
        return pod.namespace().equals(object.namespace())
                && pod.items("/metadata/ownerReferences").stream()
                        .anyMatch(owner -> Json.text(owner, "/kind").equals(indirect ? "ReplicaSet" : object.kind())
                                && Json.text(owner, "/name")
                                        .equals(indirect ? object.name() + "-" + hash : object.name()));
    }
}
