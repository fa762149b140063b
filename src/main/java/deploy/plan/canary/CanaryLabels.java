package deploy.plan.canary;

import deploy.graph.LabelSelectors;
import deploy.graph.ObjectGraph;
import deploy.graph.Services;
import deploy.graph.Workload;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Chooses which of a template's labels a canary must go without, so that nothing routes traffic to it or counts it. */
final class CanaryLabels {
    /** The kinds that make a controller route to a Service's pods, whatever their readiness gates say. */
    private static final List<String> ROUTES = List.of(
            "elbv2.k8s.aws/v1beta1 TargetGroupBinding",
            "eks.amazonaws.com/v1 TargetGroupBinding",
            "multicluster.x-k8s.io/v1alpha1 ServiceExport");

    private static final List<String> IGNORES_READINESS =
            List.of("cloud.google.com/neg", "cloud.google.com/neg-status");
    private static final ApiResource NETWORK_POLICIES =
            new ApiResource("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies", true, false);

    /** @param obstacle why there can be no canary; empty if there can */
    record Choice(Map<String, String> labels, List<String> notes, Optional<String> obstacle) {}

    /** Something that must not select the canary. */
    private record Selecting(Set<String> keys, String what, boolean isRequired) {}

    private final Optional<List<KubeObject>> liveServices;
    private final List<KubeObject> services;
    private final List<KubeObject> policies;
    private final List<Optional<List<KubeObject>>> routes;
    private final Optional<List<KubeObject>> virtualNodes;
    private final boolean hasLattice;
    private final List<KubeObject> autoscalers;

    /** @param declared the release's objects before and after the run */
    CanaryLabels(RunContext context, String namespace, List<KubeObject> declared) {
        Function<ApiResource, Optional<List<KubeObject>>> list =
                kind -> ApiException.unlessForbidden(() -> context.cluster().list(kind, namespace, Selector.ALL));
        Function<String, Optional<List<KubeObject>>> served = type -> context.discovery()
                .find(type.substring(0, type.indexOf(' ')), type.substring(type.indexOf(' ') + 1))
                .map(list)
                .orElse(Optional.of(List.of()));
        List<KubeObject> own =
                Lists.filter(declared, object -> object.namespace().equals(namespace));
        Supplier<Optional<List<KubeObject>>> livePolicies = Parallel.start(() -> list.apply(NETWORK_POLICIES));
        Supplier<Optional<List<KubeObject>>> liveAutoscalers =
                Parallel.start(() -> served.apply("autoscaling/v2 HorizontalPodAutoscaler"));
        Supplier<Optional<List<KubeObject>>> liveVirtualNodes =
                Parallel.start(() -> served.apply("appmesh.k8s.aws/v1beta2 VirtualNode"));
        routes = Parallel.map(ROUTES, served);
        liveServices = list.apply(ApiResource.SERVICES);
        services = Lists.concat(liveServices.orElse(List.of()), Lists.filter(own, object -> object.is("Service")));
        policies = Lists.concat(
                livePolicies.get().orElse(List.of()),
                Lists.filter(own, object -> object.kind().endsWith("NetworkPolicy")));
        virtualNodes = liveVirtualNodes.get();
        hasLattice = context.discovery()
                .find("application-networking.k8s.aws/v1alpha1", "TargetGroupPolicy")
                .isPresent();
        autoscalers = liveAutoscalers.get().orElse(own);
    }

    /** Whether a Service of the cluster would send traffic to this workload's pods. */
    boolean isServed(Workload workload) {
        return liveServices.isEmpty() || Lists.any(liveServices.get(), service -> Services.selects(service, workload));
    }

    Choice choose(Workload workload) {
        Map<String, String> labels = new LinkedHashMap<>(workload.podLabels());
        // The ReplicaSets select by this label, so without it none of them adopts the pod.
        labels.remove("pod-template-hash");
        List<String> notes = new ArrayList<>();
        for (Selecting each : selecting(workload)) {
            if (!labels.keySet().containsAll(each.keys())) {
                continue;
            }
            Optional<String> spare = each.keys().stream()
                    .sorted()
                    .filter(key -> neededBy(key, labels).isEmpty())
                    .findFirst();
            spare.ifPresent(key -> notes.add("it lacks the label " + key + ", since " + each.what()));
            spare.ifPresent(labels::remove);
            if (spare.isEmpty() && each.isRequired()) {
                String why = each.what()
                        + each.keys().stream()
                                .min(Comparator.naturalOrder())
                                .map(key -> ", and " + neededBy(key, labels).orElseThrow() + " needs the label " + key
                                        + " that it selects by")
                                .orElse(", whatever its labels");
                return new Choice(labels, notes, Optional.of(why));
            }
        }
        return new Choice(labels, notes, Optional.empty());
    }

    private List<Selecting> selecting(Workload workload) {
        List<Selecting> found = new ArrayList<>();
        for (KubeObject service : Lists.filter(services, each -> Services.selects(each, workload))) {
            ignoresGate(service)
                    .ifPresent(why ->
                            found.add(new Selecting(Services.selector(service).keySet(), why, true)));
        }
        for (KubeObject node : virtualNodes.orElse(List.of())) {
            JsonNode selector = node.at("/spec/podSelector");
            if (node.hasText("/spec/serviceDiscovery/awsCloudMap/serviceName")
                    && selector.isObject()
                    && LabelSelectors.matches(selector, workload.podLabels())) {
                List<String> keys =
                        Lists.filter(workload.podLabels().keySet(), key -> needs(selector, key, workload.podLabels()));
                found.add(new Selecting(Set.copyOf(keys), node.id() + " would register it in Cloud Map", true));
            }
        }
        if (liveServices.isEmpty() || virtualNodes.isEmpty()) {
            String why = "RBAC hides whether a " + (liveServices.isEmpty() ? "Service" : "VirtualNode")
                    + " would send it traffic";
            workload.matchLabels().keySet().forEach(key -> found.add(new Selecting(Set.of(key), why, true)));
        }
        for (KubeObject autoscaler :
                Lists.filter(autoscalers, each -> ObjectGraph.scales(each, workload.id()) && countsUnreadyPods(each))) {
            found.add(
                    new Selecting(workload.matchLabels().keySet(), autoscaler.id() + " would count its usage", false));
        }
        return found;
    }

    /**
     * GKE and the AWS Load Balancer Controller register a pod once its containers are ready, since their own readiness
     * gates wait for that. See resolvePodEndpointsWithEndpointsData in
     * https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/pkg/backend/endpoint_resolver.go
     * The controllers of VPC Lattice and of Cloud Map's ServiceExports register every endpoint, ready or not.
     */
    private Optional<String> ignoresGate(KubeObject service) {
        if (service.flag("/spec/publishNotReadyAddresses")
                || service.annotation("service.alpha.kubernetes.io/tolerate-unready-endpoints")
                        .equals("true")) {
            return Optional.of(service.id() + " publishes addresses that are not ready");
        }
        if (Lists.any(IGNORES_READINESS, key -> !service.annotation(key).isEmpty())) {
            return Optional.of("the network endpoint groups of " + service.id() + " ignore readiness gates");
        }
        // A Lattice route may be in any namespace, so every Service of such a cluster is taken to have one.
        if (hasLattice) {
            return Optional.of("VPC Lattice, which ignores readiness gates, may route to " + service.id());
        }
        int hidden = routes.indexOf(Optional.<List<KubeObject>>empty());
        if (hidden >= 0) {
            String kind = ROUTES.get(hidden).replaceFirst(".* ", "");
            return Optional.of("RBAC hides whether a " + kind + " routes to " + service.id());
        }
        return Lists.first(Lists.flatMap(routes, Optional::orElseThrow), route -> routesToPods(route, service))
                .map(route -> route.id() + " of " + service.id() + " ignores readiness gates");
    }

    private static boolean routesToPods(KubeObject route, KubeObject service) {
        return route.kind().equals("ServiceExport")
                ? route.name().equals(service.name())
                : route.text("/spec/serviceRef/name").equals(service.name())
                        && !route.text("/spec/targetType").equals("instance");
    }

    /**
     * An HPA sets unready pods aside only for the CPU. See groupPods in
     * https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/podautoscaler/replica_calculator.go
     */
    private static boolean countsUnreadyPods(KubeObject autoscaler) {
        return Lists.any(
                autoscaler.items("/spec/metrics"),
                metric -> metric.has("pods")
                        || Stream.of("/resource/name", "/containerResource/name")
                                .anyMatch(name -> !Json.text(metric, name).matches("|cpu")));
    }

    /** The NetworkPolicy that would treat the pod differently without this label. Cilium's policies select likewise. */
    private Optional<ObjectId> neededBy(String key, Map<String, String> labels) {
        Predicate<KubeObject> needsIt =
                policy -> Stream.of("podSelector", "endpointSelector", "fromEndpoints", "toEndpoints")
                        .flatMap(field -> policy.json().findValues(field).stream())
                        .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
                        .anyMatch(selector -> needs(selector, key, labels));
        return Lists.first(policies, needsIt).map(KubeObject::id);
    }

    private static boolean needs(JsonNode selector, String key, Map<String, String> labels) {
        Map<String, String> without = new HashMap<>(labels);
        without.remove(key);
        return LabelSelectors.matches(selector, labels) != LabelSelectors.matches(selector, without);
    }
}
