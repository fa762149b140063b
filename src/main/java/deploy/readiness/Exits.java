package deploy.readiness;

import deploy.readiness.Problem.Log;
import deploy.readiness.Problem.Signal;
import deploy.util.Json;
import deploy.util.Words;
import java.util.Optional;
import java.util.stream.Stream;

/** Says why a container exited. */
final class Exits {
    private Exits() {}

    static Problem problem(Pod pod, Container container, Signal signal) {
        String reason = Json.text(container.lastExit(), "/reason");
        String message = Words.clip(Json.text(container.lastExit(), "/message").strip(), 300);
        Optional<String> probe = killingProbe(pod, container);
        String cause = "exited with code " + container.exitCode();
        String advice = "Fix what its log shows.";
        if (reason.equals("OOMKilled")) {
            String limit = Json.text(container.spec(), "/resources/limits/memory");
            cause = "ran out of memory (OOMKilled" + (limit.isEmpty() ? "" : ", limit " + limit) + ") and " + cause;
            advice = "Raise resources.limits.memory, or make the app use less.";
        } else if (reason.equals("StartError") || reason.equals("ContainerCannotRun")) {
            cause = "could not be started (" + reason + "): " + message;
            advice = "Check the container's command against the image.";
        } else if (probe.isPresent()) {
            cause = "failed its " + probe.get() + " probe and " + cause;
            advice = "Check the probe against the app; a slow start needs a longer startupProbe.";
        } else if (container.exitCode() == 0) {
            advice = "A workload's container must keep running; work that ends belongs in a Job.";
        }
        return new Problem(signal, cause, advice, Optional.empty())
                .at(pod.object(), container.name(), container.isRunning() ? Log.PREVIOUS_RUN : Log.THIS_RUN);
    }

    /** The kubelet stops a container with SIGTERM, then SIGKILL; any other exit code is the app's own. */
    private static Optional<String> killingProbe(Pod pod, Container container) {
        if (Stream.of(0L, 137L, 143L).noneMatch(code -> code == container.exitCode())) {
            return Optional.empty();
        }
        return pod.snapshot().around().warningsAbout(pod.object()).stream()
                .filter(event -> event.text("/involvedObject/fieldPath").endsWith("{" + container.name() + "}"))
                .map(event -> event.text("/message"))
                .filter(text -> text.startsWith("Liveness probe failed") || text.startsWith("Startup probe failed"))
                .map(text -> text.startsWith("Liveness") ? "liveness" : "startup")
                .reduce((older, newer) -> newer);
    }
}
