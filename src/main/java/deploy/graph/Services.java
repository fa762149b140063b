package deploy.graph;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Reads what a Service selects and which addresses it holds. */
public final class Services {
    private Services() {}

    /** Empty for a Service that selects no pods by itself. */
    public static Map<String, String> selector(KubeObject service) {
        return service.text("/spec/type").equals("ExternalName")
                ? Map.of()
                : Json.strings(service.json(), "/spec/selector");
    }

    public static String selectorText(Map<String, String> selector) {
        return selector.entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
    }

    public static boolean selects(KubeObject service, Workload workload) {
        Map<String, String> selector = selector(service);
        return !selector.isEmpty()
                && service.namespace().equals(workload.object().namespace())
                && workload.podLabels().entrySet().containsAll(selector.entrySet());
    }

    /** The IP addresses and node ports that no second Service can have. */
    public static Set<String> addresses(KubeObject service) {
        return Stream.concat(
                        Stream.of("/spec/clusterIP", "/spec/loadBalancerIP", "/spec/healthCheckNodePort")
                                .map(service::text),
                        service.items("/spec/ports").stream().map(port -> Json.text(port, "/nodePort")))
                .filter(address -> !Set.of("", "0", "None").contains(address))
                .collect(Collectors.toSet());
    }

    /** The Service with these addresses left for the server to assign. */
    public static KubeObject without(Set<String> addresses, KubeObject service) {
        return service.edit(json -> {
            for (String field : List.of("clusterIP", "nodePort", "healthCheckNodePort")) {
                json.findParents(field).stream()
                        .filter(parent -> addresses.contains(Json.text(parent, "/" + field)))
                        .forEach(parent -> ((ObjectNode) parent).remove(List.of(field, "clusterIPs")));
            }
        });
    }
}
