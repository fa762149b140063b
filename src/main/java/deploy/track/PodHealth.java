package deploy.track;

import deploy.model.KubeObject;
import deploy.readiness.Advice;
import deploy.readiness.ContainerHistory;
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
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import tools.jackson.databind.JsonNode;

/**
 * Finds the pods of one workload that have exited or fallen unready during --observe.
 *
 * @param began when the observation began
 * @param passes whether the workload's rule passes it, as a DaemonSet's does despite a pod on a dead node
 */
record PodHealth(Snapshot snapshot, Instant began, boolean passes) {
    /** The kubelet stops a pod's containers a moment before it reports the pod as evicted. */
    private static final Duration EVICTION_LAG = Duration.ofSeconds(2);

    /**
     * @param grace how long the symptom must last to be a failure
     * @param mayBeDependency whether the loss of another workload's pods could explain the symptom
     */
    record Symptom(Problem problem, Instant since, Duration grace, boolean mayBeDependency) {}

    List<Symptom> symptoms(List<KubeObject> pods) {
        List<Symptom> symptoms = new ArrayList<>();
        for (KubeObject object : pods) {
            if (PodPhase.isActive(object)
                    && !object.condition("DisruptionTarget").isTrue()) {
                Pod pod = new Pod(object, snapshot);
                pod.containers().forEach(container -> exit(pod, container).ifPresent(symptoms::add));
                unready(pod).ifPresent(symptoms::add);
            }
        }
        return symptoms;
    }

    private Optional<Symptom> exit(Pod pod, Container container) {
        ContainerHistory.Exit exit = pod.history().of(container.name()).lastExit();
        if (exit.planned() || !exit.at().isAfter(began)) {
            return Optional.empty();
        }
        Problem problem = ContainerExits.problem(pod, container, new Problem.Final());
        return Optional.of(new Symptom(problem, exit.at(), EVICTION_LAG, false));
    }

    /** A pod that has never been ready is still starting, as after scaling or an eviction. */
    private Optional<Symptom> unready(Pod pod) {
        Instant fell = pod.history().fellUnreadyAt().filter(began::isBefore).orElse(began);
        boolean counts = fell.isAfter(began) || (!passes && pod.hasBeenReady());
        if (pod.isReady() || !counts || isOnLostNode(pod)) {
            return Optional.empty();
        }
        Problem why = pod.problems().get(0);
        boolean probed = why.reason() == Reason.UNHEALTHY;
        Problem problem = why.with(new Problem.Final())
                .withMessage("fell unready and stayed so: " + why.message())
                .withAdvice(probed ? Advice.of("Find out what its probe depends on.") : why.advice());
        Duration grace = snapshot.tolerance().failureGrace().dividedBy(2);
        return Optional.of(new Symptom(problem, fell, grace.plus(timeToShowRecovery(pod)), true));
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
