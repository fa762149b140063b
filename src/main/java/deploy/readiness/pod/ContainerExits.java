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

public final class ContainerExits {
    private ContainerExits() {}

    public static Problem problem(Pod pod, Container container, Signal signal) {
        String exitReason = Json.text(container.lastExit(), "/reason");
        String message = Words.clip(Json.text(container.lastExit(), "/message").strip(), 300);
        Optional<String> probe = killingProbe(pod, container);
        Reason reason = Reason.OTHER;
        String cause = "exited with code " + container.exitCode();
        Advice advice = Advice.SEE_LOG;
        if (exitReason.equals("OOMKilled")) {
            String limit = Json.text(container.spec(), "/resources/limits/memory");

            cause = "ran out of memory (OOMKilled" + (limit.isEmpty() ? "" : ", limit " + limit) + ") and " + cause;
            advice = Advice.of("Raise resources.limits.memory, or make the app use less.");
        } else if (exitReason.equals("StartError") || exitReason.equals("ContainerCannotRun")) {

            cause = "could not be started (" + exitReason + "): " + message;
            advice = Advice.of("Check the container's command against the image.");
        } else if (probe.isPresent()) {
            reason = Reason.UNHEALTHY;
            cause = "failed its " + probe.get() + " probe and " + cause;
            advice = Advice.of("Check the probe against the app; a slow start needs a longer startupProbe.");
        } else if (container.exitCode() == 0) {
            advice = Advice.of("A workload's container must keep running; work that ends belongs in a Job.");
        }
        Log log = container.isRunning() ? Log.PREVIOUS_RUN : Log.THIS_RUN;
        return Problem.of(signal, cause, advice).with(reason).at(pod.object(), container.name(), log);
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
        return container
                .own(pod.warnings())
                .map(event -> event.text("/message"))
                .filter(text -> text.startsWith("Liveness probe failed") || text.startsWith("Startup probe failed"))
                .map(text -> text.startsWith("Liveness") ? "liveness" : "startup")
                .reduce((older, newer) -> newer);
    }
}
