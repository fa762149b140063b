package deploy.readiness.pod;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** One container of a pod: what was asked for, and what the kubelet reports. */
public record Container(JsonNode spec, JsonNode status, boolean runsOnce) {
    /** Init containers first. */
    public static List<Container> of(KubeObject pod) {
        List<Container> containers = new ArrayList<>();
        for (JsonNode spec : pod.items("/spec/initContainers")) {
            boolean sidecar = Json.text(spec, "/restartPolicy").equals("Always");
            containers.add(new Container(spec, statusOf(spec, pod, "/status/initContainerStatuses"), !sidecar));
        }
        boolean ends = !pod.text("/spec/restartPolicy").isEmpty()
                && !pod.text("/spec/restartPolicy").equals("Always");
        for (JsonNode spec : pod.items("/spec/containers")) {
            containers.add(new Container(spec, statusOf(spec, pod, "/status/containerStatuses"), ends));
        }
        return containers;
    }

    private static JsonNode statusOf(JsonNode spec, KubeObject pod, String statuses) {
        return pod.items(statuses).stream()
                .filter(status -> status.path("name").equals(spec.path("name")))
                .findFirst()
                .orElseGet(Json::object);
    }

    public String name() {
        return Json.text(spec, "/name");
    }

    public int restarts() {
        return (int) Json.number(status, "/restartCount", 0);
    }

    public boolean isRunning() {
        return status.at("/state/running").isObject();
    }

    public boolean isTerminated() {
        return status.at("/state/terminated").isObject();
    }

    public Optional<Instant> startedAt() {
        return Json.time(status, "/state/running/startedAt");
    }

    public String waitingReason() {
        return Json.text(status, "/state/waiting/reason");
    }

    public String waitingMessage() {
        return Json.text(status, "/state/waiting/message");
    }

    /** In the pod's whole life. The restart count only moves at the next start, so a container that is down adds one. */
    public int exits() {
        return restarts() + (isDown() ? 1 : 0);
    }

    /** Has exited, and is not running again yet. */
    public boolean isDown() {
        return !isRunning() && lastExit().isObject() && !isDone();
    }

    boolean isDone() {
        return runsOnce && isTerminated() && exitCode() == 0;
    }

    boolean isReady() {
        return Json.flag(status, "/ready");
    }

    boolean runsAnotherImage() {
        return isRunning() && !Json.text(status, "/image").contains(Json.text(spec, "/image"));
    }

    public boolean isProbed() {
        return isProbed(spec);
    }

    public static boolean isProbed(JsonNode spec) {
        return spec.has("readinessProbe") || spec.has("startupProbe");
    }

    JsonNode lastExit() {
        return status.at(isTerminated() ? "/state/terminated" : "/lastState/terminated");
    }

    public long exitCode() {
        return Json.number(lastExit(), "/exitCode", 0);
    }

    /** A container that never started has a start time of 1970. */
    Duration lastUptime() {
        return Json.time(lastExit(), "/startedAt")
                .filter(start -> start.isAfter(Instant.EPOCH))
                .flatMap(start -> Json.time(lastExit(), "/finishedAt").map(end -> Duration.between(start, end)))
                .orElse(Duration.ZERO);
    }
}
