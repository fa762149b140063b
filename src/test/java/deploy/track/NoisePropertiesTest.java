package deploy.track;

import static deploy.track.Kubelet.crashed;
import static deploy.track.Kubelet.ended;
import static deploy.track.Kubelet.evicted;
import static deploy.track.Kubelet.imageNotFound;
import static deploy.track.Kubelet.pod;
import static deploy.track.Kubelet.ready;
import static deploy.track.Kubelet.unready;
import static deploy.track.Kubelet.unschedulable;
import static deploy.track.Kubelet.waiting;
import static deploy.track.TestObject.template;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.report.Event.Result;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;

/** Unrelated pods and repeated events never change a verdict. */
class NoisePropertiesTest {
    enum Workload {
        DEPLOYMENT,
        STATEFUL_SET,
        DAEMON_SET,
        ROLLOUT
    }

    enum State {
        CREATING,
        UNSCHEDULABLE,
        NO_IMAGE,
        BAD_IMAGE_NAME,
        UNREADY,
        READY,
        CRASHED,
        CRASH_LOOP;

        TestObject of(TestObject pod) {
            return switch (this) {
                case CREATING -> pod;
                case UNSCHEDULABLE -> unschedulable(pod);
                case NO_IMAGE -> imageNotFound(pod);
                case BAD_IMAGE_NAME -> waiting(pod, "InvalidImageName", "");
                case UNREADY -> unready(pod);
                case READY -> ready(pod);
                case CRASHED -> crashed(pod, 1);
                case CRASH_LOOP -> crashed(pod, 9);
            };
        }
    }

    enum Bystander {
        TERMINATING,
        COMPLETED,
        EVICTED,
        OLD_REVISION,
        FOREIGN,
        ORPHAN
    }

    private record Stage(TestObject workload, TestObject newOwner, TestObject oldOwner) {
        TestObject member(String name) {
            return pod(name)
                    .ownedBy(newOwner)
                    .metadata("labels: {controller-revision-hash: new, pod-template-generation: '2'}");
        }

        Timeline timeline() {
            return new Timeline().apply(workload).show(newOwner, oldOwner);
        }
    }

    @Property(seed = "20300101", tries = 150)
    void bystandersNeverChangeAVerdict(
            @ForAll Workload workload,
            @ForAll @Size(min = 1, max = 4) List<State> states,
            @ForAll @Size(min = 1, max = 4) List<Bystander> bystanders,
            @ForAll State theirState) {
        Stage stage = stage(workload);
        Timeline crowded = stage.timeline();
        for (int i = 0; i < bystanders.size(); i++) {
            // A younger pod of another owner may be starting, which NeighboursTest covers.
            TestObject pod = stage.member("web-" + (i + 1)).createdAt(-3600);
            crowded.show(bystander(stage, bystanders.get(i), theirState.of(pod)));
        }
        assertThat(results(crowded, stage, states, 1)).isEqualTo(results(stage.timeline(), stage, states, 1));
    }

    @Property(seed = "20300102", tries = 100)
    void statesAndEventsToldAgainNeverChangeAVerdict(
            @ForAll Workload workload, @ForAll @Size(min = 1, max = 4) List<State> states) {
        Stage stage = stage(workload);
        Timeline noisy = stage.timeline();
        for (String reason : List.of("FailedCreate", "FailedDelete", "RecreatingFailedPod", "Unhealthy", "BackOff")) {
            noisy.given(
                    stage.workload().warning(reason, reason, "denied"),
                    stage.member("web-0").warning("pod-" + reason, reason, "Liveness probe failed"));
        }
        assertThat(results(noisy, stage, states, 5)).isEqualTo(results(stage.timeline(), stage, states, 1));
    }

    private static List<Result> results(Timeline timeline, Stage stage, List<State> states, int tellings) {
        List<Result> results = new ArrayList<>();
        for (State state : states) {
            for (int i = 0; i < tellings; i++) {
                timeline.show(state.of(stage.member("web-0")));
            }
            results.add(timeline.finding().result());
            results.add(timeline.after(16).finding().result());
        }
        return results;
    }

    private static TestObject bystander(Stage stage, Bystander kind, TestObject pod) {
        TestObject old = pod.ownedBy(stage.oldOwner())
                .metadata("labels: {controller-revision-hash: old, pod-template-generation: '1'}");
        return switch (kind) {
            case TERMINATING -> pod.terminating();
            case COMPLETED -> ended(pod, 0);
            case EVICTED -> evicted(pod);
            // A StatefulSet rightly waits for any live pod beyond its count.
            case OLD_REVISION -> stage.workload().object().is("StatefulSet") ? old.terminating() : old;
            case FOREIGN -> pod.ownedBy(TestObject.of("batch/v1", "Job", "backup"));
            case ORPHAN -> pod.metadata("ownerReferences: []");
        };
    }

    /** The counters say that all is well, so that the pods decide. */
    private static Stage stage(Workload workload) {
        App web = App.named("web");
        TestObject rollout = TestObject.of("argoproj.io/v1alpha1", "Rollout", "web")
                .spec(template("2"))
                .observed()
                .status("phase: Healthy, currentPodHash: new, stableRS: new");
        TestObject stateful = TestObject.of("apps/v1", "StatefulSet", "web")
                .observed()
                .status("updateRevision: new, readyReplicas: 1");
        TestObject daemons = TestObject.of("apps/v1", "DaemonSet", "web")
                .metadata("annotations: {deprecated.daemonset.template.generation: '2'}")
                .observed()
                .status("desiredNumberScheduled: 1, numberAvailable: 1, updatedNumberScheduled: 1");
        return switch (workload) {
            case DEPLOYMENT -> new Stage(web.available(1), web.replicaSet(), web.oldReplicaSet());
            case STATEFUL_SET -> new Stage(stateful, stateful, stateful);
            case DAEMON_SET -> new Stage(daemons, daemons, daemons);
            case ROLLOUT ->
                new Stage(
                        rollout,
                        web.replicaSet().ownedBy(rollout).metadata("labels: {rollouts-pod-template-hash: new}"),
                        web.oldReplicaSet().ownedBy(rollout));
        };
    }
}
