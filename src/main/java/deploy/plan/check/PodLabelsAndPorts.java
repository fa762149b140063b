package deploy.plan.check;

import deploy.argo.Rollouts;
import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
        return new PodLabelsAndPorts(
                Json.strings(pod, "/metadata/labels"),
                Stream.of("/spec/containers", "/spec/initContainers")
                        .flatMap(list -> Json.items(pod, list).stream())
                        .flatMap(container -> Json.items(container, "/ports").stream())
                        .filter(port -> !Json.text(port, "/name").isEmpty())
                        .map(port -> portName(port, "/name"))
                        .collect(Collectors.toSet()));
    }

    /** The selector without the labels that controllers set. */
    static Map<String, String> selector(KubeObject service) {
        Map<String, String> selector = Json.strings(service.json(), "/spec/selector");
        selector.keySet().removeAll(CONTROLLERS_LABELS);
        return selector;
    }

    /** The Service's target ports that are given by name. */
    static List<String> namedTargets(KubeObject service) {
        return service.items("/spec/ports").stream()
                .filter(port -> !Json.text(port, "/targetPort").matches("\\d*"))
                .map(port -> portName(port, "/targetPort"))
                .toList();
    }

    private static String portName(JsonNode port, String field) {
        String protocol = Json.text(port, "/protocol");
        return Json.text(port, field) + "/" + (protocol.isEmpty() ? "TCP" : protocol);
    }

    /** The pod that follows this one. What webhooks, controllers and the pod itself have added is added again. */
    PodLabelsAndPorts successor(PodLabelsAndPorts oldTemplate, PodLabelsAndPorts newTemplate) {
        Map<String, String> nextLabels = new HashMap<>(labels);
        nextLabels.entrySet().removeAll(oldTemplate.labels.entrySet());
        Set<String> nextPorts = new HashSet<>(ports);
        nextPorts.removeAll(oldTemplate.ports);
        nextPorts.addAll(newTemplate.ports);
        newTemplate.labels.forEach((key, value) -> {
            if (!value.equals(oldTemplate.labels.get(key)) || !nextLabels.containsKey(key)) {
                nextLabels.put(key, value);
            }
        });
        return new PodLabelsAndPorts(nextLabels, nextPorts);
    }

    boolean isSelectedBy(KubeObject service) {
        return labels.entrySet().containsAll(selector(service).entrySet());
    }

    /** Selected, and with at least one of the Service's ports. */
    boolean isEndpointOf(KubeObject service) {
        List<String> named = namedTargets(service);
        return isSelectedBy(service)
                && (named.isEmpty()
                        || named.size() < service.items("/spec/ports").size()
                        || named.stream().anyMatch(ports::contains));
    }
}
