package deploy.track;

import static deploy.track.Kubelet.crashed;
import static deploy.track.Kubelet.ready;
import static deploy.track.Kubelet.restarted;

import deploy.readiness.TrackedResource.Origin;
import org.junit.jupiter.api.Test;

/** A container that is ready, but may not stay so, does not pass yet. */
class StabilityTest {
    private final Timeline t = new Timeline();
    private final App web = App.named("web");
    private final TestObject pod = web.pod()
            .spec("containers: [{name: main, image: 'app:2', readinessProbe: {}, livenessProbe: {periodSeconds: 3}}]");

    @Test
    void aFailingLivenessProbeHoldsAReadyPodUntilAPeriodPassesWithoutAFailure() {
        web.in(t).show(web.available(1), ready(pod), failure(0)).waits("liveness probe is failing");
        t.after(3).show(failure(3)).after(6).waits().after(1).passes();
    }

    @Test
    void aContainerThatIsSlowToStopAfterItsKillIsStillFailing() {
        web.in(t)
                .show(web.available(1), ready(pod), failure(0), pod.event("Killing", 0))
                .after(29)
                .waits("liveness");
    }

    @Test
    void afterAKillItMustOutliveItsLastRunThoughNoMoreEventsCome() {
        web.in(t).show(ready(pod), failure(0)).after(15).show(web.available(1), restarted(pod, 1, 15, true));
        t.after(17).waits().after(1).passes();
    }

    @Test
    void aLastRunThatWasCutShortDoesNotShortenThatWait() {
        web.in(t).show(ready(pod), failure(0)).after(15).show(web.available(1), restarted(pod, 2, 1, true));
        t.after(14).waits().after(1).passes();
    }

    @Test
void aPodThatCrashedAfterItHadPassedItsProbeIsNotCalledReadyUntilItOutlivesThatRun() {
    web.in(t).show(ready(web.pod())).after(8).show(crashed(web.pod(), 1));
    t.show(web.available(1), restarted(web.pod(), 1, 8, true)).after(10).waits("1 exit so far").after(1).passes();
}

@Test
void aHiccupOfALongRunningContainerIsIgnored() {
        web.in(t.given(ready(pod))).show(web.available(1), failure(0)).passes();
    }

    @Test
    void aPodThatHasJustLeftACrashLoopMustOutliveItsLastRun() {
        t.given(justRestarted(5), web.replicaSet()).apply(Origin.FOUND, web.available(1));
        t.after(20).waits("just been restarted").after(1).passes();
    }

    @Test
    void ifItCrashesAgainItsEarlierExitsCount() {
        t.given(justRestarted(5), web.replicaSet()).apply(Origin.FOUND, web.available(1));
        t.show(crashed(web.pod(), 6)).fails("code 3");
    }

    private TestObject justRestarted(int exits) {
        return ready(web.pod()).status("""
                containerStatuses: [{name: main, ready: true, restartCount: %d, state: {running: {startedAt: '%s'}},
                  lastState: {terminated: {exitCode: 3, startedAt: '%s', finishedAt: '%s'}}}]
                """.formatted(
                        exits,
                        Timeline.START.minusSeconds(2),
                        Timeline.START.minusSeconds(100),
                        Timeline.START.minusSeconds(80)));
    }

    private TestObject failure(int second) {
        return pod.warning("e", "Unhealthy", "Liveness probe failed: refused").seenAt(second);
    }
}
