package deploy.track;

import static deploy.track.Kubelet.pod;
import static deploy.track.Kubelet.ready;
import static deploy.track.Kubelet.unready;
import static deploy.track.Kubelet.unschedulable;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.ObjectId;
import deploy.report.Event;
import deploy.report.Event.Result;
import deploy.report.Events;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A wait names what is in its way. */
class ObstaclesTest {
    private final Timeline t = new Timeline();
    private final App web = App.named("web");
    private final TestObject old = ready(pod("old-a")).ownedBy(web.oldReplicaSet());

    @Test
    void anOldPodThatWillNotTerminate() {
        web.in(t)
                .show(web.oldReplicaSet(), old.terminating().metadata("finalizers: [example.com/hold]"))
                .waits("still terminating: pod old-a (finalizer example.com/hold)");
    }

    @Test
    void anOldPodThatHoldsThePort() {
        String port = "containers: [{name: main, ports: [{hostPort: 8080}]}]";
        web.in(t)
                .show(old.spec(port), refused(web.pod().spec(port), "1 node(s) didn''t have free ports"))
                .waits("host port 8080, which is held by pod old-a");
    }

    @Test
    void anOldPodThatItMayNotRunBeside() {
        TestObject shy = web.pod()
                .spec(
                        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app: web}}}]}}");
        web.in(t)
                .show(
                        old.metadata("labels: {app: web}"),
                        refused(shy, "1 node(s) didn''t match pod anti-affinity rules"))
                .waits("beside pod old-a");
    }

    @Test
    void theRequestBesideTheLargestNode() {
        TestObject large = web.pod()
                .spec(
                        "containers: [{name: main, resources: {requests: {memory: 63Gi}}}, {name: b, resources: {requests: {memory: 1Gi}}}]");
        web.in(t)
                .show(node("a", "8Gi"), node("b", "16000Mi"), refused(large, "2 Insufficient memory."))
                .waits("it requests 64Gi memory, and the largest node has 16000Mi");
    }

    @Test
    void aVolumeThatAnotherNodeHolds() {
        web.in(t)
                .show(web.pod(), web.pod().warning("e", "FailedAttachVolume", "Volume is already used by pod(s) old-a"))
                .waits("old-a");
    }

    @Test
    void aRolloutThatIsOnlySlow() {
        web.in(t.policy("timeout: 1m")).show(web.deployment().spec("replicas: 9"), unready(web.pod()));
        t.after(40).show(ready(web.pod("web-b"))).after(20).is(Result.TIMED_OUT, "still making progress");
        assertThat(t.after(60).finding().cause()).doesNotContain("progress");
    }

    @Test
    void thePostHookThatTheWaitHoldsBack() {
        List<Event> reported = new ArrayList<>();
        ProgressReporter reporter = new ProgressReporter(new Events(List.of(reported::add)), Timeline.rules(true));
        reporter.deferHooks(List.of(
                new ObjectId("", "ServiceAccount", "ns", "migrate"), new ObjectId("batch", "Job", "ns", "migrate")));
        reporter.progress(List.of(web.in(t).after(1).finding()), finding -> 0);
        reporter.progress(List.of(t.after(29).finding()), finding -> 0);
        assertThat(reported)
                .extracting(
                        event -> ((Event.Progress) event).rows().get(0).reason().contains("post hook Job/migrate"))
                .containsExactly(false, true);
    }

    private static TestObject node(String name, String memory) {
        return TestObject.of("v1", "Node", name).status("allocatable: {memory: " + memory + "}");
    }

    private static TestObject refused(TestObject pod, String why) {
        return unschedulable(pod).condition("PodScheduled", "False", "Unschedulable", why);
    }
}
