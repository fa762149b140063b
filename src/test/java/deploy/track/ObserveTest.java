package deploy.track;

import static deploy.track.Kubelet.crashed;
import static deploy.track.Kubelet.ended;
import static deploy.track.Kubelet.evicted;
import static deploy.track.Kubelet.ready;
import static deploy.track.Kubelet.restarted;
import static deploy.track.Kubelet.unready;
import static deploy.track.Kubelet.unschedulable;

import org.junit.jupiter.api.Test;

/** What fails a ready workload during --observe. */
class ObserveTest {
    private final Timeline t = new Timeline().policy("name: '*', observe: 60s, timeout: 40s");
    private final App web = App.named("web");
    private final TestObject pod = ready(web.pod());
    private final TestObject down = web.deployment();

    private Timeline observing() {
        return web.in(t).show(web.available(1), pod).observe();
    }

    @Test
    void itLastsItsWholeTimeWhateverTheTimeout() {
        observing().after(59).waits("observing it for 1m").after(1).passes();
    }

    @Test
    void oneExitFailsIt() {
        observing().after(20).show(down, crashed(pod, 1)).after(2).fails("exited with code 3; 22s into --observe 1m");
    }

    @Test
    void soDoesAnExitThatWasOverBeforeItWasSeen() {
        observing().after(20).show(restarted(pod, 1, 20, true)).after(2).fails("exited with code 3");
    }

    @Test
    void exitsFromBeforeItWasReadyDoNotCount() {
        web.in(t).show(web.available(1), restarted(pod, 2, 1, true)).observe();
        t.after(60).passes();
    }

    @Test
    void aPodThatStaysUnreadyFailsItEvenAfterTheTimeIsUp() {
        observing().after(55).show(down, unready(pod)).after(24).waits("in trouble");
        t.after(1).fails("fell unready and stayed so");
    }

    @Test
    void aPodThatRecoversDoesNot() {
        observing().show(down, unready(pod)).after(20).show(web.available(1), pod);
        t.after(5).show(down, unready(pod)).after(20).show(web.available(1), pod);
        t.after(15).passes();
    }

    @Test
    void anEvictedPodsContainersMayStopBeforeItIsMarked() {
        observing().after(10).show(down, crashed(pod, 1)).after(1).show(evicted(pod), web.pod("web-b"));
        t.after(30).waits().show(web.available(1), ready(web.pod("web-b")));
        t.after(19).passes();
    }

    @Test
    void itDoesNotPassWhileNoPodServes() {
        observing().after(50).show(down, pod.terminating(), unready(web.pod("web-b")));
        t.after(39).waits().after(1).fails("into --observe");
    }

    @Test
    void aScaleUpThatIsStillUnderWayIsOnlyAWarning() {
        TestObject scaled = web.available(1).spec("replicas: 2").status("replicas: 2, updatedReplicas: 2");
        observing().show(scaled, unschedulable(web.pod("web-b"))).after(60).warns("not fully ready");
    }

    @Test
    void aPodThatScalingAddsMustNotCrashEither() {
        TestObject scaled = web.available(1).spec("replicas: 2").status("replicas: 2, updatedReplicas: 2");
        observing().show(scaled, crashed(web.pod("web-b"), 1)).after(2).fails("exited");
    }

    @Test
    void scalingToZeroIsFine() {
        observing().show(web.available(0).spec("replicas: 0"), crashed(pod, 1).terminating());
        t.after(60).passes();
    }

    @Test
    void aPodMayBeUnreadyWhileAllPodsOfAnotherWorkloadAreReplaced() {
        App db = App.named("db");
        db.in(web.in(t)).show(web.available(1), pod, db.available(1), ready(db.pod()));
        t.observe().show(db.deployment(), evicted(db.pod()), unready(db.pod("db-b")), down, unready(pod));
        t.after(35).waits().show(db.available(1), ready(db.pod("db-b")));
        t.after(10).show(web.available(1), pod).after(15).passes();
    }

    @Test
    void aBarePodMayComplete() {
        TestObject bare = Kubelet.pod("once").spec("restartPolicy: Never");
        t.apply(ready(bare)).observe().after(10).show(ended(bare, 0)).after(50).passes();
    }
}
