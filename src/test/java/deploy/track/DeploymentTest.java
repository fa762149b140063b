package deploy.track;

import static deploy.track.Kubelet.crashed;
import static deploy.track.Kubelet.evicted;
import static deploy.track.Kubelet.imageNotFound;
import static deploy.track.Kubelet.pod;
import static deploy.track.Kubelet.ready;
import static deploy.track.Kubelet.unready;
import static deploy.track.TestObject.template;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.kube.ApiResource;
import deploy.readiness.TrackedResource.Origin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeploymentTest {
    private final Timeline t = new Timeline();
    private final App web = App.named("web");

    @Test
    void nothingCountsUntilTheControllerHasSeenTheGeneration() {
        t.apply(Origin.CHANGED, web.available(1).generation(2))
                .show(web.replicaSet(), ready(web.pod()))
                .waits("has not seen");
        t.show(crashed(web.pod(), 9)).waits("has not seen");
        t.show(web.available(1).generation(2).observed(), ready(web.pod())).passes();
    }

    @Test
    void itPassesOnceEveryPodIsNewAndAvailable() {
        web.in(t).show(web.pod()).waits("creating its containers");
        t.show(unready(web.pod())).waits("Readiness probe is not passing");
        t.show(ready(web.pod()), web.available(1).status("replicas: 2")).waits("1 old pod left");
        t.show(web.available(1)).passes();
    }

    @Test
    void aReadyPodIsNotAvailableBeforeMinReadySeconds() {
        web.in(t)
                .show(web.replicaSet().spec("minReadySeconds: 20"), ready(web.pod()))
                .after(19)
                .waits("minReadySeconds is 20");
        t.show(web.available(1)).passes();
    }

    @Test
    void anOldPodCannotFailIt() {
        TestObject old = pod("old-a").ownedBy(web.oldReplicaSet());
        web.in(t).show(web.oldReplicaSet(), crashed(old, 9), unready(web.pod())).waits("Readiness probe");
    }

    @Test
    void pausedAndScaledToZeroPass() {
        t.apply(web.deployment().spec("paused: true")).passes("paused");
        new Timeline().apply(web.available(0).spec("replicas: 0")).passes();
    }

    @Test
    void theDesiredCountIsReadLive() {
        TestObject scaled = web.available(1).spec("replicas: 2").generation(2).observed();
        web.in(t).show(scaled, ready(web.pod())).waits("2 available pods");
    }

    @ParameterizedTest
    @CsvSource({
        "autoscaling/v2, HorizontalPodAutoscaler, minReplicas",
        "keda.sh/v1alpha1, ScaledObject, minReplicaCount"
    })
    void anAutoscalersMinimumIsAwaited(String apiVersion, String kind, String minimum) {
        TestObject scaler = TestObject.of(apiVersion, kind, "s")
                .spec(minimum + ": 2, scaleTargetRef: {kind: Deployment, name: web}");
        web.in(t).apply(scaler).show(web.available(1), ready(web.pod())).waits("2 available pods");
        t.show(web.available(2).spec("replicas: 2"), ready(web.pod("web-b"))).passes();
    }

    @Test
    void anHpaLeavesAWorkloadAtZero() {
        TestObject scaler = TestObject.of("autoscaling/v2", "HorizontalPodAutoscaler", "s")
                .spec("minReplicas: 2, scaleTargetRef: {kind: Deployment, name: web}");
        web.in(t).apply(scaler).show(web.available(0).spec("replicas: 0")).passes("zero replicas");
    }

    @Test
    void anAutoscalerThatIsPausedOrScalesAnotherSetsNoMinimum() {
        TestObject other = TestObject.of("autoscaling/v2", "HorizontalPodAutoscaler", "s")
                .spec("minReplicas: 2, scaleTargetRef: {kind: StatefulSet, name: web}");
        TestObject paused = TestObject.of("keda.sh/v1alpha1", "ScaledObject", "s")
                .metadata("annotations: {autoscaling.keda.sh/paused-replicas: '1'}")
                .spec("minReplicaCount: 2, scaleTargetRef: {name: web}");
        web.in(t).apply(other, paused).show(web.available(1), ready(web.pod())).passes();
    }

    @Test
    void aPauseAnnotationThatSaysFalseKeepsTheMinimum() {
        TestObject scaler = TestObject.of("keda.sh/v1alpha1", "ScaledObject", "s")
                .metadata("annotations: {autoscaling.keda.sh/paused: 'false'}")
                .spec("minReplicaCount: 2, scaleTargetRef: {name: web}");
        web.in(t).apply(scaler).show(web.available(1), ready(web.pod())).waits("minimum");
    }

    @Test
    void theProgressDeadlineFailsItUnlessItPassedBeforeTheApply() {
        TestObject late = web.deployment().condition("Progressing", "False", "ProgressDeadlineExceeded", "");
        web.in(t).show(unready(web.pod()), late).fails("deadline has passed: Readiness probe");
        new Timeline()
                .apply(Origin.UNCHANGED, late)
                .show(web.replicaSet(), unready(web.pod()))
                .waits();
        new Timeline().apply(Origin.FOUND, late).fails("deadline");
    }

    @Test
    void refusedPodsFailItAfterTheGrace() {
        web.in(t)
                .show(refused("exceeded quota: small"))
                .after(29)
                .waits()
                .after(1)
                .fails("refused: exceeded quota");
    }

    @Test
    void quotaThatATerminatingPodHoldsIsAwaited() {
        TestObject leaving = ready(pod("old-a")).ownedBy(web.oldReplicaSet()).terminating();
        web.in(t)
                .show(web.oldReplicaSet(), leaving, refused("exceeded quota: small"))
                .after(60)
                .waits("quota");
    }

    @Test
    void quotaThatAnotherWorkloadsSurgeHoldsIsAwaited() {
        App api = App.named("api");
        api.in(web.in(t))
                .show(unready(api.pod()), refused("exceeded quota: small"))
                .after(60)
                .waits("quota");
        t.show(ready(api.pod()), api.available(1)).after(30).fails("quota");
    }

    @Test
    void aWebhookThatIsDownIsAwaited() {
        web.in(t).show(refused("failed calling webhook")).after(60).waits("webhook");
    }

    @Test
    void aRefusedReplicaSetFailsItAfterTheGrace() {
        t.apply(web.deployment().condition("Progressing", "False", "ReplicaSetCreateError", "exceeded quota"))
                .after(30)
                .fails("exceeded quota");
    }

    @Test
    void anEvictedPodExplainsTheWaitAndFailsNothing() {
        web.in(t).show(evicted(web.pod())).after(60).waits("Evicted: low on disk");
    }

    @Test
    void aReplacedTemplateFailsItButAnAdditionDoesNot() {
        TestObject later = web.deployment().generation(2).observed();
        web.in(t)
                .show(later.spec("template: {metadata: {annotations: {restartedAt: now}}}"))
                .waits();
        t.show(later.spec(template("3"))).fails("replaced by someone else");
    }

    @Test
    void itsDeletionFailsIt() {
        web.in(t).delete(web.deployment()).after(2).fails("was deleted");
    }

    @Test
    void withoutPermissionToListPodsTheCountsDecideAndMustHoldIfThereIsNoProbe() {
        web.in(t.forbid(ApiResource.PODS, ApiResource.REPLICA_SETS)).waits();
        t.show(web.available(1)).after(4).waits("stay available for 5s").show(web.deployment());
        t.show(web.available(1)).after(4).waits().after(1).passes();
    }

    @ParameterizedTest
    @CsvSource({"apps/v1, ReplicaSet", "v1, ReplicationController"})
    void aBareSetNeedsItsCountAndNoSurplus(String apiVersion, String kind) {
        TestObject set = TestObject.of(apiVersion, kind, "web")
                .spec("replicas: 1, " + template("2"))
                .observed();
        TestObject only = pod("web-a").ownedBy(set);
        t.apply(set)
                .waits()
                .show(ready(only), set.status("replicas: 2, availableReplicas: 2"))
                .waits();
        TestObject done = set.status("replicas: 1, availableReplicas: 1");
        t.show(done).passes();
        t.show(done, ready(only).spec("containers: [{name: main, image: 'app:1', readinessProbe: {}}]"))
                .passes("old image");
        t.show(set, crashed(only, 4)).fails("code 3");
    }

    private TestObject refused(String why) {
        return web.replicaSet()
                .condition("ReplicaFailure", "True", "FailedCreate", "pods \"web-x\" is forbidden: " + why);
    }

    @Test
    void theAdviceForAMissingKeyIsToAddIt() {
        String error = "couldn''t find key b in ConfigMap ns/settings";
        Finding finding = web.in(new Timeline())
                .show(Kubelet.waiting(web.pod(), "CreateContainerConfigError", error))
                .finding();

        assertThat(finding.problems().get(0).advice().text()).startsWith("Add the key");
    }

    @Test
    void aPassWithoutAnyNewPodSaysSo() {
        t.apply(web.available(0).spec("replicas: 0")).passes("no pod of the new revision ran");
        new Timeline()
                .apply(web.deployment().spec("paused: true").generation(2))
                .passes("no pod of the new revision ran");
    }

    @Test
    void scalingFailingPodsToZeroPassesWithAWarning() {
        web.in(t)
                .show(imageNotFound(web.pod()))
                .delete(web.pod())
                .show(web.available(0).spec("replicas: 0"))
                .warns("not found");
    }

    @Test
    void anAutoscalerThatCannotOrDoesNotScaleSetsNoMinimum() {
        TestObject scaler = TestObject.of("autoscaling/v2", "HorizontalPodAutoscaler", "s")
                .spec("minReplicas: 2, scaleTargetRef: {kind: Deployment, name: web}");
        web.in(t).apply(scaler).show(web.available(1), ready(web.pod())).waits();
        t.show(scaler.condition("AbleToScale", "False", "FailedGetScale", "no matches for kind"))
                .warns("no matches");
        t.show(scaler).after(29).waits().after(1).warns("minimum of 2");
    }
}
