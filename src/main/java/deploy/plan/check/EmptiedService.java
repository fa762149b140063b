package deploy.plan.check;

import deploy.graph.Services;
import deploy.model.KubeObject;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * A Service that would lose all its endpoints. Where the manifests suggest that this is meant, it only gets a warning.
 *
 * @param behind the workloads whose pods it serves now
 */
record EmptiedService(PlannedState planned, KubeObject before, KubeObject after, List<ObjectChange> behind) {
    boolean looksIntended() {
        return isServedByAnother() || Lists.any(behind, this::dropsThePort);
    }

    /** Another Service takes the pods over when blue and green swap, and keeps them when a canary is promoted. */
    private boolean isServedByAnother() {
        boolean podsMove = Services.selector(before).equals(Services.selector(after));
        List<String> ports = Json.texts(before.json(), "/spec/ports", "/port");
        Predicate<KubeObject> servesThem = other -> !Services.selector(other).isEmpty()
                && !other.text("/spec/clusterIP").equals("None")
                && other.namespace().equals(after.namespace())
                && Lists.any(Json.texts(other.json(), "/spec/ports", "/port"), ports::contains)
                && Lists.any(behind, each -> PodLabelsAndPorts.next(each).isEndpointOf(other));
        return planned.ofKind("Service")
                .anyMatch(each -> servesThem.test(each.after())
                        && (podsMove || each.live().filter(servesThem).isEmpty()));
    }

    /** Whether the pods give up the Service's port, as for metrics that are switched off, and go on with the rest. */
    private boolean dropsThePort(ObjectChange workload) {
        List<JsonNode> old = PodLabelsAndPorts.containers(
                workload.liveWorkload().orElseThrow().template());
        List<JsonNode> next =
                PodLabelsAndPorts.containers(workload.workload().orElseThrow().template());
        List<String> names = Json.texts(after.json(), "/spec/ports", "/targetPort");
        List<JsonNode> targets = Lists.filter(ports(old), port -> names.contains(Json.text(port, "/name")));
        List<String> staying = numbers(ports(next));
        return !targets.isEmpty()
                && Lists.none(numbers(targets), staying::contains)
                && numbers(ports(old)).containsAll(staying)
                && (!staying.isEmpty() || next.size() < old.size());
    }

    private static List<JsonNode> ports(List<JsonNode> containers) {
        return Lists.flatMap(containers, container -> Json.items(container, "/ports"));
    }

    private static List<String> numbers(List<JsonNode> ports) {
        return Lists.map(ports, port -> Json.text(port, "/containerPort"));
    }
}
