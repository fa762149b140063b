package deploy.plan.delete;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads from pods whether a workload is at work. */
record RunningPods(KubeClient client) {
    /** Whether one of a hook's own containers runs. An injected sidecar, which may never end, does not count. */
    boolean areAtWorkFor(KubeObject hook) {
        if (hook.is("Pod")) {
            return isRunning(hook, hook.podSpec());
        }
        if (!hook.is("Job") || hasEnded(hook)) {
            return false;
        }
        try {
            return of(hook).stream()
                    .anyMatch(
                            pod -> !pod.isTerminating() && (isRunning(pod, hook.podSpec()) || isConcluding(pod, hook)));
        } catch (ApiException e) {
            if (e.isForbidden()) {
                return true;
            }
            throw e;
        }
    }

    private static boolean hasEnded(KubeObject job) {
        return job.items("/status/conditions").stream()
                .anyMatch(condition -> Json.text(condition, "/type").matches("Complete|Failed|FailureTarget")
                        && Json.text(condition, "/status").equals("True"));
    }

    /** A pod's containers succeed a moment before the pod says so, and the pod a moment before its Job. */
    private static boolean isConcluding(KubeObject pod, KubeObject job) {
        List<JsonNode> containers = pod.items("/status/containerStatuses");
        return job.number("/spec/completions", 1) == 1
                && !containers.isEmpty()
                && containers.stream().allMatch(status -> Json.number(status, "/state/terminated/exitCode", 1) == 0);
    }

    /** The pods that the workload controls, through its ReplicaSets if it is a Deployment. */
    List<KubeObject> of(KubeObject workload) {
        Selector selector =
                Selector.byLabels(Json.strings(workload.json(), "/spec/selector/matchLabels").entrySet().stream()
                        .map(label -> label.getKey() + "=" + label.getValue())
                        .collect(Collectors.joining(",")));
        Set<String> owners = new HashSet<>(Set.of(workload.uid()));
        if (workload.is("Deployment")) {
            client.list(ApiResource.REPLICA_SETS, workload.namespace(), selector).stream()
                    .filter(set -> set.controller().equals(workload.uid()))
                    .forEach(set -> owners.add(set.uid()));
        }
        return client.list(ApiResource.PODS, workload.namespace(), selector).stream()
                .filter(pod -> owners.contains(pod.controller()))
                .toList();
    }

    /** Counts only the containers that `spec` names, and none that is declared as a sidecar. */
    static boolean isRunning(KubeObject pod, JsonNode spec) {
        Set<String> names = Stream.of("/initContainers", "/containers")
                .flatMap(list -> Json.items(spec, list).stream())
                .filter(container -> !Json.text(container, "/restartPolicy").equals("Always"))
                .map(container -> Json.text(container, "/name"))
                .collect(Collectors.toSet());
        return Stream.of("/status/initContainerStatuses", "/status/containerStatuses")
                .flatMap(list -> pod.items(list).stream())
                .anyMatch(status -> names.contains(Json.text(status, "/name"))
                        && status.path("state").has("running"));
    }
}
