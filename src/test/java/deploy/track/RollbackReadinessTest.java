package deploy.track;

import static deploy.track.Kubelet.crashed;
import static deploy.track.Kubelet.pod;
import static deploy.track.Kubelet.ready;
import static deploy.track.TestObject.template;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.argo.RolloutStatus;
import deploy.kube.ApiResource;
import deploy.readiness.TrackedResource.Origin;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A rollback from the version "bad" to the version "good". */
class RollbackReadinessTest {
    private final Timeline t = new Timeline().restoring();
    private final TestObject before = TestObject.of("argoproj.io/v1alpha1", "Rollout", "web")
            .spec("replicas: 1, strategy: {canary: {steps: [{pause: {}}]}}, " + template("good"))
            .generation(2)
            .status("observedGeneration: '1', currentPodHash: bad, stableRS: bad, phase: Healthy");
    private final TestObject updating =
            before.status("observedGeneration: '2', currentPodHash: good, phase: Progressing");
    private final TestObject paused =
            updating.status("phase: Paused, currentStepIndex: 0, pauseConditions: [{reason: CanaryPauseStep}]");
    private final TestObject healthy = updating.status("stableRS: good, phase: Healthy");
    private final TestObject aborted = updating.status("abort: true, phase: Degraded, message: RolloutAborted");
    private final TestObject goodPod = ready(pod("good").ownedBy(replicaSet("good")));
    private final TestObject badPod = ready(pod("bad").ownedBy(replicaSet("bad")));

    RollbackReadinessTest() {
        t.given(replicaSet("good"), replicaSet("bad"), goodPod, badPod);
    }

    @Test
    void aRolloutIsPromotedOnceObservedAndReadyOnceTheBadPodsAreGone() {
        t.apply(Origin.CHANGED, before);
        assertThat(asksAfter(before)).isFalse();
        assertThat(asksAfter(before.status("observedGeneration: '2'")))
                .as("only scaled")
                .isFalse();
        assertThat(asksAfter(updating)).isTrue();
        assertThat(asksAfter(paused)).isTrue();
        assertThat(asksAfter(paused.status("promoteFull: true"))).isFalse();
        assertThat(asksAfter(updating)).as("cleared without finishing").isTrue();
        assertThat(asksAfter(healthy)).isFalse();
        assertThat(t.show(badPod.terminating()).passes().finding().remarks().heldBack())
                .isFalse();
    }

    @Test
    void anUpgradePassesAtThePauseAsHeldBack() {
        Timeline upgrade = new Timeline().given(replicaSet("good"), goodPod).apply(paused);
        assertThat(upgrade.passes("awaiting promotion").finding().remarks().heldBack())
                .isTrue();
    }

    @Test
    void aUsersRuleDoesNotEndTheRollbackAtThePause() {
        t.policy("ready: 'jsonpath={.status.phase}=Paused'").apply(Origin.CHANGED, before);
        assertThat(asksAfter(paused)).isTrue();
    }

    @Test
    void aPausedSpecNeedsPromotionOnlyWhileAnotherVersionServes() {
        t.apply(Origin.CHANGED, before);
        assertThat(asksAfter(paused.spec("paused: true").status("promoteFull: true")))
                .isTrue();
        assertThat(asksAfter(healthy.spec("paused: true").status("phase: Paused")))
                .isTrue();
        assertThat(t.delete(badPod).passes().finding().remarks().heldBack()).isFalse();
    }

    @Test
    void anAbortDuringTheRollbackIsLiftedByPromotion() {
        t.apply(Origin.CHANGED, before);
        assertThat(asksAfter(aborted)).isTrue();
        assertThat(asksAfter(aborted.status("promoteFull: true"))).isFalse();
    }

    @Test
    void theConditionOfALiftedAbortFailsNothing() {
        t.apply(Origin.CHANGED, before.status("abort: true"));
        assertThat(asksAfter(healthy.status("phase: Degraded").condition("Progressing", "False", "RolloutAborted", "")))
                .isFalse();
        t.delete(badPod).waits().show(healthy).passes();
    }

    @Test
    void aTemplateThatWasAlreadyAbortedIsNotPromoted() {
        t.apply(Origin.UNCHANGED, aborted).fails("RolloutAborted");
    }

    @Test
    void crashesAndTheProgressDeadlineStillFailIt() {
        t.apply(Origin.CHANGED, before)
                .show(updating.status("phase: Degraded, message: ProgressDeadlineExceeded"))
                .fails("ProgressDeadlineExceeded");
        t.show(updating, crashed(goodPod, 4)).fails("code 3");
    }

    @Test
    void blueGreenIsReadyOnceTheActiveServiceHasSwitched() {
        String strategy = "strategy: {canary: null, blueGreen: {autoPromotionEnabled: false}}";
        t.apply(Origin.CHANGED, before.spec(strategy));
        assertThat(asksAfter(paused.spec(strategy)
                        .status("pauseConditions: [{reason: BlueGreenPause}], blueGreen: {activeSelector: bad}")))
                .isTrue();
        t.show(healthy.spec(strategy).status("blueGreen: {activeSelector: good}"))
                .passes();
    }

    @Test
    void routedTrafficMustHaveLeftTheBadVersion() {
        TestObject routed = healthy.spec("strategy: {canary: {trafficRouting: {istio: {}}}}");
        String weights = "canary: {weights: {canary: {podTemplateHash: bad, weight: %d}}}";
        t.apply(Origin.CHANGED, before)
                .show(routed.status(weights.formatted(20)))
                .waits();
        t.show(routed.status(weights.formatted(0))).passes();
    }

    @Test
    void aReferencedDeploymentMustBeObservedBeforePromotion() {
        String reference = "template: null, workloadRef: {kind: Deployment, name: source}";
        t.given(TestObject.of("apps/v1", "Deployment", "source").generation(3).spec(template("good")));
        t.apply(Origin.UNCHANGED, before.spec(reference));
        assertThat(asksAfter(paused.spec(reference).status("workloadObservedGeneration: '2'")))
                .isFalse();
        assertThat(asksAfter(paused.spec(reference).status("workloadObservedGeneration: '3'")))
                .isTrue();
    }

    @Test
    void onlyAnObservedAbortOfAnUnstableTemplateIsCurrent() {
        assertThat(Stream.of(
                        aborted,
                        aborted.generation(3),
                        aborted.status("stableRS: good"),
                        paused,
                        aborted.with("kind: Other")))
                .extracting(state -> RolloutStatus.isAbortedOnCurrentTemplate(state.object()))
                .containsExactly(true, false, false, false, false);
    }

    @Test
    void aPausedDeploymentIsHeldBackUnlessItsPodsRunTheAppliedTemplate() {
        App app = App.named("app");
        TestObject deployment = app.available(1).spec("paused: true");
        TestObject set = app.replicaSet().status("replicas: 1");
        assertThat(isHeldBack(deployment)).isFalse();
        assertThat(isHeldBack(deployment.status("updatedReplicas: 0"))).isTrue();
        assertThat(isHeldBack(deployment.generation(2), set)).isFalse();
        assertThat(isHeldBack(deployment.generation(2).spec(template("3")), set))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"type: OnDelete", "rollingUpdate: {partition: 1}"})
    void aStatefulSetIsHeldBackWhileAPodKeepsAnotherRevision(String strategy) {
        TestObject set = TestObject.of("apps/v1", "StatefulSet", "db")
                .spec("replicas: 1, updateStrategy: {" + strategy + "}")
                .observed()
                .status("readyReplicas: 1, updateRevision: good");
        TestObject pod = ready(pod("db-0").ownedBy(set));
        assertThat(isHeldBack(set, pod.metadata("labels: {controller-revision-hash: bad}")))
                .isTrue();
        assertThat(isHeldBack(set, pod.metadata("labels: {controller-revision-hash: good}")))
                .isFalse();
        assertThat(new Timeline()
                        .forbid(ApiResource.PODS)
                        .apply(set)
                        .passes()
                        .finding()
                        .remarks()
                        .heldBack())
                .isTrue();
    }

    @Test
    void anOnDeleteDaemonSetIsHeldBackWhileAPodKeepsAnotherRevision() {
        TestObject set = TestObject.of("apps/v1", "DaemonSet", "agent")
                .metadata("annotations: {deprecated.daemonset.template.generation: '2'}")
                .spec("updateStrategy: {type: OnDelete}")
                .observed()
                .status("desiredNumberScheduled: 1, numberAvailable: 1");
        TestObject pod = ready(pod("agent-a").ownedBy(set));
        assertThat(isHeldBack(set, pod)).isTrue();
        assertThat(isHeldBack(set, pod.metadata("labels: {pod-template-generation: '2'}")))
                .isFalse();
    }

    private static boolean isHeldBack(TestObject applied, TestObject... given) {
        return new Timeline()
                .restoring()
                .given(given)
                .apply(applied)
                .passes()
                .finding()
                .remarks()
                .heldBack();
    }

    /** Whether the Rollout, which must still be waiting in this state, needs a promotion. */
    private boolean asksAfter(TestObject state) {
        return t.show(state).waits().finding().needsPromotion();
    }

    private TestObject replicaSet(String version) {
        return TestObject.of("apps/v1", "ReplicaSet", "web-" + version)
                .ownedBy(before)
                .metadata("labels: {rollouts-pod-template-hash: " + version + "}")
                .spec("replicas: 1, " + template(version))
                .status("replicas: 1, readyReplicas: 1, availableReplicas: 1");
    }
}
