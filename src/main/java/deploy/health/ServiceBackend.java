package deploy.health;

import deploy.graph.Canaries;
import deploy.graph.Services;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.policy.Check;
import deploy.readiness.PodPhase;
import deploy.readiness.pod.Container;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * The pods and the port behind one port of a Service.
 *
 * @param targetPort a number, or the name of a container's port
 */
public record ServiceBackend(
        ObjectId service, Map<String, String> selector, long port, String targetPort, boolean https) {
    /** Throws if the Service selects no pods, or lacks the check's port. */
    public static ServiceBackend of(KubeObject service, Check.OfService check) {
        if (Services.selector(service).isEmpty()) {
            throw new DeployException(
                    service.id() + " has no selector, so there is no pod to ask; check a URL instead");
        }
        JsonNode port = port(service, check.port());
        String target = Json.text(port, "/targetPort");
        boolean https = check.https()
                .orElse(is(port, "443")
                        || Json.text(port, "/name").matches("https(-.*)?")
                        || Json.text(port, "/appProtocol").equals("https"));
        long number = Json.number(port, "/port", 0);
        return new ServiceBackend(
                service.id(),
                Services.selector(service),
                number,
                target.matches("0?") ? String.valueOf(number) : target,
                https);
    }

    /** Without a port in the check, it is the Service's only one, or else the one named http or numbered 80. */
    private static JsonNode port(KubeObject service, String wanted) {
        List<JsonNode> ports = Lists.filter(
                service.items("/spec/ports"),
                port -> Json.text(port, "/protocol").matches("|TCP"));
        Optional<JsonNode> found = wanted.isEmpty()
                ? Lists.first(ports, port -> ports.size() == 1 || is(port, "http"))
                        .or(() -> Lists.first(ports, port -> is(port, "80")))
                : Lists.first(ports, port -> is(port, wanted));
        String numbers =
                ports.isEmpty() ? "none" : String.join(", ", Lists.map(ports, port -> Json.text(port, "/port")));
        String fault = wanted.isEmpty() && !ports.isEmpty()
                ? " has several ports, so name one as in service/NAME:PORT/PATH"
                : (" has no TCP port " + wanted).stripTrailing();
        return found.orElseThrow(() -> new DeployException(service.id() + fault + "; it has " + numbers));
    }

    private static boolean is(JsonNode port, String nameOrNumber) {
        return Json.text(port, "/name").equals(nameOrNumber)
                || Json.text(port, "/port").equals(nameOrNumber);
    }

    public boolean selects(String namespace, Map<String, String> labels) {
        return namespace.equals(service.namespace()) && labels.entrySet().containsAll(selector.entrySet());
    }

    /** Empty if the pod lacks the named port, and so is no endpoint for it. */
    public Optional<Long> portOf(KubeObject pod) {
        if (targetPort.matches("\\d{1,5}")) {
            return Optional.of(Long.valueOf(targetPort));
        }
        List<JsonNode> ports = Lists.flatMap(Container.of(pod), container -> Json.items(container.spec(), "/ports"));
        return Lists.first(ports, each -> Json.text(each, "/name").equals(targetPort))
                .map(each -> Json.number(each, "/containerPort", 0));
    }

    /** The pods that serve now. */
    public List<KubeObject> servingPods(KubeClient cluster) {
        List<KubeObject> pods =
                cluster.list(ApiResource.PODS, service.namespace(), Selector.byLabels(Services.selectorText(selector)));
        return Lists.filter(
                pods,
                pod -> PodPhase.serves(pod)
                        && pod.label(Canaries.LABEL).isEmpty()
                        && portOf(pod).isPresent());
    }
}
