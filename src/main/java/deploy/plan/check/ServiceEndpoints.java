package deploy.plan.check;

import deploy.argo.Rollouts;
import deploy.graph.Services;
import deploy.graph.Workload;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.fields.ObjectChange;
import deploy.readiness.PodPhase;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Parallel;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Finds a Service that would lose its endpoints while the workload behind it stays.
 *
 * @param admitted each workload's trial pod as admission left it, which only a Service that seems lost waits for
 * @param narrowing the workloads whose pods lose a label or a named port
 */
record ServiceEndpoints(
        KubeClient client,
        PlannedState planned,
        Supplier<Map<ObjectId, KubeObject>> admitted,
        List<ObjectChange> narrowing) {
    private static final List<ApiResource> WORKLOADS =
            List.of(ApiResource.DEPLOYMENTS, ApiResource.STATEFUL_SETS, ApiResource.DAEMON_SETS);

    ServiceEndpoints(KubeClient client, PlannedState planned, Supplier<Map<ObjectId, KubeObject>> admitted) {
        this(
                client,
                planned,
                admitted,
                planned.workloads().filter(ServiceEndpoints::narrows).toList());
    }

    private static boolean narrows(ObjectChange workload) {
        return !workload.policy().skip() && !dropped(workload).isEmpty();
    }

    /** Checks a Service of the release. That costs no request unless its selector, its targets or their pods change. */
    Optional<CheckResult> check(ObjectChange service) {
        KubeObject after = service.after();
        return service.live()
                .filter(before -> selectsPods(before) && selectsPods(after))
                .filter(before -> changesTargets(before, after) || losesPods(before))
                .flatMap(before -> compare(before, after));
    }

    private static boolean changesTargets(KubeObject before, KubeObject after) {
        return !PodLabelsAndPorts.selector(before).equals(PodLabelsAndPorts.selector(after))
                || !PodLabelsAndPorts.namedTargets(before).equals(PodLabelsAndPorts.namedTargets(after))
                || before.items("/spec/ports").size()
                        > after.items("/spec/ports").size();
    }

    /** The namespaces in which a workload's pods lose a label or a named port. */
    Set<String> namespacesOfChangingPods() {
        return new LinkedHashSet<>(Lists.map(narrowing, each -> each.id().namespace()));
    }

    /** Checks others' Services for the release's pods. Their owners may be about to update them, so this only warns. */
    List<CheckResult> checkOthers(String namespace) {
        List<KubeObject> services = planned.foreign(client, ApiResource.SERVICES, namespace);
        List<KubeObject> affected = Lists.filter(services, each -> selectsPods(each) && losesPods(each));
        return Lists.mapPresent(affected, service -> compare(service, service).map(CheckResult::asWarning));
    }

    private static boolean selectsPods(KubeObject service) {
        return !Services.selector(service).isEmpty();
    }

    /** Whether the pods of a workload lose a label or a port that this Service asks for. */
    private boolean losesPods(KubeObject service) {
        Map<String, String> selector = PodLabelsAndPorts.selector(service);
        List<String> targets = PodLabelsAndPorts.namedTargets(service);
        return narrowing.stream()
                .filter(each -> each.id().namespace().equals(service.namespace()))
                .map(ServiceEndpoints::dropped)
                .anyMatch(lost -> Lists.any(selector.entrySet(), lost.labels().entrySet()::contains)
                        || Lists.any(targets, lost.ports()::contains));
    }

    /** The labels and named ports that the workload's pods have now, and will not have. */
    private static PodLabelsAndPorts dropped(ObjectChange workload) {
        JsonNode old = workload.liveWorkload().map(Workload::template).orElseGet(Json::object);
        return PodLabelsAndPorts.of(old).without(PodLabelsAndPorts.next(workload));
    }

    private Optional<CheckResult> compare(KubeObject before, KubeObject after) {
        String namespace = after.namespace();
        Set<String> selectors = new LinkedHashSet<>(List.of(selectorText(before), selectorText(after)));
        List<KubeObject> pods = Parallel.flatMap(selectors, labels -> livePods(namespace, labels));
        List<KubeObject> serving = Lists.filter(pods, pod -> serves(before, pod) && stays(pod));
        if (serving.isEmpty()) {
            return Optional.empty();
        }
        List<PodLabelsAndPorts> next = new ArrayList<>(Lists.map(pods, this::successor));
        next.addAll(templates(planned.objects(), namespace));
        if (loss(before, after, serving, next).isEmpty()) {
            return Optional.empty();
        }
        // The admitted pods and others' workloads cost requests, so they are added only if the Service seems lost.
        for (KubeObject pod : Lists.filter(admitted.get().values(), each -> namespace.equals(each.namespace()))) {
            next.add(PodLabelsAndPorts.of(pod.json()));
        }
        List<KubeObject> others = Parallel.flatMap(WORKLOADS, kind -> planned.foreign(client, kind, namespace));
        next.addAll(templates(others.stream(), namespace));
        return loss(before, after, serving, next);
    }

    private List<KubeObject> livePods(String namespace, String labels) {
        return Lists.filter(client.list(ApiResource.PODS, namespace, Selector.byLabels(labels)), PodPhase::isActive);
    }

    private Optional<CheckResult> loss(
            KubeObject before, KubeObject after, List<KubeObject> serving, List<PodLabelsAndPorts> next) {
        List<ObjectChange> behind =
                serving.stream().flatMap(pod -> owner(pod).stream()).distinct().toList();
        String stays = behind.isEmpty()
                ? "its pods keep running"
                : Words.some(Lists.map(behind, ObjectChange::id)) + (behind.size() == 1 ? " stays" : " stay");
        List<PodLabelsAndPorts> selected = Lists.filter(next, pod -> pod.isSelectedBy(after));
        List<String> missing = new ArrayList<>(PodLabelsAndPorts.namedTargets(after));
        selected.forEach(pod -> missing.removeAll(pod.ports()));
        String noPort = "no pod would have a port named " + Words.some(missing).replace("/TCP", "");
        if (selected.stream().noneMatch(pod -> pod.isEndpointOf(after))) {
            String why = selected.isEmpty() ? "no pod would match its selector " + selectorText(after) : noPort;
            boolean certain = !behind.isEmpty()
                    && !new EmptiedService(planned, before, after, behind).looksIntended()
                    && !mayGetOtherPods(after, behind, selected.isEmpty());
            String message = "it would lose all its endpoints while " + stays + ": " + why;
            return Optional.of(new CheckResult(after.id(), message, certain));
        }
        List<String> missingBefore = new ArrayList<>(PodLabelsAndPorts.namedTargets(before));
        serving.forEach(
                pod -> missingBefore.removeAll(PodLabelsAndPorts.of(pod.json()).ports()));
        CheckResult warning = new CheckResult(after.id(), "one of its ports would have no endpoints: " + noPort, false);
        return missingBefore.containsAll(missing) ? Optional.empty() : Optional.of(warning);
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
        // Only a trial pod shows what the cluster's own webhooks add to new pods.
        boolean untried = workload.changesPodTemplate() && !admitted.get().containsKey(workload.id());
        if (!lacksLabels) {
            Set<String> known = PodLabelsAndPorts.of(before).ports();
            return injects || (untried && !known.containsAll(PodLabelsAndPorts.namedTargets(service)));
        }
        Map<String, String> lacking = PodLabelsAndPorts.selector(service);
        lacking.entrySet().removeAll(PodLabelsAndPorts.of(after).labels().entrySet());
        boolean declared = Stream.of(before, after)
                .flatMap(template -> PodLabelsAndPorts.of(template).labels().keySet().stream())
                .anyMatch(lacking::containsKey);
        return Rollouts.addsLabels(workload.after(), lacking)
                || (!declared && (injects || untried || mayLabelItself(workload)));
    }

    /** Patroni and its like label the leader's pod. Their role need not be part of the release. */
    private boolean mayLabelItself(ObjectChange workload) {
        return planned.grants(ApiResource.PODS, "patch", "update")
                || new HookAccess(client, List.of(workload.after()))
                        .mayWrite(ApiResource.PODS, workload.id().namespace());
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
        Map<String, String> selector = Json.strings(service.json(), "/spec/selector");
        return (pod.condition("Ready").isTrue() || service.flag("/spec/publishNotReadyAddresses"))
                && pod.labels().entrySet().containsAll(selector.entrySet())
                && PodLabelsAndPorts.of(pod.json()).isEndpointOf(service);
    }

    private Optional<ObjectChange> owner(KubeObject pod) {
        return planned.workloads()
                .filter(each -> each.workload().orElseThrow().controls(pod))
                .findFirst();
    }

    private boolean stays(KubeObject pod) {
        return owner(pod)
                .map(each -> !each.policy().skip() && new Workload(each.after()).wantsPods())
                .orElseGet(
                        () -> !Lists.any(Lists.mapPresent(planned.leaving(), Workload::of), old -> old.controls(pod)));
    }

    private PodLabelsAndPorts successor(KubeObject pod) {
        PodLabelsAndPorts now = PodLabelsAndPorts.of(pod.json());
        return owner(pod)
                .filter(each ->
                        new Workload(each.after()).rollsPods() || each.id().is("Pod"))
                .flatMap(each -> each.liveWorkload()
                        .map(old -> now.successor(PodLabelsAndPorts.of(old.template()), PodLabelsAndPorts.next(each))))
                .orElse(now);
    }

    /** Whatever has a pod template counts, at zero replicas too: pointing a Service at it is no mistake. */
    private static List<PodLabelsAndPorts> templates(Stream<KubeObject> objects, String namespace) {
        return objects.filter(object ->
                        object.namespace().equals(namespace) && object.podSpec().isObject())
                .map(object -> PodLabelsAndPorts.of(new Workload(object).template()))
                .toList();
    }

    private static String selectorText(KubeObject service) {
        return Services.selectorText(PodLabelsAndPorts.selector(service));
    }
}
