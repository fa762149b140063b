package deploy.track;

import static deploy.track.Timeline.START;

/** Pods with one container, `main`, in the states that a kubelet reports. */
public final class Kubelet {
    private Kubelet() {}

    /** Scheduled, with a readiness probe, and not started yet. */
    public static TestObject pod(String name) {
        TestObject pod = TestObject.of("v1", "Pod", name)
                .metadata("creationTimestamp: '" + START + "'")
                .spec("nodeName: node, containers: [{name: main, image: 'app:2', readinessProbe: {}}]");
        return waiting(pod, "ContainerCreating", "");
    }

    public static TestObject unprobed(TestObject pod) {
        return pod.spec("containers: [{name: main, image: 'app:2'}]");
    }

    public static TestObject unschedulable(TestObject pod) {
        return pod.spec("nodeName: ''")
                .status("containerStatuses: []")
                .condition(
                        "PodScheduled",
                        "False",
                        "Unschedulable",
                        "0/1 nodes are available: 1 Insufficient cpu. preemption: 0/1 nodes are available");
    }

    public static TestObject waiting(TestObject pod, String reason, String message) {
        return state(pod, "Pending", false, "state: {waiting: {reason: %s, message: '%s'}}".formatted(reason, message));
    }

    public static TestObject imageNotFound(TestObject pod) {
        return waiting(pod, "ErrImagePull", "failed to pull \"app:2\": failed to resolve \"app:2\": app:2: not found");
    }

    public static TestObject ready(TestObject pod) {
        return state(pod, "Running", true, running());
    }

    public static TestObject unready(TestObject pod) {
        return state(pod, "Running", false, running());
    }

    /** Backing off after its nth exit. */
    public static TestObject crashed(TestObject pod, int exits) {
        return crashed(pod, exits, "exitCode: 3");
    }

    public static TestObject crashed(TestObject pod, int exits, String exit) {
        String state = "restartCount: %d, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {%s}}";
        return state(pod, "Running", false, state.formatted(exits - 1, exit));
    }

    /** Running again after its nth exit. */
    public static TestObject restarted(TestObject pod, int exits, int livedSeconds, boolean ready) {
        String exit = "lastState: {terminated: {exitCode: 3, startedAt: '%s', finishedAt: '%s'}}"
                .formatted(START, START.plusSeconds(livedSeconds));
        return state(pod, "Running", ready, "restartCount: " + exits + ", " + running() + ", " + exit);
    }

    public static TestObject ended(TestObject pod, int code) {
        String state = "state: {terminated: {exitCode: " + code + "}}";
        return state(pod.spec("restartPolicy: Never"), code == 0 ? "Succeeded" : "Failed", false, state);
    }

    public static TestObject evicted(TestObject pod) {
        return pod.status("phase: Failed, reason: Evicted, message: low on disk, conditions: []");
    }

    private static String running() {
        return "image: 'app:2', state: {running: {startedAt: '" + START.minusSeconds(600) + "'}}";
    }

    private static TestObject state(TestObject pod, String phase, boolean ready, String container) {
        return pod.status("phase: %s, containerStatuses: [{name: main, ready: %s, %s}]"
                        .formatted(phase, ready, container))
                .condition("Ready", ready ? "True" : "False", "", "");
    }
}
