package deploy.track;

import deploy.model.KubeObject;
import deploy.readiness.Advice;
import deploy.readiness.PodPhase;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.Snapshot;
import deploy.readiness.pod.Container;
import deploy.readiness.pod.ContainerExits;
import deploy.readiness.pod.Pod;
import deploy.util.Json;
import deploy.util.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import tools.jackson.databind.JsonNode;

/** Finds the pods of one workload that have exited or fallen unready since its observation began. */
final class PodHealth {
    /** The kubelet stops a pod's containers a moment before it reports the pod as evicted. */
    private static final Duration EVICTION_LAG = Duration.ofSeconds(2);

    /**
     * @param grace how long the symptom must last to be a failure
     * @param mayBeDependency whether the loss of another workload's pods could explain the symptom
     */
    record Symptom(String key, Problem problem, Duration grace, boolean mayBeDependency) {}

    private record Baseline(JsonNode spec, int exits) {}

    private final Map<String, Baseline> baselines = new HashMap<>();
    private final Set<String> onceReady = new HashSet<>();
    private boolean firstCheck = true;

    /** @param passes whether the workload's rule passes it, as a DaemonSet's does despite a pod on a dead node */
    List<Symptom> symptoms(List<KubeObject> pods, Snapshot snapshot, boolean passes) {
        List<Symptom> symptoms = new ArrayList<>();
        for (KubeObject object : pods) {
            if (PodPhase.isActive(object)
                    && !object.condition("DisruptionTarget").isTrue()) {
                Pod pod = new Pod(object, snapshot);
                pod.containers().forEach(container -> exit(pod, container).ifPresent(symptoms::add));
                unready(pod, passes).ifPresent(symptoms::add);
            }
        }
        firstCheck = false;
        return symptoms;
    }

    /** An in-place change of image or resources may restart the container once, which is no crash. */
    private Optional<Symptom> exit(Pod pod, Container container) {
        String key = pod.object().uid() + "/" + container.name();
        Baseline seen = new Baseline(container.spec(), firstCheck ? container.exits() : 0);
        Baseline known = baselines.getOrDefault(key, seen);
        Baseline baseline = known.spec().equals(seen.spec()) ? known : new Baseline(seen.spec(), known.exits() + 1);
        baselines.put(key, baseline);
        if (container.exits() <= baseline.exits()) {
            return Optional.empty();
        }
        Problem exit = ContainerExits.problem(pod, container, new Problem.Final());
        return Optional.of(new Symptom(key, exit, EVICTION_LAG, false));
    }

    /** A pod that has never been ready is still starting, as after scaling or an eviction. */
    private Optional<Symptom> unready(Pod pod, boolean passes) {
        KubeObject object = pod.object();
        if (pod.isReady() || (firstCheck && !passes && PodPhase.hasFallenUnready(object))) {
            onceReady.add(object.uid());
        }
        if (pod.isReady() || !onceReady.contains(object.uid()) || isOnLostNode(pod)) {
            return Optional.empty();
        }
        Problem why = pod.problems().get(0);
        boolean probed = why.reason() == Reason.UNHEALTHY;
        Problem problem = why.with(new Problem.Final())
                .withMessage("fell unready and stayed so: " + why.message())
                .withAdvice(probed ? Advice.of("Find out what its probe depends on.") : why.advice());
        Duration grace = pod.snapshot().tolerance().failureGrace().dividedBy(2);
        return Optional.of(new Symptom(object.uid(), problem, grace.plus(timeToShowRecovery(pod)), true));
    }

    /** On a lost node, the node controller marks the pod unready but leaves its containers' statuses as ready. */
    private static boolean isOnLostNode(Pod pod) {
        boolean unready = Lists.any(pod.containers(), each -> !each.isReady() && !(each.runsOnce() && each.isInit()));
        return !unready && pod.object().items("/spec/readinessGates").isEmpty();
    }

    private static Duration timeToShowRecovery(Pod pod) {
        List<JsonNode> probes = Lists.map(pod.containers(), each -> each.spec().path("readinessProbe"));
        LongStream seconds = probes.stream()
                .filter(JsonNode::isObject)
                .mapToLong(it -> Json.number(it, "/periodSeconds", 10) * Json.number(it, "/successThreshold", 1));
        return Duration.ofSeconds(seconds.max().orElse(0));
    }
}
