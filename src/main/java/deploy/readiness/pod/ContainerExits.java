package deploy.readiness.pod;

import deploy.readiness.Advice;
import deploy.readiness.Problem;
import deploy.readiness.Problem.Log;
import deploy.readiness.Problem.Signal;
import deploy.readiness.Reason;
import deploy.util.Json;
import deploy.util.Words;
import java.util.Optional;
import java.util.stream.Stream;

/** Says why a container exited. */
public final class ContainerExits {
    private ContainerExits() {}

    public static Problem problem(Pod pod, Container container, Signal signal) {
        String exitReason = Json.text(container.lastExit(), "/reason");
        String message = Words.clip(Json.text(container.lastExit(), "/message").strip(), 300);
        Optional<String> probe = killingProbe(pod, container);
        Reason reason = Reason.CONTAINER_EXITED;
        String cause = "exited with code " + container.exitCode();
        Advice advice = Advice.SEE_LOG;
        if (exitReason.equals("OOMKilled")) {
            String limit = Json.text(container.spec(), "/resources/limits/memory");
            reason = Reason.OOM_KILLED;
            cause = "ran out of memory (OOMKilled" + (limit.isEmpty() ? "" : ", limit " + limit) + ") and " + cause;
            advice = Advice.of("Raise resources.limits.memory, or make the app use less.");
        } else if (exitReason.equals("StartError") || exitReason.equals("ContainerCannotRun")) {
            reason = Reason.START_ERROR;
            cause = "could not be started (" + exitReason + "): " + message;
            advice = Advice.of("Check the container's command against the image.");
        } else if (probe.isPresent()) {
            reason = Reason.UNHEALTHY;
            cause = "failed its " + probe.get() + " probe and " + cause;
            advice = Advice.of("Check the probe against the app; a slow start needs a longer startupProbe.");
        } else if (container.exitCode() == 0) {
            advice = Advice.of("A workload's container must keep running; work that ends belongs in a Job.");
        }
        return Problem.of(reason, signal, cause, advice)
                .at(pod.object(), container.name(), container.isRunning() ? Log.PREVIOUS_RUN : Log.THIS_RUN);
    }

    /**
     * The kubelet stops a container with SIGTERM, then SIGKILL; any other exit code is the app's own. All probes share
     * the event reason Unhealthy, so only the start of the message tells them apart. See
     * https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/prober/prober.go
     */
    private static Optional<String> killingProbe(Pod pod, Container container) {
        if (Stream.of(0L, 137L, 143L).noneMatch(code -> code == container.exitCode())) {
            return Optional.empty();
        }
        return pod.snapshot().cluster().warningsAbout(pod.object()).stream()
                .filter(event -> Container.nameIn(event).equals(container.name()))
                .map(event -> event.text("/message"))
                .filter(text -> text.startsWith("Liveness probe failed") || text.startsWith("Startup probe failed"))
                .map(text -> text.startsWith("Liveness") ? "liveness" : "startup")
                .reduce((older, newer) -> newer);
    }
}
