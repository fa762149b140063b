package deploy.plan.delete;

import deploy.graph.Reference;
import deploy.graph.Services;
import deploy.graph.Workload;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.DeletionDecision.Retained;
import deploy.plan.delete.DeletionDecision.Retained.Reason;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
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
            List<KubeObject> pods = Lists.filter(of(new Workload(hook)), pod -> !pod.isTerminating());
            return Lists.any(pods, pod -> isRunning(pod, hook.podSpec()) || isConcluding(pod, hook));
        } catch (ApiException e) {
            if (e.isForbidden()) {
                return true;
            }
            throw e;
        }
    }

    private static boolean hasEnded(KubeObject job) {
        return Stream.of("Complete", "Failed", "FailureTarget")
                .map(job::condition)
                .anyMatch(Condition::isTrue);
    }

    /** A pod's containers succeed a moment before the pod says so, and the pod a moment before its Job. */
    private static boolean isConcluding(KubeObject pod, KubeObject job) {
        List<JsonNode> containers = pod.items("/status/containerStatuses");
        return job.number("/spec/completions", 1) == 1
                && !containers.isEmpty()
                && containers.stream().allMatch(status -> Json.number(status, "/state/terminated/exitCode", 1) == 0);
    }

    List<KubeObject> of(Workload workload) {
        Selector selector = Selector.byLabels(workload.podSelector());
        return Lists.filter(client.list(ApiResource.PODS, workload.id().namespace(), selector), workload::controls);
    }

    /** The Service's ready endpoints; none if the account may not list pods. */
    public List<KubeObject> readyBehind(KubeObject service) {
        List<KubeObject> pods = running(service.namespace(), Services.selectorText(Services.selector(service)));
        return Lists.filter(pods, pod -> pod.condition("Ready").isTrue());
    }

    /** Whether one of the pods belongs to none of the leaving objects. */
    public static boolean anyStays(List<KubeObject> pods, List<KubeObject> leaving) {
        return pods.stream().anyMatch(pod -> leaving.stream().noneMatch(object -> new Workload(object).controls(pod)));
    }

    boolean mountAnyOf(List<KubeObject> pvcs) {
        Set<String> namespaces = Set.copyOf(Lists.map(pvcs, KubeObject::namespace));
        List<KubeObject> pods = Lists.flatMap(namespaces, namespace -> running(namespace, ""));
        return Lists.any(pods, pod -> Lists.any(pvcs, pvc -> new Workload(pod).mounts(pvc.id())));
    }

    /** The candidates that running pods of the workloads which stay still require, as behind a partition. */
    List<Retained> using(List<PruneCandidate> candidates, ReleaseObjects release) {
        Map<ObjectId, KubeObject> wanted = new HashMap<>();
        for (PruneCandidate each : candidates) {
            if (RequiredObjects.isRetainable(each.id()) || each.id().is("ServiceAccount")) {
                wanted.put(each.id(), each.live());
            }
        }
        // The revision that named an object which was retained earlier may be long gone.
        boolean anyRetained = Lists.any(wanted.keySet(), release::wasRetained);
        List<KubeObject> gone = new ArrayList<>();
        Map<ObjectId, String> selectors = new HashMap<>();
        for (Workload old : release.before().workloads().toList()) {
            if (!release.after().has(old.id())) {
                gone.add(old.object());
            } else if (anyRetained || required(old.object()).anyMatch(wanted::containsKey)) {
                String selector = old.podSelector();
                selectors.put(old.id(), selector.isEmpty() ? Services.selectorText(old.podLabels()) : selector);
            }
        }
        Map<ObjectId, Retained> retained = new LinkedHashMap<>();
        List<KubeObject> pods = Parallel.flatMap(
                selectors.entrySet(), each -> running(each.getKey().namespace(), each.getValue()));
        for (KubeObject pod : Lists.filter(pods, each -> anyStays(List.of(each), gone))) {
            String why = pod.id() + " still uses it, so a later run deletes it";
            required(pod)
                    .flatMap(id -> Stream.ofNullable(wanted.get(id)))
                    .forEach(live -> retained.putIfAbsent(live.id(), new Retained(live, Reason.OLD_PODS, why)));
        }
        return List.copyOf(retained.values());
    }

    private static Stream<ObjectId> required(KubeObject workload) {
        return Reference.ofPods(workload).stream()
                .filter(reference -> !reference.optional())
                .map(Reference::target);
    }

    /** The running pods with these labels; none if the account may not list pods. */
    private List<KubeObject> running(String namespace, String labels) {
        Supplier<List<KubeObject>> list = () -> client.list(ApiResource.PODS, namespace, Selector.byLabels(labels));
        List<KubeObject> pods = ApiException.unlessForbidden(list).orElse(List.of());
        return Lists.filter(pods, pod -> pod.text("/status/phase").equals("Running") && !pod.isTerminating());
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
