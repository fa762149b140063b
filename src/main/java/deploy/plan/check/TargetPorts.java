package deploy.plan.check;

import deploy.graph.Services;
import deploy.graph.Workload;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/**
 * Warns of a Service whose targetPort moves to a number that none of its pods declares or probes. A container may
 * listen on a port that it does not declare, so this never refuses.
 *
 * @param trialPods each changing workload's next pod, with the sidecars that admission injects
 */
record TargetPorts(KubeClient client, PlannedState planned, Supplier<Map<ObjectId, KubeObject>> trialPods) {
    private record Move(String from, String to) {}

    List<CheckResult> check(ObjectChange service) {
        KubeObject after = service.after();
        List<Move> moves = moves(service.live().orElseThrow(), after);
        if (moves.isEmpty() || Services.selector(after).isEmpty()) {
            return List.of();
        }
        List<ObjectChange> behind = planned.workloads()
                .filter(each -> each.id().namespace().equals(after.namespace()))
                .filter(each -> PodLabelsAndPorts.next(each).isSelectedBy(after))
                .toList();
        List<JsonNode> next = new ArrayList<>(
                Lists.map(behind, each -> each.workload().orElseThrow().template()));
        if (ports(next).containsAll(Lists.map(moves, Move::to))) {
            return List.of();
        }
        List<JsonNode> old = Lists.map(Lists.mapPresent(behind, ObjectChange::liveWorkload), Workload::template);
        Selector selector = Selector.byLabels(Services.selectorText(PodLabelsAndPorts.selector(after)));
        List<KubeObject> running = client.list(ApiResource.PODS, after.namespace(), selector);
        next.addAll(Lists.mapPresent(
                behind,
                each -> Optional.ofNullable(trialPods.get().get(each.id())).map(KubeObject::json)));

        // What the running pods have beyond their templates was injected, or is another release's, and so it stays.
        Set<String> present = ports(Lists.concat(old, Lists.map(running, KubeObject::json)));
        Set<String> known = new TreeSet<>(present);
        known.removeAll(ports(old));
        known.addAll(ports(next));
        // New pods may move a port that they never declared along with the Service.
        boolean samePods = !running.isEmpty() && Lists.none(behind, ObjectChange::changesPodTemplate);
        Predicate<Move> worked = move ->
                samePods || present.contains(move.from()) || (!move.from().matches("\\d+") && !present.isEmpty());
        String have = known.isEmpty() ? "" : "; they have " + Words.some(known);
        return Lists.map(
                Lists.filter(moves, worked.and(move -> !known.contains(move.to()))),
                move -> new CheckResult(
                        after.id(),
                        "its targetPort moves from " + move.from() + " to " + move.to()
                                + ", which none of its pods declares or probes" + have,
                        false));
    }

    /** A port that is added beside the old ones takes no traffic from them, so it is no move. */
    private static List<Move> moves(KubeObject before, KubeObject after) {
        List<JsonNode> old = before.items("/spec/ports");
        List<JsonNode> next = after.items("/spec/ports");
        List<Move> moves = new ArrayList<>();
        for (JsonNode port : next) {
            List<JsonNode> same = Lists.filter(
                    old,
                    each -> Json.text(each, "/port").equals(Json.text(port, "/port"))
                            || Json.text(each, "/name").equals(Json.text(port, "/name"))
                            || (old.size() == 1 && next.size() == 1));
            String to = target(port);
            if (!same.isEmpty()
                    && to.matches("\\d+")
                    && Lists.none(old, each -> target(each).equals(to))) {
                moves.add(new Move(target(same.get(0)), to));
            }
        }
        return moves.stream().distinct().toList();
    }

    private static String target(JsonNode port) {
        String target = Json.text(port, "/targetPort");
        return target.matches("0?") ? Json.text(port, "/port") : target;
    }

    /** The numbers that the containers of these pods or templates declare or probe. */
    private static Set<String> ports(List<JsonNode> pods) {
        Set<String> ports = new TreeSet<>();
        for (JsonNode container : Lists.flatMap(pods, PodLabelsAndPorts::containers)) {
            ports.addAll(Json.texts(container, "/ports", "/containerPort"));
            for (String probe : List.of("readinessProbe", "livenessProbe", "startupProbe")) {
                container.path(probe).findValues("port").forEach(port -> ports.add(Json.text(port, "")));
            }
        }
        ports.removeIf(port -> !port.matches("\\d+"));
        return ports;
    }
}
