package deploy.plan.delete;

import deploy.graph.Reference;
import deploy.graph.Services;
import deploy.graph.Workload;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import deploy.util.Parallel;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads from the pods themselves what a workload is doing and using. */
public record RunningPods(KubeClient client) {
    /** Whether one of a hook's own containers runs. An injected sidecar, which may never end, does not count. */
    boolean areAtWorkFor(KubeObject hook) {
        if (hook.is("Pod")) {
            return isRunning(hook, hook.podSpec());
        }
        if (!hook.is("Job") || hasEnded(hook)) {
            return false;
        }
        try {
            return of(new Workload(hook)).stream()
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

    List<KubeObject> of(Workload workload) {
        return client
                .list(ApiResource.PODS, workload.id().namespace(), Selector.byLabels(workload.podSelector()))
                .stream()
                .filter(workload::controls)
                .toList();
    }

    /** The Service's ready endpoints; none if the account may not list pods. */
    public List<KubeObject> readyBehind(KubeObject service) {
        return running(service.namespace(), Services.selectorText(Services.selector(service))).stream()
                .filter(pod -> pod.condition("Ready").isTrue())
                .toList();
    }

    /** Whether one of the pods belongs to none of the leaving objects. */
    public static boolean anyStays(List<KubeObject> pods, List<KubeObject> leaving) {
        return pods.stream().anyMatch(pod -> leaving.stream().noneMatch(object -> new Workload(object).controls(pod)));
    }

    boolean mountAnyOf(List<KubeObject> pvcs) {
        return pvcs.stream()
                .map(KubeObject::namespace)
                .distinct()
                .flatMap(namespace -> running(namespace, "").stream())
                .anyMatch(pod -> pvcs.stream().anyMatch(pvc -> new Workload(pod).mounts(pvc.id())));
    }

    /** The candidates that running pods of the workloads which stay still require, as behind a partition. */
    List<DeletionDecision.Retained> using(List<PruneCandidate> candidates, ReleaseObjects release) {
        Map<ObjectId, KubeObject> wanted = new HashMap<>();
        candidates.stream()
                .filter(candidate -> RequiredObjects.isRetainable(candidate.id())
                        || candidate.id().is("ServiceAccount"))
                .forEach(candidate -> wanted.put(candidate.id(), candidate.live()));
        // The revision that named an object which was retained earlier may be long gone.
        boolean anyRetained = wanted.keySet().stream().anyMatch(release::wasRetained);
        Map<Boolean, List<Workload>> stays = release.before()
                .workloads()
                .collect(Collectors.partitioningBy(old -> release.after().has(old.id())));
        List<KubeObject> gone = stays.getOrDefault(false, List.of()).stream()
                .map(Workload::object)
                .toList();
        Map<ObjectId, String> selectors = new HashMap<>();
        stays.getOrDefault(true, List.of()).stream()
                .filter(old -> anyRetained || required(old.object()).anyMatch(wanted::containsKey))
                .forEach(old -> selectors.put(
                        old.id(),
                        old.podSelector().isEmpty() ? Services.selectorText(old.podLabels()) : old.podSelector()));
        Map<ObjectId, DeletionDecision.Retained> retained = new LinkedHashMap<>();
        Parallel.map(selectors.entrySet(), each -> running(each.getKey().namespace(), each.getValue())).stream()
                .flatMap(List::stream)
                .filter(pod -> anyStays(List.of(pod), gone))
                .forEach(pod -> required(pod)
                        .flatMap(id -> Stream.ofNullable(wanted.get(id)))
                        .forEach(live -> retained.putIfAbsent(
                                live.id(),
                                new DeletionDecision.Retained(
                                        live,
                                        DeletionDecision.Retained.Reason.OLD_PODS,
                                        pod.id() + " still uses it, so a later run deletes it"))));
        return List.copyOf(retained.values());
    }

    private static Stream<ObjectId> required(KubeObject workload) {
        return Reference.ofPods(workload).stream()
                .filter(reference -> !reference.optional())
                .map(Reference::target);
    }

    /** None if the account may not list pods. */
    private List<KubeObject> running(String namespace, String labels) {
        return ApiException.unlessForbidden(() -> client.list(ApiResource.PODS, namespace, Selector.byLabels(labels)))
                .orElse(List.of())
                .stream()
                .filter(pod -> !pod.isTerminating() && pod.text("/status/phase").equals("Running"))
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
