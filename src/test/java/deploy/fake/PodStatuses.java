package deploy.fake;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** The kubelet: gives each pod the status that its images call for. */
final class PodStatuses {
    private final Map<String, PodOutcome> outcomes = new HashMap<>();

    void setOutcome(String image, PodOutcome outcome) {
        outcomes.put(image, outcome);
    }

    static boolean isReady(KubeObject pod) {
        return pod.condition("Ready").isTrue();
    }

    static ObjectNode condition(String type, boolean holds, KubeObject object) {
        return Json.object()
                .put("type", type)
                .put("status", holds ? "True" : "False")
                .put("lastTransitionTime", object.text("/metadata/creationTimestamp"));
    }

    ObjectNode of(KubeObject pod) {
        PodOutcome outcome = pod.items("/spec/containers").stream()
                .map(container -> Json.text(container, "/image"))
                .map(image -> outcomes.getOrDefault(image, PodOutcome.ofImage(image)))
                .filter(each -> each != PodOutcome.HEALTHY)
                .findFirst()
                .orElse(PodOutcome.HEALTHY);
        if (outcome == PodOutcome.CROWDED) {
            ObjectNode pending = Json.object().put("phase", "Pending");
            pending.putArray("conditions")
                    .add(condition("PodScheduled", false, pod)
                            .put("reason", "Unschedulable")
                            .put("message", "0/1 nodes are available: 1 Insufficient cpu."));
            return pending;
        }
        boolean runsOnce = pod.text("/spec/restartPolicy").matches("Never|OnFailure");
        boolean ready = outcome == PodOutcome.HEALTHY && !runsOnce;
        String started = pod.text("/metadata/creationTimestamp");
        ObjectNode status = Json.object().put("startTime", started);
        ObjectNode state = Json.object();
        if (ready || outcome == PodOutcome.SLOW) {
            status.put("phase", "Running");
            state.putObject("running").put("startedAt", started);
        } else if (runsOnce) {
            boolean passed = outcome == PodOutcome.HEALTHY;
            status.put("phase", passed ? "Succeeded" : "Failed");
            state.putObject("terminated")
                    .put("exitCode", passed ? 0 : 1)
                    .put("reason", passed ? "Completed" : "Error")
                    .put("startedAt", started)
                    .put("finishedAt", started);
        } else {
            status.put("phase", "Pending");
            state.putObject("waiting").put("reason", "InvalidImageName").put("message", "invalid reference format");
        }
        status.putArray("conditions")
                .add(condition("PodScheduled", true, pod))
                .add(condition("Initialized", true, pod))
                .add(condition("ContainersReady", ready, pod))
                .add(condition(
                        "Ready", ready && pod.items("/spec/readinessGates").isEmpty(), pod));
        pod.items("/spec/containers")
                .forEach(container -> status.withArrayProperty("containerStatuses")
                        .addObject()
                        .put("name", Json.text(container, "/name"))
                        .put("image", Json.text(container, "/image"))
                        .put("ready", ready)
                        .put("started", state.has("running"))
                        .put("restartCount", 0)
                        .set("state", state));
        return status;
    }
}
