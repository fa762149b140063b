package deploy.track;

import static deploy.track.Kubelet.crashed;
import static deploy.track.Kubelet.imageNotFound;
import static deploy.track.Kubelet.pod;
import static deploy.track.Kubelet.ready;
import static deploy.track.Kubelet.restarted;
import static deploy.track.Kubelet.unready;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.kube.ApiResource;
import deploy.readiness.TrackedResource;
import org.junit.jupiter.api.Test;

class StatefulSetTest {
    private static final String CANARY = "updateStrategy: {rollingUpdate: {partition: 1}}";
    private static final String ON_DELETE = "updateStrategy: {type: OnDelete}";
    private static final String REFUSAL =
            "create Pod db-0 in StatefulSet db failed error: pods \"db-0\" is forbidden: no root";

    private final Timeline t = new Timeline();
    private final TestObject set = TestObject.of("apps/v1", "StatefulSet", "db")
            .spec("replicas: 2")
            .observed()
            .status("currentRevision: old, updateRevision: new, readyReplicas: 2, updatedReplicas: 2");

    @Test
    void podsDecideWhateverTheCountersSay() {
        t.apply(set).show(ready(member(0, "old")), ready(member(1, "new"))).waits();
        t.show(ready(member(0, "new")).terminating()).waits();
        t.show(ready(member(0, "new"))).passes();
    }

    @Test
    void anOldPodThatDiesBadlyFailsNothing() {
        t.policy("allowedFailures: 0")
                .apply(set)
                .show(crashed(member(1, "old"), 5).terminating());
        t.show(set.warning("e", "RecreatingFailedPod", ""), set.warning("f", "FailedDelete", ""))
                .after(60)
                .waits();
    }

    @Test
    void thePartitionCountsFromTheFirstOrdinal() {
        t.apply(set.spec(CANARY + ", ordinals: {start: 5}"))
                .show(ready(member(5, "old")), ready(member(6, "old")))
                .waits();
        t.show(ready(member(6, "new"))).passes("partition 1 holds back db-5");
    }

    @Test
    void aPartitionAboveTheCountUpdatesNothing() {
        t.apply(set.spec("updateStrategy: {rollingUpdate: {partition: 9}}"))
                .show(ready(member(0, "old")), ready(member(1, "old")))
                .passes("db-0, db-1");
    }

    @Test
    void aRevertedCanaryWaitsForTheCanaryToGo() {
        t.apply(set.spec(CANARY).status("updateRevision: old"))
                .show(ready(member(0, "old")), ready(member(1, "new")))
                .waits();
        t.show(ready(member(1, "old"))).passes();
    }

    @Test
    void aHeldBackPodMustBeReadyAndItsCrashesCount() {
        t.apply(set.spec(CANARY))
                .show(crashed(member(0, "old"), 3), ready(member(1, "new")))
                .waits("earlier revision");
        assertThat(t.blockers()).isEmpty();
        t.show(crashed(member(0, "old"), 4)).fails("earlier revision");
    }

    @Test
    void aCrashingOldPodFailsTheUpdateOnlyOnceItMayNotBeDeleted() {
        TestObject old = member(0, "old");
        t.apply(set).show(crashed(old, 9), ready(member(1, "old"))).waits("earlier revision");
        t.mayNotDelete(old).fails("a pod of an earlier revision is not ready: exited with code 3");
        assertThat(t.finding().problems().get(0).advice())
                .asString()
                .containsPattern("kubectl delete pod \\S+ -n \\w+");
    }

    @Test
    void aCrashingOldPodThatTheControllerWillReplaceFailsNothing() {
        TestObject old = member(0, "old");
        t.apply(set.spec("podManagementPolicy: Parallel")).mayNotDelete(old);
        t.show(crashed(old, 9), ready(member(1, "old")).terminating()).waits();
    }

    @Test
    void noPodMayLieOutsideTheRange() {
        t.apply(set)
                .show(ready(member(0, "new")), ready(member(1, "new")), ready(member(2, "new")))
                .waits("scaling down");
        t.show(ready(member(2, "new")).terminating()).passes();
    }

    @Test
    void minReadySecondsIsAwaited() {
        TestObject slow = set.spec("minReadySeconds: 10");
        t.apply(slow).show(ready(member(0, "new")), ready(member(1, "new"))).waits("minReadySeconds is 10");
        t.show(slow.status("availableReplicas: 2")).passes();
    }

    @Test
    void onDeleteHoldsBackItsOldPods() {
        t.apply(set.spec(ON_DELETE))
                .show(ready(member(0, "old")), ready(member(1, "new")))
                .passes("OnDelete holds back db-0");
    }

    @Test
    void anOnDeletePodThatRunsUnreadyThroughTheGracePasses() {
        t.apply(set.spec(ON_DELETE)).show(unready(member(0, "new"))).after(20);
        t.show(restarted(member(0, "new"), 1, 20, false))
                .after(29)
                .waits()
                .after(1)
                .passes("not ready");
    }

    @Test
    void theGraceShrinksToFitAShortTimeout() {
        t.policy("timeout: 20s")
                .apply(set.spec(ON_DELETE))
                .show(unready(member(0, "new")))
                .after(15)
                .passes();
    }

    @Test
    void anOnDeletePodThatCrashesOrCannotStartFails() {
        t.apply(set.spec(ON_DELETE))
                .show(imageNotFound(member(0, "new")))
                .after(30)
                .fails("not found");
        t.show(crashed(member(0, "new"), 4)).fails("code 3");
    }

    @Test
    void anOnDeletePodThatWasAlreadyCrashingOnlyGetsAWarningWhileAnotherServes() {
        t.given(ready(member(0, "new")), crashed(member(1, "new"), 9))
                .lastGood(TrackedResource.LastGood.SAME)
                .apply(TrackedResource.Origin.UNCHANGED, set.spec(ON_DELETE).status("readyReplicas: 1"))
                .warns("not ready before this run either: db-1");
        t.show(crashed(member(0, "new"), 4)).fails("code 3");
    }

    @Test
    void aNeverReadyPodOfAnAbandonedRevisionIsABlocker() {
        assertThat(t.given(imageNotFound(member(0, "old"))).apply(set).blockers())
                .containsExactly("db-0");
        assertThat(t.given(unready(member(0, "old"))).blockers()).containsExactly("db-0");
    }

    @Test
    void aPodThatHasServedAndNowCrashesBlocksTheUpdate() {
        TestObject served = crashed(member(0, "old"), 9)
                .status(
                        "startTime: '2029-01-01T00:00:00Z', conditions: [{type: Ready, status: 'False', lastTransitionTime: '2029-06-01T00:00:00Z'}]");
        assertThat(t.given(served).apply(set).waits("earlier revision").blockers())
                .hasSize(1);
    }

    @Test
    void aSealedOnDeletePodIsKept() {
        assertThat(t.given(unready(member(0, "old"))).apply(set.spec(ON_DELETE)).blockers())
                .isEmpty();
    }

    @Test
    void aPodThatComesBackAtTheOldRevisionDuringTheUpdateIsLeftToStart() {
        t.apply(set).show(unready(member(1, "new")), member(0, "old"));
        assertThat(t.blockers()).isEmpty();
    }

    @Test
    void aRefusalFailsItOnlyWhileThePodIsMissing() {
        t.apply(set).show(set.warning("e", "FailedCreate", REFUSAL)).after(30).fails("its pods are refused: no root");
        t.show(unready(member(0, "new"))).after(60).waits("Readiness probe");
    }

    @Test
    void withoutPermissionToListEventsNoPodAtAllFailsItAsSoon() {
        t.forbid(ApiResource.EVENTS).apply(set).after(29).waits().after(1).fails("no pod has been created");
    }

    @Test
    void withoutPermissionToListPodsTheCountsDecide() {
        t.forbid(ApiResource.PODS)
                .apply(set.status("updatedReplicas: 1"))
                .waits()
                .show(set)
                .passes();
    }

    private TestObject member(int ordinal, String revision) {
        return pod("db-" + ordinal).ownedBy(set).metadata("labels: {controller-revision-hash: " + revision + "}");
    }

    @Test
    void aStartingPeerExcusesCrashes() {
        t.apply(set)
                .show(unready(member(1, "new")), crashed(member(0, "new"), 6))
                .waits("excused");
        t.show(ready(member(1, "new")))
                .waits()
                .show(crashed(member(0, "new"), 7))
                .fails("code 3");
    }

    @Test
    void peersThatAllCrashDoNotExcuseEachOther() {
        t.apply(set)
                .show(restarted(member(1, "new"), 3, 5, false), crashed(member(0, "new"), 4))
                .fails("code 3");
    }
}
