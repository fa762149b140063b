package deploy.track;

import static deploy.track.Kubelet.imageNotFound;
import static deploy.track.Kubelet.waiting;

import deploy.readiness.TrackedResource.Origin;
import deploy.report.Event.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A failure that is older than the apply, or than the end of its cause, is not yet evidence. */
class StaleFailuresTest {
    private static final String QUOTA =
            "exceeded quota: small, requested: pods=1,requests.cpu=500m, used: pods=1, limited: pods=1";

    private final Timeline t = new Timeline();
    private final App web = App.named("web");
    private final TestObject pod = web.pod();
    private final TestObject widget = TestObject.of("example.com/v1", "Widget", "w");
    private final TestObject stalled = widget.condition("Stalled", "True", "", "too big");
    private final TestObject settings =
            TestObject.of("v1", "ConfigMap", "settings").createdAt(-900);
    private final TestObject reader = pod.spec("volumes: [{configMap: {name: settings}}]");

    @ParameterizedTest
    @EnumSource(names = {"UNCHANGED", "CHANGED"})
    void aResourcesOldFailureIsAwaited(Origin origin) {
        t.apply(origin, stalled)
                .after(299)
                .waits("as before the apply")
                .after(1)
                .is(Result.TIMED_OUT, "too big");
        t.show(widget.condition("Ready", "True", "", "")).passes();
    }

    @Test
    void itIsFinalOnceItHasGoneAndComeBack() {
        t.apply(Origin.UNCHANGED, stalled)
                .show(widget.condition("Ready", "False", "", ""))
                .show(stalled)
                .fails("too big");
    }

    @Test
    void anotherFailureIsFinal() {
        t.apply(Origin.UNCHANGED, stalled)
                .show(widget.condition("Stalled", "True", "", "too small"))
                .fails("too small");
    }

    @Test
    void withoutAnApplyAnOldFailureIsFinal() {
        t.apply(Origin.FOUND, stalled).fails("too big");
    }

    @Test
    void aPullErrorFailsNothingWhileANewPullIsUnderWay() {
        web.in(t)
                .show(denied(pod), failedPull(1))
                .after(12)
                .show(pod.event("Pulling", 12))
                .after(60)
                .waits("under way");
        t.show(failedPull(72)).fails("401");
    }

    @Test
    void norWhileTheKubeletIsBusyWithAnotherContainersPull() {
        TestObject other = pod.event("Pulling", 12).with("involvedObject: {fieldPath: 'spec.containers{first}'}");
        web.in(t)
                .show(denied(pod), failedPull(1))
                .after(12)
                .show(other)
                .after(60)
                .waits("under way");
        t.show(failedPull(72)).fails("401");
    }

    @Test
    void aPullErrorFromBeforeTheApplyNeedsAnotherTry() {
        unchanged(imageNotFound(pod)).after(60).waits("before the apply");
        t.show(waiting(pod, "ImagePullBackOff", "")).show(imageNotFound(pod)).fails("not found");
    }

    @Test
    void aPullSecretThatCameAfterTheLastTryEarnsAnother() {
        web.in(t)
                .show(
                        denied(pod.spec("imagePullSecrets: [{name: login}]")),
                        failedPull(12),
                        TestObject.of("v1", "Secret", "login").createdAt(25));
        t.after(40)
                .waits("Secret/login has been written since")
                .show(failedPull(40))
                .fails("401");
    }

    @Test
    void aQuotaRefusalCountsOnlyWhileTheQuotaIsFull() {
        TestObject quota = TestObject.of("v1", "ResourceQuota", "small")
                .spec("hard: {pods: 1}")
                .status("used: {pods: 1}");
        web.in(t)
                .show(quota, refused(QUOTA, 0))
                .after(20)
                .show(quota.status("used: {pods: 0}"))
                .after(60)
                .waits("not tried again");
        t.show(quota).fails("exceeded quota");
    }

    @Test
    void aMissingAccountCountsOnlyWhileItIsMissing() {
        web.in(t).show(refused("serviceaccount \"app\" not found", 0)).after(30).fails("app");
        t.show(TestObject.of("v1", "ServiceAccount", "app")).waits("not tried again");
    }

    @Test
    void anyOtherRefusalFromBeforeTheApplyMustBeRepeated() {
        t.apply(Origin.UNCHANGED, web.deployment())
                .show(refused("violates PodSecurity", -300))
                .after(60)
                .waits();
        t.show(web.replicaSet()
                        .warning("e", "FailedCreate", "violates PodSecurity")
                        .seenAt(60))
                .fails("PodSecurity");
    }

    @Test
    void anUnchangedCrashLoopFailsAtItsNextExit() {
        unchanged(backingOff(4, "40s"))
                .after(40)
                .waits()
                .show(backingOff(5, "1m20s"))
                .fails("code 3");
    }

    @Test
    void aLongBackOffIsNotAwaitedIfNothingHasChanged() {
        unchanged(backingOff(9, "5m0s")).after(29).waits().after(1).fails("backing off for 5m");
    }

    @Test
    void afterAChangeElsewhereItGetsTwoTries() {
        unchanged(backingOff(9, "5m0s")).apply(Origin.CHANGED, TestObject.of("v1", "Service", "db"));
        t.after(60)
                .waits()
                .show(backingOff(10, "5m0s"))
                .waits()
                .show(backingOff(11, "5m0s"))
                .fails("code 3");
    }

    @Test
    void afterAChangeOfWhatItReadsItGetsItsWholeAllowance() {
        unchanged(backingOff(9, "5m0s"))
                .show(settings.createdAt(-1))
                .after(60)
                .waits()
                .show(backingOff(12, "5m0s"))
                .waits();
    }

    private Timeline unchanged(TestObject itsPod) {
        return t.given(itsPod, web.replicaSet(), settings).apply(Origin.UNCHANGED, web.deployment());
    }

    private TestObject backingOff(int exits, String backOff) {
        return reader.status("""
                containerStatuses: [{name: main, restartCount: %d,
                  state: {waiting: {reason: CrashLoopBackOff, message: back-off %s restarting failed container}},
                  lastState: {terminated: {exitCode: 3, startedAt: '%s', finishedAt: '%3$s'}}}]
                """.formatted(exits - 1, backOff, Timeline.START.minusSeconds(5)));
    }

    private static TestObject denied(TestObject pod) {
        return waiting(pod, "ErrImagePull", "401 Unauthorized");
    }

    private TestObject failedPull(int second) {
        return pod.warning("failed", "Failed", "Failed to pull image \"app:2\": 401 Unauthorized")
                .seenAt(second);
    }

    private TestObject refused(String why, int second) {
        return web.replicaSet()
                .status(
                        "conditions: [{type: ReplicaFailure, status: 'True', reason: FailedCreate, message: '%s', lastTransitionTime: '%s'}]"
                                .formatted(why, Timeline.START.plusSeconds(second)));
    }
}
