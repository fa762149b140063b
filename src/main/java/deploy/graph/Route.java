package deploy.graph;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import java.util.List;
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
        Stream<Backend> all = object.is("Ingress")
                ? object.at("/spec").findValues("service").stream()
                        .map(service -> backend(
                                service, Json.number(service, "/port/number", 0) > 0 ? "/port/number" : "/port/name"))
                : object.items("/spec/rules").stream()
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
