package deploy.plan.check;

import deploy.argo.Rollouts;
import deploy.graph.Services;
import deploy.graph.Workload;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import deploy.util.Parallel;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Finds a Service that would lose its endpoints while the workload behind it stays.
 *
 * @param admitted the new pods as admission would leave them, which only a Service that seems lost waits for
 */
record ServiceEndpoints(KubeClient client, PlannedState planned, Supplier<List<KubeObject>> admitted) {
    private static final List<ApiResource> WORKLOADS = List.of(ApiResource.DEPLOYMENTS, ApiResource.STATEFUL_SETS);

    /** Of a Service of the release. It costs no request unless its selector, its targets or their pods change. */
    Optional<CheckResult> check(ObjectChange service) {
        KubeObject after = service.after();
        return service.live()
                .filter(before -> selectsPods(before) && selectsPods(after))
                .filter(before -> !PodLabelsAndPorts.selector(before).equals(PodLabelsAndPorts.selector(after))
                        || !PodLabelsAndPorts.namedTargets(before).equals(PodLabelsAndPorts.namedTargets(after))
                        || before.items("/spec/ports").size()
                                > after.items("/spec/ports").size()
                        || planned.workloads().anyMatch(workload -> turnsAwayFrom(before, workload)))
                .flatMap(before -> compare(before, after));
    }

    /** The namespaces in which a workload's pods lose a label or a named port. */
    List<String> namespacesOfChangingPods() {
        return planned.workloads()
                .filter(each -> each.liveWorkload()
                        .map(old -> PodLabelsAndPorts.of(old.template()))
                        .filter(old -> !face(each)
                                        .labels()
                                        .entrySet()
                                        .containsAll(old.labels().entrySet())
                                || !face(each).ports().containsAll(old.ports()))
                        .isPresent())
                .map(each -> each.id().namespace())
                .distinct()
                .toList();
    }

    /** Of the Services that others keep in front of the release's pods. They may be about to follow, so it only warns. */
    List<CheckResult> checkOthers(String namespace) {
        return client.list(ApiResource.SERVICES, namespace, Selector.ALL).stream()
                .filter(service -> selectsPods(service) && planned.isForeign(service))
                .filter(service -> planned.workloads().anyMatch(workload -> turnsAwayFrom(service, workload)))
                .flatMap(service -> compare(service, service).stream())
                .map(CheckResult::asWarning)
                .toList();
    }

    private static boolean selectsPods(KubeObject service) {
        return !Services.selector(service).isEmpty();
    }

    /** Whether the workload's pods lose a label or a port that this Service asks for. */
    private static boolean turnsAwayFrom(KubeObject service, ObjectChange workload) {
        PodLabelsAndPorts next = face(workload);
        return workload.id().namespace().equals(service.namespace())
                && !workload.policy().skip()
                && workload.liveWorkload().stream()
                        .map(old -> PodLabelsAndPorts.of(old.template()))
                        .anyMatch(old -> PodLabelsAndPorts.selector(service).entrySet().stream()
                                        .anyMatch(label -> old.labels()
                                                        .entrySet()
                                                        .contains(label)
                                                && !next.labels().entrySet().contains(label))
                                || PodLabelsAndPorts.namedTargets(service).stream()
                                        .anyMatch(port -> old.ports().contains(port)
                                                && !next.ports().contains(port)));
    }

    private static PodLabelsAndPorts face(ObjectChange workload) {
        return PodLabelsAndPorts.of(workload.workload().orElseThrow().template());
    }

    private Optional<CheckResult> compare(KubeObject before, KubeObject after) {
        List<KubeObject> pods = Parallel.map(
                        Stream.of(before, after)
                                .map(ServiceEndpoints::selectorText)
                                .distinct()
                                .toList(),
                        labels -> client.list(ApiResource.PODS, after.namespace(), Selector.byLabels(labels)))
                .stream()
                .flatMap(List::stream)
                .filter(pod ->
                        !pod.isTerminating() && !pod.text("/status/phase").matches("Succeeded|Failed"))
                .toList();
        List<KubeObject> serving =
                pods.stream().filter(pod -> serves(before, pod) && stays(pod)).toList();
        if (serving.isEmpty()) {
            return Optional.empty();
        }
        List<PodLabelsAndPorts> next =
                new ArrayList<>(pods.stream().map(this::successor).toList());
        next.addAll(templates(planned.objects(), after.namespace()));
        if (loss(before, after, serving, next).isEmpty()) {
            return Optional.empty();
        }
        // Only a Service that seems lost pays for a second look.
        admitted.get().stream()
                .filter(pod -> pod.namespace().equals(after.namespace()))
                .forEach(pod -> next.add(PodLabelsAndPorts.of(pod.json())));
        next.addAll(templates(
                Parallel.map(WORKLOADS, kind -> othersWorkloads(kind, after.namespace())).stream()
                        .flatMap(List::stream),
                after.namespace()));
        return loss(before, after, serving, next);
    }

    private Optional<CheckResult> loss(
            KubeObject before, KubeObject after, List<KubeObject> serving, List<PodLabelsAndPorts> next) {
        List<ObjectChange> behind =
                serving.stream().flatMap(pod -> owner(pod).stream()).distinct().toList();
        String stays = behind.isEmpty()
                ? "its pods keep running"
                : Words.some(behind.stream().map(ObjectChange::id).toList())
                        + (behind.size() == 1 ? " stays" : " stay");
        List<PodLabelsAndPorts> selected =
                next.stream().filter(pod -> pod.isSelectedBy(after)).toList();
        List<String> missing = PodLabelsAndPorts.namedTargets(after).stream()
                .filter(port -> selected.stream().noneMatch(pod -> pod.ports().contains(port)))
                .toList();
        String noPort = "no pod would have a port named " + Words.some(missing).replace("/TCP", "");
        if (selected.stream().noneMatch(pod -> pod.isEndpointOf(after))) {
            String why = selected.isEmpty() ? "no pod would match its selector " + selectorText(after) : noPort;
            return Optional.of(new CheckResult(
                    after.id(),
                    "it would lose all its endpoints while " + stays + ": " + why,
                    !behind.isEmpty() && !mayGetOtherPods(after, behind, selected.isEmpty())));
        }
        boolean wasMissing = missing.stream()
                .allMatch(port -> PodLabelsAndPorts.namedTargets(before).contains(port)
                        && serving.stream()
                                .noneMatch(pod ->
                                        PodLabelsAndPorts.of(pod.json()).ports().contains(port)));
        return wasMissing
                ? Optional.empty()
                : Optional.of(
                        new CheckResult(after.id(), "one of its ports would have no endpoints: " + noPort, false));
    }

    /** @param lacksLabels whether the selector matches nothing, as opposed to the ports */
    private boolean mayGetOtherPods(KubeObject service, List<ObjectChange> behind, boolean lacksLabels) {
        return behind.stream().anyMatch(each -> mayBeAddedTo(each, service, lacksLabels))
                || Stream.concat(Stream.of(ApiResource.PODS), WORKLOADS.stream())
                        .anyMatch(kind -> planned.mayChangeFirst(kind, service.namespace()));
    }

    /** A sidecar injector, a Rollout or the pod itself may add the label or port that a template lacks. */
    private boolean mayBeAddedTo(ObjectChange workload, KubeObject service, boolean lacksLabels) {
        JsonNode before = workload.liveWorkload().orElseThrow().template();
        JsonNode after = workload.workload().orElseThrow().template();
        boolean injects = planned.changesMutation(service.namespace())
                || Stream.of("/metadata/annotations", "/metadata/labels")
                        .anyMatch(map -> mayEnableInjector(Json.strings(before, map), Json.strings(after, map)));
        if (!lacksLabels) {
            return injects;
        }
        Map<String, String> lacking = PodLabelsAndPorts.selector(service);
        lacking.entrySet().removeAll(PodLabelsAndPorts.of(after).labels().entrySet());
        boolean declared = Stream.of(before, after)
                .flatMap(template -> PodLabelsAndPorts.of(template).labels().keySet().stream())
                .anyMatch(lacking::containsKey);
        return Rollouts.addsLabels(workload.after(), lacking)
                || (!declared && (injects || planned.grants(ApiResource.PODS, "patch", "update")));
    }

    /** Injectors are switched on by a key with their own prefix, as sidecar.istio.io/inject is. */
    private static boolean mayEnableInjector(Map<String, String> before, Map<String, String> after) {
        return after.entrySet().stream()
                .filter(entry -> !entry.getValue().equals(before.get(entry.getKey())))
                .map(Map.Entry::getKey)
                .anyMatch(key -> !key.matches("(?i).*(checksum|hash).*|(app\\.kubernetes\\.io|helm\\.sh|deploy)/.*")
                        && (key.contains("/") || !before.containsKey(key)));
    }

    private static boolean serves(KubeObject service, KubeObject pod) {
        return (pod.condition("Ready").isTrue() || service.flag("/spec/publishNotReadyAddresses"))
                && pod.labels()
                        .entrySet()
                        .containsAll(
                                Json.strings(service.json(), "/spec/selector").entrySet())
                && PodLabelsAndPorts.of(pod.json()).isEndpointOf(service);
    }

    private Optional<ObjectChange> owner(KubeObject pod) {
        return planned.workloads()
                .filter(each -> each.workload().orElseThrow().controls(pod))
                .findFirst();
    }

    private boolean stays(KubeObject pod) {
        return owner(pod)
                .map(each ->
                        !each.policy().skip() && each.workload().orElseThrow().wantsPods())
                .orElseGet(() -> planned.leaving().stream()
                        .flatMap(object -> Workload.of(object).stream())
                        .noneMatch(workload -> workload.controls(pod)));
    }

    private PodLabelsAndPorts successor(KubeObject pod) {
        PodLabelsAndPorts face = PodLabelsAndPorts.of(pod.json());
        return owner(pod)
                .filter(each ->
                        each.workload().orElseThrow().rollsPods() || each.id().is("Pod"))
                .flatMap(each -> each.liveWorkload()
                        .map(old -> face.successor(PodLabelsAndPorts.of(old.template()), face(each))))
                .orElse(face);
    }

    /** Whatever has a pod template counts, at zero replicas too: pointing a Service at it is no mistake. */
    private static List<PodLabelsAndPorts> templates(Stream<KubeObject> objects, String namespace) {
        return objects.filter(object ->
                        object.namespace().equals(namespace) && object.podSpec().isObject())
                .map(object -> PodLabelsAndPorts.of(new Workload(object).template()))
                .toList();
    }

    private List<KubeObject> othersWorkloads(ApiResource kind, String namespace) {
        return Checks.orNothing(() -> client.list(kind, namespace, Selector.ALL).stream()
                .filter(planned::isForeign)
                .toList());
    }

    private static String selectorText(KubeObject service) {
        return Services.selectorText(PodLabelsAndPorts.selector(service));
    }
}
