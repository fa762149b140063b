package deploy.readiness.pod;

import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * One container of a pod: what was asked for, and what the kubelet reports.
 *
 * @param restartPolicy the container's own, or else the one that follows from the pod's
 */
public record Container(JsonNode spec, JsonNode status, String restartPolicy, boolean isInit) {
    /** A container that had lived longer than this was not in a crash loop. */
    static final Duration SHORT_LIFE = Duration.ofMinutes(1);

    /** The pod's containers, init containers first. */
    public static List<Container> of(KubeObject pod) {
        List<Container> containers = new ArrayList<>();
        String ofPod = pod.at("/spec/restartPolicy").asString("Always");
        for (JsonNode spec : pod.items("/spec/initContainers")) {
            String policy = spec.path("restartPolicy").asString(ofPod.equals("Never") ? "Never" : "OnFailure");
            containers.add(new Container(spec, statusOf(spec, pod, "/status/initContainerStatuses"), policy, true));
        }
        for (JsonNode spec : pod.items("/spec/containers")) {
            String policy = spec.path("restartPolicy").asString(ofPod);
            containers.add(new Container(spec, statusOf(spec, pod, "/status/containerStatuses"), policy, false));
        }
        return containers;
    }

    /** The container that an event is about, from a path such as spec.containers{main}. */
    public static String nameIn(KubeObject event) {
        return event.text("/involvedObject/fieldPath").replaceAll("^.*\\{|}$", "");
    }

    /** Those of a pod's events that are about this container. */
    public Stream<KubeObject> own(List<KubeObject> events) {
        return events.stream().filter(event -> nameIn(event).equals(name()));
    }

    private static JsonNode statusOf(JsonNode spec, KubeObject pod, String statuses) {
        JsonNode name = spec.path("name");
        return Lists.first(pod.items(statuses), status -> status.path("name").equals(name))
                .orElseGet(Json::object);
    }

    public String name() {
        return Json.text(spec, "/name");
    }

    String image() {
        return Json.text(spec, "/image");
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

    /** The exits in the pod's life. restartCount rises only at the next start, so a stopped container adds one. */
    public int exits() {
        return restarts() + (isDown() ? 1 : 0);
    }

    /** Whether the container has exited, and has not been restarted yet. */
    public boolean isDown() {
        return !isRunning() && lastExit().isObject() && !isDone();
    }

    public boolean runsOnce() {
        return !restartPolicy.equals("Always");
    }

    boolean isDone() {
        return runsOnce() && isTerminated() && exitCode() == 0 && !isRestartedByRule();
    }

    /** Whether the container has failed, and the kubelet will not restart it. */
    public boolean hasFailedForGood() {
        return restartPolicy.equals("Never") && isTerminated() && exitCode() != 0 && !isRestartedByRule();
    }

    /** Each action of restartPolicyRules restarts the container. */
    private boolean isRestartedByRule() {
        return Json.items(spec, "/restartPolicyRules").stream().anyMatch(rule -> {
            boolean listed = Lists.any(Json.items(rule, "/exitCodes/values"), code -> code.asLong() == exitCode());
            return listed == Json.text(rule, "/exitCodes/operator").equals("In");
        });
    }

    /** Whether the container's last run was short, and it is stopped or has only just been restarted. */
    public boolean isInCrashLoop(Instant now) {
        boolean justStarted =
                restarts() > 0 && now.isBefore(startedAt().orElse(Instant.EPOCH).plus(SHORT_LIFE));
        return (isDown() || justStarted) && lastUptime().compareTo(SHORT_LIFE) <= 0;
    }

    /** Whether the container has exited and has not yet outlived that run, by its node's clock. */
    public boolean isCrashing(Instant now) {
        Instant outlived = startedAt().orElse(now).plus(lastUptime()).plus(Stability.REPORTING_LAG);
        return isDown() || (isRunning() && restarts() > 0 && now.isBefore(outlived));
    }

    public boolean isInStartupProbe() {
        return isRunning()
                && spec.has("startupProbe")
                && !status.path("started").booleanValue(true);
    }

    /** When the run that last exited began, by its node's clock. */
    Optional<Instant> lastRunStartedAt() {
        return Json.time(lastExit(), "/startedAt").filter(Instant.EPOCH::isBefore);
    }

    public boolean isReady() {
        return Json.flag(status, "/ready");
    }

    boolean runsAnotherImage() {
        return isRunning() && !Json.text(status, "/image").contains(image());
    }

    public boolean isProbed() {
        return isProbed(spec);
    }

    public static boolean isProbed(JsonNode spec) {
        return spec.has("readinessProbe") || spec.has("startupProbe");
    }

    public JsonNode lastExit() {
        return status.at(isTerminated() ? "/state/terminated" : "/lastState/terminated");
    }

    public long exitCode() {
        return Json.number(lastExit(), "/exitCode", 0);
    }

    /** A container that never started has a start time of 1970. */
    Duration lastUptime() {
        Instant start = Json.time(lastExit(), "/startedAt").orElse(Instant.EPOCH);
        Instant end = Json.time(lastExit(), "/finishedAt").orElse(start);
        return start.isAfter(Instant.EPOCH) ? Duration.between(start, end) : Duration.ZERO;
    }
}
