package deploy.track;

import static deploy.track.Kubelet.crashed;
import static deploy.track.Kubelet.pod;
import static deploy.track.Kubelet.ready;
import static deploy.track.Kubelet.unready;
import static deploy.track.Kubelet.unschedulable;

import deploy.readiness.TrackedResource.LastGood;
import deploy.readiness.TrackedResource.Origin;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A release that serves, and only waits for the outside world, passes with a warning. */
class ServingTest {
    private final App web = App.named("web");
    private final Timeline t = new Timeline();
    private final TestObject spare = unschedulable(web.pod("web-b"));

    private Timeline twoReplicas(String rollingUpdate) {
        TestObject deployment = web.deployment()
                .spec("replicas: 2, strategy: {rollingUpdate: {" + rollingUpdate + "}}")
                .status("replicas: 2, updatedReplicas: 2, availableReplicas: 1");
        return t.apply(deployment).show(web.replicaSet(), ready(web.pod()), spare);
    }

    @ParameterizedTest
    @ValueSource(strings = {"maxUnavailable: 1", "maxUnavailable: 50%", "maxUnavailable: 25%, maxSurge: 0"})
    void aSpareReplicaMayLackANodeOnceTheSchedulerHasHadItsChance(String limits) {
        twoReplicas(limits).after(11).waits("Insufficient cpu").after(1).warns("no node has room for web-b");
    }

    @Test
    void aReplicaBeyondMaxUnavailableMayNot() {
        twoReplicas("maxUnavailable: 25%, maxSurge: 25%").after(60).waits();
    }

    @Test
    void aSpareReplicaThatHasANodeMustBeReady() {
        twoReplicas("maxUnavailable: 1")
                .show(unready(web.pod("web-b")))
                .after(60)
                .waits("Readiness probe");
    }

    @Test
    void somePodMustServe() {
        twoReplicas("maxUnavailable: 100%")
                .show(unschedulable(web.pod()))
                .after(60)
                .waits();
    }

    @Test
    void anOldPodThatStillHoldsThePlaceIsAwaitedThroughItsGracePeriod() {
        TestObject old = ready(pod("old").ownedBy(web.oldReplicaSet()))
                .metadata("deletionTimestamp: '" + Timeline.START.plusSeconds(60) + "'");

        twoReplicas("maxUnavailable: 1")
                .show(web.oldReplicaSet(), old)
                .after(71)
                .waits()
                .after(1)
                .warns("no node has room for web-b");
    }

    @Test
    void aSpareReplicaThatWasAlreadyRefusedDoesNotFailARunThatLeavesItsWorkloadAlone() {
        TestObject deployment = web.deployment()
                .spec("replicas: 2, strategy: {rollingUpdate: {maxUnavailable: 1}}")
                .status("replicas: 1, updatedReplicas: 1, availableReplicas: 1");
        TestObject refused =
                web.replicaSet().spec("replicas: 2").condition("ReplicaFailure", "True", "FailedCreate", "no room");
        BiFunction<LastGood, TestObject, Timeline> run = (lastGood, applied) -> new Timeline()
                .given(refused, ready(web.pod()))
                .lastGood(lastGood)
                .apply(Origin.UNCHANGED, applied)
                .show(deployment)
                .after(30);

        run.apply(LastGood.SAME, deployment).warns("it lacked 1 pod before this run too: its pods are refused");
        run.apply(LastGood.DIFFERENT, deployment).fails("no room");
        run.apply(LastGood.SAME, deployment.status("availableReplicas: 2")).fails("no room");
    }

    @Test
    void scalingUpDoesNotAnswerForAReplicaThatWasAlreadyDown() {
        TestObject deployment = web.deployment()
                .spec("replicas: 3, strategy: {rollingUpdate: {maxUnavailable: 1}}")
                .status("replicas: 3, updatedReplicas: 3, availableReplicas: 2");

        t.given(web.replicaSet(), ready(web.pod()), unready(web.pod("web-b"))).apply(Origin.CHANGED, deployment);

        t.show(unready(web.pod("web-c"))).waits();
        t.show(ready(web.pod("web-c"))).warns("not ready before this run either: web-b");
    }

    @Test
    void aSpareReplicaThatWasDownBeforeDoesNotFailARunThatLeavesItsWorkloadAlone() {
        TestObject deployment = web.deployment()
                .spec("replicas: 2, strategy: {rollingUpdate: {maxUnavailable: 1}}")
                .status("replicas: 2, updatedReplicas: 2, availableReplicas: 1");
        TestObject other = web.pod("web-b");
        BiFunction<LastGood, TestObject, Timeline> run = (lastGood, before) -> new Timeline()
                .given(web.replicaSet(), ready(web.pod()), before)
                .lastGood(lastGood)
                .apply(Origin.UNCHANGED, deployment);

        run.apply(LastGood.SAME, crashed(other, 9))
                .warns("not ready before this run either: web-b: exited with code 3");
        run.apply(LastGood.SAME, unready(other)).warns("web-b: Readiness probe");
        run.apply(LastGood.DIFFERENT, unready(other)).waits();
        run.apply(LastGood.SAME, ready(other)).show(unready(other)).waits();
    }

    @Test
    void requireReadyWaitsForEveryReplica() {
        t.policy("requireReady: true");
        twoReplicas("maxUnavailable: 1").after(60).waits("Insufficient cpu");
    }

    @Test
    void aDaemonSetsPodMayFindItsNodeFull() {
        TestObject set = TestObject.of("apps/v1", "DaemonSet", "agent")
                .metadata("annotations: {deprecated.daemonset.template.generation: '1'}")
                .spec("updateStrategy: {rollingUpdate: {maxUnavailable: 1}}")
                .observed()
                .status("desiredNumberScheduled: 2, numberAvailable: 1, updatedNumberScheduled: 2");
        String label = "labels: {pod-template-generation: '1'}";
        t.apply(set)
                .show(
                        ready(pod("a").ownedBy(set).metadata(label)),
                        unschedulable(pod("b").ownedBy(set).metadata(label)));
        t.after(12).warns("no node has room for b");
    }

    private static TestObject gateway(String programmed, String http, String https) {
        String listener = "{conditions: [{type: ResolvedRefs, status: '%s', reason: InvalidCertificateRef}]}";
        return TestObject.of("gateway.networking.k8s.io/v1", "Gateway", "g")
                .status("conditions: [{type: Accepted, status: 'True'}, {type: Programmed, status: '" + programmed
                        + "'}]")
                .status("listeners: [" + listener.formatted(http) + ", " + listener.formatted(https) + "]");
    }

    @Test
    void aGatewayMayHaveAListenerPendingWhileAnotherServes() {
        t.apply(gateway("True", "True", "False")).after(9).waits().after(1).warns("InvalidCertificateRef");
        new Timeline().apply(gateway("True", "False", "False")).after(60).waits();
        new Timeline().apply(gateway("False", "True", "False")).after(60).waits();
        new Timeline()
                .policy("requireReady: true")
                .apply(gateway("True", "True", "False"))
                .after(60)
                .waits("a listener is pending");
    }

    @Test
    void aPodInsideItsStartupProbeIsAwaitedPastTheProgressDeadline() {
        TestObject slow = unready(
                web.pod().spec("containers: [{name: main, image: 'app:2', startupProbe: {}, readinessProbe: {}}]"));
        String state = "containerStatuses: [{name: main, ready: false, started: %s, state: {running: {}}}]";
        web.in(t).show(slow.status(state.formatted(false)));
        t.show(web.deployment().condition("Progressing", "False", "ProgressDeadlineExceeded", ""))
                .after(100)
                .waits("Startup probe");
        t.show(slow.status(state.formatted(true)))
                .after(29)
                .waits("Readiness probe")
                .after(2)
                .fails("progress deadline");
    }
}
