package deploy.track;

import deploy.diagnose.LogMeter.LogVolume;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.policy.Tolerance;
import deploy.readiness.ClusterView;
import deploy.readiness.EventTime;
import deploy.readiness.MissingObject;
import deploy.readiness.PodPhase;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.Status;
import deploy.readiness.Status.Pending;
import deploy.readiness.WorkloadRule;
import deploy.readiness.pod.Container;
import deploy.track.ReleaseEvaluator.ResourceStatus;
import deploy.util.Json;
import deploy.util.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import tools.jackson.databind.JsonNode;

/**
 * Finds signs of progress in an object and its pods. A restart only repeats earlier signs, so it is no progress.
 *
 * @param logged how much a running container has logged; empty if that cannot be known
 */
record ProgressSigns(Rules rules, ClusterView cluster, BiFunction<KubeObject, Container, Optional<LogVolume>> logged) {
    /**
     * A state that an object has reached. It counts as progress when it is first seen.
     *
     * @param quiet how long it goes on counting, because no other change is expected in that time
     */
    record Sign(String key, Duration quiet) {}

    /**
     * The kubelet tries a failed mount again after up to 2 min 2 s. See
     * https://github.com/kubernetes/kubernetes/blob/master/pkg/util/goroutinemap/exponentialbackoff/exponential_backoff.go
     */
    private static final Duration MOUNT_BACKOFF = Duration.ofSeconds(125);

    List<Sign> of(ResourceStatus current) {
        KubeObject live = current.observed().live();
        Status status = current.status();
        if (!(status instanceof Pending pending)) {
            // A provisional status ends by itself.
            return List.of(status instanceof Status.Provisional ? underWay(live) : reached(live, "settled"));
        }
        List<Sign> signs = new ArrayList<>(ofPods(live));
        Optional<WorkloadRule> rule = rules.workloadRule(live.id());
        String step = rule.map(found -> found.currentStep(live)).orElse("");
        signs.add(reached(live, pending.ready() + " ready at step " + step));
        boolean noPodIsAwaited =
                pending.problems().stream().allMatch(problem -> problem.site().isEmpty());
        // An operator may work for long with nothing to show.
        boolean worksQuietly = rule.map(found -> found.isInQuietStep(live)).orElse(pending.starting());
        if (pending.problems().stream().anyMatch(ProgressSigns::endsByItself) || (noPodIsAwaited && worksQuietly)) {
            signs.add(underWay(live));
        }
        return signs;
    }

    List<Sign> ofPods(KubeObject live) {
        Duration minReady = Duration.ofSeconds(live.number("/spec/minReadySeconds", 0));
        List<KubeObject> pods = WorkloadPods.of(live, rules, cluster).all();
        return pods.stream().flatMap(pod -> ofPod(pod, minReady).stream()).toList();
    }

    private List<Sign> ofPod(KubeObject pod, Duration minReady) {
        if (PodPhase.hasEnded(pod)) {
            return List.of(reached(pod, "ended"));
        }
        if (pod.isTerminating()) {
            long grace = pod.number("/metadata/deletionGracePeriodSeconds", 30);
            return List.of(new Sign(pod.uid() + " terminating", Duration.ofSeconds(grace)));
        }
        List<Sign> signs = new ArrayList<>(List.of(reached(pod, "on " + pod.text("/spec/nodeName"))));
        if (PodPhase.serves(pod)) {
            signs.add(new Sign(pod.uid() + " ready", minReady));
        }
        if (pod.text("/spec/nodeName").isEmpty() && isNodeComing(pod)) {
            signs.add(underWay(pod));
        }
        if (awaitsNextMount(pod)) {
            signs.add(new Sign(pod.uid() + " has its volumes' sources", MOUNT_BACKOFF));
        }
        Container.of(pod).forEach(container -> signs.addAll(ofContainer(pod, container)));
        return signs;
    }

    private List<Sign> ofContainer(KubeObject pod, Container container) {
        String name = container.name();
        if (container.isTerminated()) {
            return container.isDown() ? List.of() : List.of(reached(pod, name + " done"));
        }
        if (!container.isRunning()) {
            return isPulling(pod, container) ? List.of(underWay(pod)) : List.of();
        }
        boolean ready = container.isReady();
        boolean started = !container.isInStartupProbe();
        Duration quiet = started
                ? probeTime(container.spec().path("readinessProbe"), "/successThreshold", 1)
                : probeTime(container.spec().path("startupProbe"), "/failureThreshold", 3);
        List<Sign> signs = new ArrayList<>();
        String stage = ready ? "ready" : started ? "started" : "running";
        signs.add(new Sign(String.join(" ", pod.uid(), name, stage), ready ? Duration.ZERO : quiet));
        if (container.runsOnce()) {
            Optional<Long> bytes = logged.apply(pod, container).map(LogVolume::bytes);
            signs.add(bytes.isEmpty() ? underWay(pod) : reached(pod, name + " logged " + bytes.get()));
        } else if (!ready) {
            // A stuck server goes on logging the same lines, so only new lines count.
            logged.apply(pod, container).ifPresent(log -> signs.add(reached(pod, name + " said " + log.newLines())));
        }
        return signs;
    }

    /** How long a probe takes to reach a threshold, which is how long the chart allows the container to be quiet. */
    private static Duration probeTime(JsonNode probe, String threshold, int byDefault) {
        long probing = Json.number(probe, "/periodSeconds", 10) * Json.number(probe, threshold, byDefault);
        long delay = Json.number(probe, "/initialDelaySeconds", 0);
        return probe.isMissingNode() ? Duration.ZERO : Duration.ofSeconds(delay + probing);
    }

    /** Whether a mount has failed for want of Secrets or ConfigMaps that have all come since. */
    private boolean awaitsNextMount(KubeObject pod) {
        if (Lists.any(
                Container.of(pod),
                container -> container.isRunning() || container.lastExit().isObject())) {
            return false;
        }
        List<KubeObject> failures = Lists.filter(
                cluster.warningsAbout(pod), it -> it.text("/reason").equals("FailedMount"));
        List<MissingObject> lacked = Lists.filter(
                Lists.flatMap(failures, it -> MissingObject.namedIn(it.text("/message"))), MissingObject::isConfig);
        return !lacked.isEmpty()
                && lacked.stream()
                        .allMatch(it -> cluster.find(
                                        it.isSecret() ? ApiResource.SECRETS : ApiResource.CONFIG_MAPS,
                                        pod.namespace(),
                                        it.name())
                                .object()
                                .isPresent());
    }

    /** Cluster Autoscaler and Karpenter announce a node in an event; the scheduler nominates one when it preempts. */
    private boolean isNodeComing(KubeObject pod) {
        return pod.hasText("/status/nominatedNodeName")
                || (pod.condition("PodScheduled").isFalse()
                        && !events(pod, "TriggeredScaleUp", "Nominated").isEmpty());
    }

    /** A pod's status does not tell an image pull from other waits, so the kubelet's events are read. */
    private boolean isPulling(KubeObject pod, Container container) {
        if (!cluster.mayListEvents(pod.namespace())) {
            return container.waitingReason().equals("ContainerCreating");
        }
        Instant began = EventTime.latest(container.own(events(pod, "Pulling")));
        return began.isAfter(EventTime.latest(container.own(events(pod, "Pulled", "Failed"))));
    }

    private List<KubeObject> events(KubeObject pod, String... reasons) {
        return Lists.flatMap(List.of(reasons), reason -> cluster.eventsAbout(pod, reason));
    }

    private static boolean endsByItself(Problem problem) {
        Reason reason = problem.reason();
        return problem.isUnconfirmed() || reason == Reason.NOT_STABLE_YET || reason == Reason.CACHE_NOT_SYNCED;
    }

    private static Sign reached(KubeObject object, String what) {
        return new Sign(object.uid() + " " + what, Duration.ZERO);
    }

    private static Sign underWay(KubeObject object) {
        return new Sign(object.uid() + " under way", Tolerance.FOREVER);
    }
}
