package deploy.plan.check;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.plan.HookAccess;
import deploy.util.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The ways in which a Service gets endpoints that no template shows. */
record UnseenPods(Outlook outlook, HookAccess preHooks) {
    /**
     * @param behind the workloads whose pods it has now
     * @param lacksLabels whether its selector matches nothing, as opposed to its ports
     */
    boolean mayReach(KubeObject service, List<Transition> behind, boolean lacksLabels) {
        boolean jobsMayDeploy = outlook.objects().anyMatch(object -> object.is("Job") || object.is("Pod"))
                && Stream.of("pods", "deployments", "statefulsets").anyMatch(kind -> outlook.grants(kind, "create"));
        return outlook.instructsOperator()
                || jobsMayDeploy
                || behind.stream().anyMatch(each -> mayBeAddedTo(each, service, lacksLabels))
                || preHooks.mayWrite(ApiResource.DEPLOYMENTS, service.namespace())
                || preHooks.mayWrite(ApiResource.PODS, service.namespace());
    }

    /** An injector, a Rollout or the pod itself may add what a template lacks. */
    private boolean mayBeAddedTo(Transition workload, KubeObject service, boolean lacksLabels) {
        JsonNode before = workload.workloadBefore().orElseThrow().template();
        JsonNode after = workload.workload().orElseThrow().template();
        boolean injects = outlook.changesMutation(service.namespace())
                || Stream.of("/metadata/annotations", "/metadata/labels")
                        .anyMatch(map -> asksForMore(Json.strings(before, map), Json.strings(after, map)));
        if (!lacksLabels) {
            return injects;
        }
        Map<String, String> lacking = PodLabelsAndPorts.selector(service);
        lacking.entrySet().removeAll(PodLabelsAndPorts.of(after).labels().entrySet());
        Set<String> declared = Stream.of(before, after)
                .flatMap(template -> PodLabelsAndPorts.of(template).labels().keySet().stream())
                .collect(Collectors.toSet());
        boolean byRollout = workload.after().at("/spec/strategy").findValues("labels").stream()
                .anyMatch(labels -> Json.strings(labels, "").entrySet().containsAll(lacking.entrySet()));
        return byRollout
                || (lacking.keySet().stream().noneMatch(declared::contains)
                        && (injects || outlook.grants("pods", "patch", "update")));
    }

    /** Injectors are switched on by a key with their own prefix, as sidecar.istio.io/inject is. */
    private static boolean asksForMore(Map<String, String> before, Map<String, String> after) {
        return after.entrySet().stream()
                .filter(entry -> !entry.getValue().equals(before.get(entry.getKey())))
                .map(Map.Entry::getKey)
                .anyMatch(key -> !key.matches("(?i).*(checksum|hash).*|(app\\.kubernetes\\.io|helm\\.sh|deploy)/.*")
                        && (key.contains("/") || key.contains("inject") || !before.containsKey(key)));
    }
}
