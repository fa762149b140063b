package deploy.track;

import static deploy.track.Kubelet.crashed;
import static deploy.track.Kubelet.pod;
import static deploy.track.Kubelet.ready;
import static deploy.track.Kubelet.unready;
import static deploy.track.TestObject.template;

import org.junit.jupiter.api.Test;

class DaemonSetTest {
    private final TestObject set = TestObject.of("apps/v1", "DaemonSet", "agent")
            .spec(template("2"))
            .observed()
            .status("desiredNumberScheduled: 2, numberAvailable: 2, updatedNumberScheduled: 2");
    private final TestObject revision = TestObject.of("apps/v1", "ControllerRevision", "new")
            .ownedBy(set)
            .metadata("labels: {controller-revision-hash: new}")
            .with("data: {spec: {" + template("2") + "}}");
    private final TestObject deadNode = TestObject.of("v1", "Node", "b").condition("Ready", "Unknown", "", "");
    private final Timeline t = new Timeline().given(revision);

    @Test
    void everyNodeNeedsAReadyPodOfTheNewRevision() {
        t.apply(set).show(ready(on("a", "new")), ready(on("b", "old"))).waits();
        t.show(unready(on("b", "new")))
                .waits("Readiness probe")
                .show(ready(on("b", "new")))
                .passes();
    }

    @Test
    void onlyNewPodsCanFailIt() {
        t.apply(set)
                .show(crashed(on("a", "old"), 9))
                .waits()
                .show(crashed(on("b", "new"), 4))
                .fails("code 3");
    }

    @Test
    void noMatchingNodePassesWithANote() {
        t.apply(set.status("desiredNumberScheduled: 0")).passes("no node matches");
    }

    @Test
    void aNodeThatIsDownIsNotAwaited() {
        t.apply(set.status("numberAvailable: 1, updatedNumberScheduled: 1"))
                .show(ready(on("a", "new")), unready(on("b", "old")).terminating())
                .waits();
        t.show(deadNode).passes("nodes that are down: b");
    }

    @Test
    void anUpdateThatADeadNodeStallsSaysSo() {
        t.apply(set)
                .show(deadNode, ready(on("a", "old")), unready(on("b", "old")))
                .waits("maxUnavailable: b");
    }

    @Test
    void aDeadNodeThatTheControllerLeftOutIsNotDiscountedTwice() {
        TestObject one = set.status("desiredNumberScheduled: 1, numberMisscheduled: 1, numberAvailable: 0");
        t.apply(one)
                .show(deadNode, unready(on("b", "old")), unready(on("a", "new")))
                .waits("Readiness probe");
    }

    @Test
    void onDeleteNeedsOnlyAvailability() {
        t.apply(set.spec("updateStrategy: {type: OnDelete}").status("updatedNumberScheduled: 0"));
        t.show(ready(on("a", "old")), ready(on("b", "old"))).passes("OnDelete holds back 2 pods");
        t.show(unready(on("b", "old"))).after(29).waits().after(1).passes("not ready");
    }

    @Test
    void refusedPodsFailItAfterTheGrace() {
        t.apply(set)
                .show(set.warning("e", "FailedCreate", "violates PodSecurity"))
                .after(30)
                .fails("PodSecurity");
    }

    private TestObject on(String node, String hash) {
        return pod("agent-" + node)
                .ownedBy(set)
                .spec("nodeName: " + node)
                .metadata("labels: {controller-revision-hash: " + hash + "}");
    }

    @Test
    void aLiveNodeThatItsCrashingPodKeepsUnreadyExcusesNothing() {
        t.apply(set)
                .show(deadNode.condition("Ready", "False", "", ""), ready(on("a", "new")), crashed(on("b", "new"), 4))
                .fails("code 3");
    }

    @Test
    void aNodeWithoutANetworkExcusesOnlyPodsThatNeedOne() {
        TestObject offline = deadNode.condition("Ready", "False", "KubeletNotReady", "cni plugin not initialized");
        t.apply(set).show(offline, ready(on("a", "new")), on("b", "new")).passes("down: b");
        t.show(on("b", "new").spec("hostNetwork: true")).waits();
    }

    @Test
    void aNodeThatDiesUnderTheNewPodIsExcusedOnlyIfThatPodWorksElsewhere() {
        TestObject died = deadNode.status("conditions: [{type: Ready, status: Unknown, lastTransitionTime: '"
                + Timeline.START.plusSeconds(50) + "'}]");
        t.apply(set.status("desiredNumberScheduled: 1"))
                .show(died, unready(on("b", "new")))
                .waits();
        t.show(set, ready(on("a", "new"))).passes("down: b");
    }
}
