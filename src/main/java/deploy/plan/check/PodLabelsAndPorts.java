package deploy.plan.check;

import deploy.argo.Rollouts;
import deploy.model.KubeObject;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * What a Service sees of a pod.
 *
 * @param ports the named ones, as http/TCP
 */
record PodLabelsAndPorts(Map<String, String> labels, Set<String> ports) {
    /** Controllers set these, and their values cannot be told from a template. */
    private static final Set<String> CONTROLLERS_LABELS = Set.of(
            "pod-template-hash",
            Rollouts.HASH_LABEL,
            "controller-revision-hash",
            "statefulset.kubernetes.io/pod-name",
            "apps.kubernetes.io/pod-index",
            "job-name",
            "batch.kubernetes.io/job-name",
            "batch.kubernetes.io/job-completion-index");

    /** @param pod or a template */
    static PodLabelsAndPorts of(JsonNode pod) {
        Set<String> names = Set.copyOf(Lists.flatMap(containers(pod), PodLabelsAndPorts::namedPorts));
        return new PodLabelsAndPorts(Json.strings(pod, "/metadata/labels"), names);
    }

    /** @param pod or a template */
    static List<JsonNode> containers(JsonNode pod) {
        return Lists.concat(Json.items(pod, "/spec/containers"), Json.items(pod, "/spec/initContainers"));
    }

    private static List<String> namedPorts(JsonNode container) {
        List<JsonNode> named = Lists.filter(
                Json.items(container, "/ports"),
                port -> !Json.text(port, "/name").isEmpty());
        return Lists.map(named, port -> portName(port, "/name"));
    }

    /** The pods that the workload will have after the change. */
    static PodLabelsAndPorts next(ObjectChange workload) {
        return of(workload.workload().orElseThrow().template());
    }

    /** The selector without the labels that controllers set. */
    static Map<String, String> selector(KubeObject service) {
        Map<String, String> selector = Json.strings(service.json(), "/spec/selector");
        selector.keySet().removeAll(CONTROLLERS_LABELS);
        return selector;
    }

    /** The Service's target ports that are given by name. */
    static List<String> namedTargets(KubeObject service) {
        Predicate<JsonNode> named = port -> !Json.text(port, "/targetPort").matches("\\d*");
        return Lists.map(Lists.filter(service.items("/spec/ports"), named), port -> portName(port, "/targetPort"));
    }

    private static String portName(JsonNode port, String field) {
        String protocol = Json.text(port, "/protocol");
        return Json.text(port, field) + "/" + (protocol.isEmpty() ? "TCP" : protocol);
    }

    /** The pod that follows this one. What webhooks, controllers and the pod itself have added is added again. */
    PodLabelsAndPorts successor(PodLabelsAndPorts oldTemplate, PodLabelsAndPorts newTemplate) {
        PodLabelsAndPorts added = without(oldTemplate);
        Map<String, String> nextLabels = new HashMap<>(added.labels);
        Set<String> nextPorts = new HashSet<>(Lists.concat(added.ports, newTemplate.ports));
        newTemplate.labels.forEach((key, value) -> {
            if (!value.equals(oldTemplate.labels.get(key)) || !nextLabels.containsKey(key)) {
                nextLabels.put(key, value);
            }
        });
        return new PodLabelsAndPorts(nextLabels, nextPorts);
    }

    PodLabelsAndPorts without(PodLabelsAndPorts other) {
        PodLabelsAndPorts rest = new PodLabelsAndPorts(new HashMap<>(labels), new HashSet<>(ports));
        rest.labels.entrySet().removeAll(other.labels.entrySet());
        rest.ports.removeAll(other.ports);
        return rest;
    }

    boolean isEmpty() {
        return labels.isEmpty() && ports.isEmpty();
    }

    boolean isSelectedBy(KubeObject service) {
        return labels.entrySet().containsAll(selector(service).entrySet());
    }

    /** A pod that has none of the Service's ports is no endpoint, except that a headless Service still lists it in DNS. */
    boolean isEndpointOf(KubeObject service) {
        List<String> named = namedTargets(service);
        boolean byNumber =
                named.isEmpty() || named.size() < service.items("/spec/ports").size();
        boolean headless = service.text("/spec/clusterIP").equals("None");
        return isSelectedBy(service) && (byNumber || headless || Lists.any(named, ports::contains));
    }
}
