package deploy.plan.delete;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Finds the routes, policies, budgets and autoscalers that serve the old pods and are in no new object's way.
 *
 * @param serving the workloads and Services that leave only after success
 */
record Companions(List<KubeObject> serving, List<KubeObject> staying) {
    private static final List<String> SELECTORS =
            List.of("/spec/podSelector", "/spec/selector", "/spec/endpointSelector", "/spec/workloadSelector");

    /** Each names a thing that only one Ingress can have. */
    private static final List<String> LOAD_BALANCERS = List.of(
            "kubernetes.io/ingress.global-static-ip-name",
            "kubernetes.io/ingress.regional-static-ip-name",
            "alb.ingress.kubernetes.io/load-balancer-name");

    boolean include(KubeObject old) {
        if (isRoute(old)) {
            return serving.stream().anyMatch(service -> routesTo(old, service))
                    && staying.stream()
                            .noneMatch(next ->
                                    next.kind().equals(old.kind()) && !Collections.disjoint(urls(next), urls(old)));
        }
        if (old.is("NetworkPolicy")) {
            // One that selects the pods which stay may be what lets the old pods reach them.
            return serving.stream().anyMatch(PruneTiming::isWorkload)
                    && staying.stream().noneMatch(next -> isolatesAlone(old, next));
        }
        return serving.stream().anyMatch(other -> appliesTo(old, other))
                && staying.stream().noneMatch(next -> next.podSpec().isObject() && appliesTo(old, next));
    }

    private static boolean isRoute(KubeObject object) {
        return object.kind().matches("Ingress|.*Route(TCP|UDP)?|VirtualService|HTTPProxy");
    }

    private static boolean routesTo(KubeObject route, KubeObject service) {
        return service.is("Service")
                && service.namespace().equals(route.namespace())
                && texts(route.at("/spec"), "name", "serviceName", "host")
                        .anyMatch(name -> (name + ".").startsWith(service.name() + "."));
    }

    /** Only an Ingress is told apart by its paths. Any other route holds its hosts whole. */
    private static Set<String> urls(KubeObject route) {
        if (!route.is("Ingress")) {
            Set<String> hosts = Stream.concat(
                            Stream.of(route.text("/spec/host")),
                            texts(route.at("/spec"), "hosts", "hostnames", "fqdn", "match"))
                    .filter(host -> !host.isEmpty())
                    .collect(Collectors.toSet());
            return hosts.isEmpty() ? Set.of("*") : hosts;
        }
        Stream<String> paths = route.items("/spec/rules").stream()
                .flatMap(rule -> Json.items(rule, "/http/paths").stream()
                        .map(path -> Json.text(rule, "/host") + "/"
                                + Json.text(path, "/path").replaceAll("^/|/$", "")));
        return Stream.concat(
                        paths, LOAD_BALANCERS.stream().map(route::annotation).filter(name -> !name.isEmpty()))
                .collect(Collectors.toSet());
    }

    private static Stream<String> texts(JsonNode spec, String... fields) {
        return Stream.of(fields)
                .flatMap(field -> spec.findValues(field).stream())
                .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
                .map(value -> Json.text(value, ""));
    }

    /** Policies only add to what is allowed, so one blocks pods only in a direction in which no other isolates them. */
    private boolean isolatesAlone(KubeObject policy, KubeObject workload) {
        return workload.podSpec().isObject()
                && appliesTo(policy, workload)
                && !staying.stream()
                        .filter(other -> other.is("NetworkPolicy") && appliesTo(other, workload))
                        .flatMap(Companions::directions)
                        .toList()
                        .containsAll(directions(policy).toList());
    }

    private static Stream<String> directions(KubeObject policy) {
        return policy.items("/spec/policyTypes").isEmpty()
                ? Stream.of("Ingress", "Egress")
                        .limit(policy.items("/spec/egress").isEmpty() ? 1 : 2)
                : texts(policy.at("/spec"), "policyTypes");
    }

    private static boolean appliesTo(KubeObject companion, KubeObject other) {
        if (!companion.namespace().equals(other.namespace())) {
            return false;
        }
        Map<String, String> labels = other.is("Pod") || other.is("Service")
                ? other.labels()
                : Json.strings(
                        other.is("CronJob") ? other.at("/spec/jobTemplate") : other.json(),
                        "/spec/template/metadata/labels");
        return SELECTORS.stream()
                        .map(companion::at)
                        .anyMatch(selector -> selector.isObject() && selects(selector, labels))
                || (companion.is("NetworkPolicy")
                        && !companion.at("/spec/podSelector").isObject())
                || Stream.of("/spec/scaleTargetRef", "/spec/targetRef")
                        .map(companion::at)
                        .anyMatch(target -> Json.text(target, "/name").equals(other.name())
                                && target.path("kind").asString("Deployment").equals(other.kind()));
    }

    private static boolean selects(JsonNode selector, Map<String, String> labels) {
        return Stream.of("/matchLabels", "/labels")
                        .allMatch(field -> labels.entrySet()
                                .containsAll(Json.strings(selector, field).entrySet()))
                && Json.items(selector, "/matchExpressions").stream().allMatch(term -> {
                    String value = labels.get(Json.text(term, "/key"));
                    boolean listed = texts(term, "values").anyMatch(each -> each.equals(value));
                    return switch (Json.text(term, "/operator")) {
                        case "In" -> listed;
                        case "NotIn" -> !listed;
                        case "Exists" -> value != null;
                        default -> value == null;
                    };
                });
    }
}
