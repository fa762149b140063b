package deploy.graph;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** An Ingress, or a route of the Gateway API. */
public record Route(KubeObject object) {
    public static final String GATEWAY_API = "gateway.networking.k8s.io";

    /** @param port a number or a name; empty for any port */
    public record Backend(ObjectId service, String port) {
        public boolean isServedBy(KubeObject found) {
            return port.isEmpty()
                    || found.text("/spec/type").equals("ExternalName")
                    || found.items("/spec/ports").stream()
                            .anyMatch(each ->
                                    port.equals(Json.text(each, "/port")) || port.equals(Json.text(each, "/name")));
        }
    }

    public static boolean isRoute(ObjectId id) {
        return id.is("Ingress") || (id.group().equals(GATEWAY_API) && id.kind().endsWith("Route"));
    }

    public List<Backend> backends() {
        return backendsIn(object.at("/spec"));
    }

    /** This route's backends for the hosts and paths that its next version sends to the given backend. */
    public List<Backend> backendsInPlaceOf(Backend successor, Route next) {
        List<Rule> taken = Lists.filter(next.rules(), rule -> rule.backends().contains(successor));
        List<Object> requests = Lists.map(taken, Rule::requests);
        return Lists.flatMap(Lists.filter(rules(), rule -> requests.contains(rule.requests())), Rule::backends);
    }

    /** ingress-nginx also finds a Service's port by its targetPort, and needs no backend for a redirect. */
    public boolean mayWorkWithout(Backend backend, Optional<KubeObject> service) {
        List<String> targets = service.map(found -> Json.texts(found.json(), "/spec/ports", "/targetPort"))
                .orElse(List.of());
        boolean redirects = Stream.of("permanent-redirect", "temporal-redirect")
                .anyMatch(name -> !object.annotation("nginx.ingress.kubernetes.io/" + name)
                        .isEmpty());
        return object.is("Ingress") && (targets.contains(backend.port()) || redirects);
    }

    /** @param requests which requests the rule matches, in a form that is only good for comparing */
    private record Rule(Object requests, List<Backend> backends) {}

    private List<Rule> rules() {
        List<Rule> rules = new ArrayList<>();
        for (JsonNode rule : object.items("/spec/rules")) {
            if (object.is("Ingress")) {
                for (JsonNode path : Json.items(rule, "/http/paths")) {
                    rules.add(new Rule(Json.text(rule, "/host") + " " + Json.text(path, "/path"), backendsIn(path)));
                }
            } else {
                rules.add(new Rule(rule.path("matches"), backendsIn(rule)));
            }
        }
        rules.add(new Rule("default", backendsIn(object.at("/spec/defaultBackend"))));
        return rules;
    }

    private List<Backend> backendsIn(JsonNode part) {
        Stream<Backend> all = object.is("Ingress")
                ? part.findValues("service").stream()
                        .map(service -> backend(
                                service, Json.number(service, "/port/number", 0) > 0 ? "/port/number" : "/port/name"))
                : (part.has("rules") ? Json.items(part, "/rules") : List.of(part))
                        .stream()
                                .flatMap(rule -> Json.items(rule, "/backendRefs").stream())
                                .filter(ref -> Json.text(ref, "/group").isEmpty()
                                        && Json.text(ref, "/kind").matches("|Service")
                                        && Json.number(ref, "/weight", 1) > 0)
                                .map(ref -> backend(ref, "/port"));
        // With the port use-annotation, AWS's load balancer controller reads the name as that of an action.
        return all.filter(backend ->
                        !backend.service().name().isEmpty() && !backend.port().equals("use-annotation"))
                .distinct()
                .toList();
    }

    private Backend backend(JsonNode ref, String port) {
        String namespace = Json.text(ref, "/namespace");
        return new Backend(
                new ObjectId(
                        "", "Service", namespace.isEmpty() ? object.namespace() : namespace, Json.text(ref, "/name")),
                Json.text(ref, port));
    }

    /** The hosts that it answers for. */
    public Set<String> hosts() {
        return Stream.concat(
                        object.items("/spec/rules").stream().map(rule -> Json.text(rule, "/host")),
                        object.items("/spec/hostnames").stream().map(host -> Json.text(host, "")))
                .filter(host -> !host.isEmpty())
                .collect(Collectors.toSet());
    }
}
