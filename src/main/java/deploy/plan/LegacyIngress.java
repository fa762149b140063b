package deploy.plan;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Brings a stored v1beta1 Ingress to v1, so that a rollback to it works. Most other removed APIs kept their shape. */
final class LegacyIngress {
    private LegacyIngress() {}

    static void convert(ObjectNode ingress) {
        ObjectNode spec = ingress.withObjectProperty("spec");
        if (spec.has("backend")) {
            spec.set("defaultBackend", spec.remove("backend"));
        }
        for (JsonNode paths : spec.findValues("paths")) {
            paths.forEach(
                    path -> ((ObjectNode) path).putIfAbsent("pathType", spec.stringNode("ImplementationSpecific")));
        }
        for (JsonNode found : spec.findParents("serviceName")) {
            ObjectNode backend = (ObjectNode) found;
            JsonNode port = backend.path("servicePort");
            backend.putObject("service")
                    .set("name", backend.remove("serviceName"))
                    .putObject("port")
                    .set(port.isNumber() ? "number" : "name", port);
            backend.remove("servicePort");
        }
    }
}
