package deploy.readiness.workload;

import deploy.model.KubeObject;
import deploy.readiness.Problem;
import deploy.readiness.Snapshot;
import deploy.readiness.pod.Container;
import deploy.readiness.pod.ContainerExits;
import deploy.readiness.pod.Pod;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Detects a failed Job pod that a sidecar keeps running. The Job controller counts a failure only once the pod ends.
 */
record JobSidecars(Snapshot job) {
    private static final Pattern SIDECAR_NAME = Pattern.compile("proxy|sidecar|envoy|istio|linkerd|daprd|vault-agent");

    /** The problem of a pod in which one container has failed for good while another runs on. */
    Optional<Problem> failureBeside(Pod pod) {
        List<Container> running = pod.stillRunning();
        return pod.containers().stream()
                .filter(container -> container.hasFailedForGood() && !running.isEmpty())
                .min(Comparator.comparing(this::isSidecar))
                .map(failed -> ContainerExits.problem(pod, failed, signal(failed, running))
                        .adding(Words.some(Lists.map(running, Container::name))
                                + " keeps the pod running, so the Job neither fails nor tries again"));
    }

    /** Fails the Job early only if no running container does real work, which would end and let the Job go on. */
    private Problem.Signal signal(Container failed, List<Container> running) {
        boolean onlySidecars = running.stream().allMatch(this::isSidecar);
        boolean lastTry = isLastTry(job.live());
        if (onlySidecars && lastTry) {
            return new Problem.Final();
        }
        // Some sidecars watch the main container and end soon after it.
        boolean isMain =
                failed.name().equals(Json.text(job.declared().podSpec(), "/containers/0/name")) && !isSidecar(failed);
        return onlySidecars || (isMain && lastTry)
                ? new Problem.Persistent("sidecar", false, Problem.Certainty.LIKELY)
                : new Problem.Waiting();
    }

    private static boolean isLastTry(KubeObject job) {
        return Stream.of("podFailurePolicy", "successPolicy", "backoffLimitPerIndex")
                        .noneMatch(job.at("/spec")::has)
                && job.number("/status/failed", 0) >= job.number("/spec/backoffLimit", 6);
    }

    /** Whether the container was injected by a webhook, or has the name of a well-known sidecar. */
    private boolean isSidecar(Container container) {
        return SIDECAR_NAME.matcher(container.name()).find()
                || Json.items(job.declared().podSpec(), "/containers").stream()
                        .noneMatch(spec -> Json.text(spec, "/name").equals(container.name()));
    }
}
