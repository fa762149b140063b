package deploy.track;

import static deploy.track.Kubelet.crashed;
import static deploy.track.Kubelet.ready;
import static deploy.track.Kubelet.unready;
import static deploy.track.Kubelet.unschedulable;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** When --stall-timeout ends a wait, and what counts as progress. */
class StallTest {
    private final Timeline t = new Timeline().policy("name: '*', stallTimeout: 20s");
    private final App web = App.named("web");
    private final TestObject pod = probed("readinessProbe: {periodSeconds: 1}");
    private final TestObject job = TestObject.of("batch/v1", "Job", "migrate").status("active: 1");
    private final TestObject worker =
            ready(Kubelet.pod("migrate-a").ownedBy(job).spec("restartPolicy: Never"));

    private TestObject probed(String probe) {
        return web.pod().spec("containers: [{name: main, image: 'app:2', " + probe + "}]");
    }

    @Test
    void aProbeThatNeverPassesStalls() {
        web.in(t).show(unready(pod)).after(20).waits().after(1).stalls();
        assertThat(t.finding().problems().get(0).advice().text()).contains("--stall-timeout");
    }

    @Test
    void theClockStartsOnceTheProbeCanFirstHaveAnswered() {
        TestObject late = probed("readinessProbe: {initialDelaySeconds: 60, periodSeconds: 5}");
        web.in(t).show(unready(late)).after(84).waits().after(1).stalls();
    }

    @Test
    void aStartupProbeGetsAllTheTimeThatItAllows() {
        TestObject slow = unready(probed("startupProbe: {periodSeconds: 5, failureThreshold: 20}"))
                .status("containerStatuses: [{name: main, ready: false, started: false, state: {running: {}}}]");
        web.in(t).show(slow).after(119).waits().after(1).stalls();
    }

    @Test
    void aServerMakesProgressByLoggingSomethingNewButNotByRepeatingItself() {
        web.in(t).show(unready(pod)).after(15).logged(10, 1).after(15).logged(20, 1);
        t.after(4).waits().after(1).stalls();
    }

    @Test
    void aPullTakesAsLongAsItTakes() {
        web.in(t).show(pod, pod.event("Pulling", 0)).after(100).waits();
        t.show(pod.event("Pulled", 100)).after(20).stalls();
    }

    @Test
    void anUnscheduledPodStallsUnlessANodeIsOnItsWay() {
        web.in(t).show(unschedulable(pod)).after(20).stalls();
        t.show(pod.event("TriggeredScaleUp", 20)).after(100).waits();
    }

    @Test
    void aPodMayWaitForTheRoomOfAWorkloadThatLeavesTheChart() {
        web.in(t.pruningExpected()).show(unschedulable(pod)).after(100).waits();
        t.show(unready(pod)).after(21).stalls();
    }

    @Test
    void aPodWhoseSecretHasComeGetsTheKubeletsNextTryAtTheMount() {
        TestObject failed =
                pod.warning("e", "FailedMount", "MountVolume.SetUp failed for volume \"t\" : secret \"tls\" not found");
        web.in(t).show(pod, failed).after(15).show(TestObject.of("v1", "Secret", "tls"));
        t.after(140).waits().after(6).stalls();
    }

    @Test
    void anOldPodGetsItsGracePeriod() {
        TestObject old = ready(web.pod("old")).terminating().metadata("deletionGracePeriodSeconds: 90");
        web.in(t).show(old).after(109).waits().after(1).stalls();
    }

    @Test
    void aRestartIsNoProgress() {
        web.in(t).show(unready(pod)).after(10).show(crashed(pod, 1)).after(5);
        t.show(Kubelet.restarted(pod, 1, 10, false)).after(6).stalls();
    }

    @Test
    void aJobMakesProgressByLoggingAnything() {
        t.apply(job)
                .show(worker)
                .after(15)
                .logged(1, 0)
                .after(19)
                .waits()
                .after(1)
                .stalls();
        assertThat(t.finding().problems().get(0).advice().text()).contains("stallTimeout in the policy");
    }

    @Test
    void aJobWhoseLogCannotBeReadNeverStalls() {
        t.logsForbidden().apply(job).show(worker).after(100).waits();
    }

    @Test
    void aPodMayWaitForAJobThatMakesProgress() {
        web.in(t).apply(job).show(unready(pod), worker).after(15).logged(1, 0);
        t.after(15).logged(2, 0).after(15).waits();
    }

    @Test
    void aPodMayWaitForAJobThatThePolicyAllowsToBeQuiet() {
        t.policy("name: '*', stallTimeout: 20s}, {kind: Job, name: migrate, stallTimeout: 90s");
        web.in(t)
                .apply(job)
                .show(unready(pod), worker)
                .after(90)
                .waits()
                .after(1)
                .stalls();
    }

    @Test
    void whatRunsNoPodsIsLeftToTheTimeout() {
        t.apply(TestObject.of("v1", "Service", "lb").spec("type: LoadBalancer"))
                .after(100)
                .waits();
    }
}
