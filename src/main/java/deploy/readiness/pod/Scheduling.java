package deploy.readiness.pod;

import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.model.Quantities;
import deploy.readiness.ClusterView;
import deploy.readiness.MissingObject;
import deploy.readiness.PodPhase;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Explains an unscheduled pod, adding what the scheduler's message lacks: the amounts, and the pods in the way. */
record Scheduling(KubeObject pod, ClusterView cluster) {
    private static final Pattern DETAILS = Pattern.compile("\\.? (no new claims to deallocate|preemption:).*");
    private static final Pattern INSUFFICIENT = Pattern.compile("Insufficient ([\\w./-]*\\w)");
    private static final BigDecimal MEBIBYTE = BigDecimal.valueOf(1 << 20);

    Problem problem() {
        Condition scheduled = pod.condition("PodScheduled");
        String cause = scheduled.isFalse() ? DETAILS.matcher(scheduled.why()).replaceFirst("") : "not scheduled yet";
        List<MatchResult> lacking = INSUFFICIENT.matcher(cause).results().toList();
        List<String> amounts = Lists.mapPresent(lacking, match -> compareWithLargestNode(match.group(1)));
        List<String> gates = pod.at("/spec/schedulingGates").findValuesAsString("name");
        return Problem.waiting(cause, "Compare the pod's requests, selectors and PVCs with the nodes.")
                .with(Reason.UNSCHEDULABLE)
                .lacking(MissingObject.namedIn(cause))
                .adding(String.join("; ", amounts))
                .adding(cause.contains("free ports") ? portHolders() : "")
                .adding(cause.contains("anti-affinity") ? antiAffinityPods() : "")
                .adding(scheduled.reason().equals("SchedulingGated") ? "its gates: " + Words.some(gates) : "");
    }

    private Optional<String> compareWithLargestNode(String resource) {
        BigDecimal request = request(resource);
        if (request.signum() == 0) {
            return Optional.empty();
        }
        List<BigDecimal> sizes = Lists.map(cluster.nodes(), node -> amount(node.at("/status/allocatable"), resource));
        String largest = sizes.isEmpty() ? "" : format(Collections.max(sizes), resource);
        String comparison = largest.isEmpty() ? "" : ", and the largest node has " + largest + " in all";
        return Optional.of("it requests " + format(request, resource) + " " + resource + comparison);
    }

    /** The effective request: the sum over containers that run together, or the largest init container's if more. */
    private BigDecimal request(String resource) {
        BigDecimal together = BigDecimal.ZERO;
        BigDecimal alone = amount(pod.at("/spec/resources/requests"), resource);
        for (Container container : Container.of(pod)) {
            BigDecimal own = amount(container.spec().at("/resources/requests"), resource);
            if (container.isInit() && container.runsOnce()) {
                alone = alone.max(own);
            } else {
                together = together.add(own);
            }
        }
        return together.max(alone);
    }

    private static BigDecimal amount(JsonNode amounts, String resource) {
        return Quantities.of(amounts.path(resource)).orElse(BigDecimal.ZERO);
    }

    private static String format(BigDecimal amount, String resource) {
        if (!resource.matches("memory|ephemeral-storage|hugepages-.*")) {
            return amount.stripTrailingZeros().toPlainString();
        }
        long mebibytes = amount.divide(MEBIBYTE, 0, RoundingMode.CEILING).longValue();
        return mebibytes % 1024 == 0 ? mebibytes / 1024 + "Gi" : mebibytes + "Mi";
    }

    private String portHolders() {
        List<String> ports = hostPorts(pod);
        List<String> holders = placed(other -> !Collections.disjoint(hostPorts(other), ports));
        return "it needs the host port " + Words.some(ports)
                + (holders.isEmpty() ? "" : ", which is held by " + Words.some(holders));
    }

    private static List<String> hostPorts(KubeObject pod) {
        return pod.at("/spec").findValuesAsString("hostPort");
    }

    private String antiAffinityPods() {
        JsonNode terms = pod.at("/spec/affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution");
        List<String> pods = placed(other -> terms.findValues("matchLabels").stream()
                .anyMatch(labels -> Json.contains(other.at("/metadata/labels"), labels)));
        return pods.isEmpty() ? "" : "it may not run beside " + Words.some(pods);
    }

    private List<String> placed(Predicate<KubeObject> inTheWay) {
        Predicate<KubeObject> onNode = other -> other.hasText("/spec/nodeName") && !PodPhase.hasEnded(other);
        List<KubeObject> pods = Lists.filter(cluster.watchedPods(pod.namespace()), onNode.and(inTheWay));
        return pods.stream().map(other -> "pod " + other.name()).sorted().toList();
    }
}
