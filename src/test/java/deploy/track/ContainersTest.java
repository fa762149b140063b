package deploy.track;

import static deploy.track.Kubelet.crashed;
import static deploy.track.Kubelet.imageNotFound;
import static deploy.track.Kubelet.ready;
import static deploy.track.Kubelet.restarted;
import static deploy.track.Kubelet.unprobed;
import static deploy.track.Kubelet.unready;
import static deploy.track.Kubelet.unschedulable;
import static deploy.track.Kubelet.waiting;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.kube.ApiResource;
import deploy.report.Event.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a pod's containers do to its workload, under the policy. */
class ContainersTest {
    private final Timeline t = new Timeline();
    private final App web = App.named("web");
    private final TestObject pod = web.pod();

    @Test
    void theFourthExitFails() {
        web.in(t).show(crashed(pod, 3)).waits("exited with code 3 (3 exits so far)");
        t.show(restarted(pod, 3, 0, false)).waits("3 exits so far");
        t.show(crashed(pod, 4)).fails("more than the 3 exits allowed");
        assertThat(t.finding().summary()).startsWith("Deployment/web: pod web-a: exited with code 3");
    }

    @Test
    void theAllowanceIsPerPod() {
        web.in(t).show(crashed(pod, 3), crashed(web.pod("web-b"), 3)).waits();
    }

    @Test
    void exitsBeforeTheApplyDoNotCount() {
        web.in(t.given(crashed(pod, 50)))
                .show(crashed(pod, 53))
                .waits()
                .show(crashed(pod, 54))
                .fails("code 3");
    }

    @Test
    void unlimitedFailuresWaitForTheTimeout() {
        web.in(t.policy("allowedFailures: unlimited, timeout: 1m"))
                .show(crashed(pod, 99))
                .after(59)
                .waits();
        t.after(1).is(Result.TIMED_OUT, "99 exits so far");
    }

    @Test
    void ignoringErrorsLeavesOnlyFinalFailures() {
        t.apply(web.deployment().metadata("annotations: {werf.io/fail-mode: IgnoreAndContinueDeployProcess}"));
        t.show(web.replicaSet(), crashed(pod, 9), imageNotFound(web.pod("web-b")))
                .after(60)
                .waits();
        t.show(waiting(web.pod("web-b"), "InvalidImageName", "")).fails("InvalidImageName");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "exitCode: 137, reason: OOMKilled | ran out of memory (OOMKilled)",
                "exitCode: 128, reason: StartError, message: no such file | could not be started (StartError): no such file",
                "exitCode: 0 | exited with code 0"
            })
    void theCauseSaysHowItExited(String exit, String cause) {
        web.in(t).show(crashed(pod, 4, exit)).fails(cause);
    }

    @Test
    void aKillByAProbeCountsWithOrWithoutItsEvent() {
        web.in(t).show(crashed(pod, 4, "exitCode: 137")).fails("exited with code 137");
        t.show(pod.warning("e", "Unhealthy", "Liveness probe failed: 500")).fails("failed its liveness probe");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{name: side}", "{name: side, restartPolicy: Always}"})
    void initContainersAndSidecarsCount(String container) {
        web.in(t)
                .show(pod.spec("initContainers: [" + container + "]").status(downSide(4)))
                .fails("code 7");
        assertThat(t.finding().problems().get(0).site().orElseThrow().container())
                .isEqualTo("side");
    }

    @Test
    void aCrashIsPutOffWhileAnotherContainerOfThePodStarts() {
        TestObject two = pod.spec("initContainers: [{name: side, restartPolicy: Always}]");
        web.in(t).show(unready(two).status(downSide(5))).waits("excused");
        t.show(ready(two).status(downSide(6)).condition("Ready", "False", "", ""))
                .fails("code 7");
    }

    @Test
    void anUnprobedContainerMustStayUp() {
        web.in(t)
                .show(web.available(1), ready(unprobed(pod)))
                .after(4)
                .waits("stay up for 5s")
                .after(1)
                .passes();
    }

    @Test
    void afterACrashItMustOutliveItsLastRun() {
        web.in(t)
                .show(web.available(1), restarted(unprobed(pod), 1, 20, true))
                .after(22)
                .waits()
                .after(1)
                .passes();
    }

    @Test
    void anUnprobedContainerThatWasUpBeforeAddsNoDelay() {
        web.in(t.given(ready(unprobed(pod)))).show(web.available(1)).passes();
    }

    @Test
    void aMissingImageFailsAfterTheGraceAndIsNamedOnce() {
        web.in(t).show(imageNotFound(pod)).after(10);
        t.show(waiting(pod, "ImagePullBackOff", "Back-off pulling image \"app:2\""))
                .after(19)
                .waits()
                .after(1);
        assertThat(t.fails("").finding().cause()).isEqualTo("cannot pull the image app:2: not found (for 30s)");
    }

    @Test
    void aBackOffFromBeforeTheApplyTakesItsReasonFromTheEvent() {
        web.in(t.given(waiting(pod, "ImagePullBackOff", "Back-off pulling image \"app:2\"")))
                .after(40)
                .waits();
        t.show(pod.warning("e", "Failed", "Failed to pull image \"app:2\": pull access denied"))
                .after(30)
                .fails("denied");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Head \"https://host/v2/denied-claims/manifests/2\": i/o timeout", "429 Too Many Requests"})
    void aRegistryInTroubleIsAwaited(String error) {
        web.in(t)
                .show(waiting(pod, "ErrImagePull", error))
                .after(299)
                .waits()
                .after(1)
                .is(Result.TIMED_OUT, "cannot pull");
    }

    @Test
    void progressStartsTheGraceAfresh() {
        web.in(t).show(web.deployment().spec("replicas: 2"), imageNotFound(pod)).after(20);
        t.show(ready(web.pod("web-b"))).after(29).waits().after(1).fails("not found");
    }

    @Test
    void troubleThatComesBackGetsAWholeGrace() {
        web.in(t)
                .show(imageNotFound(pod))
                .after(20)
                .show(web.available(1), ready(pod))
                .passes()
                .after(20);
        t.delete(pod)
                .show(web.deployment(), imageNotFound(web.pod("web-b")))
                .after(29)
                .waits();
    }

    @ParameterizedTest
    @ValueSource(strings = {"InvalidImageName", "ErrImageNeverPull"})
    void anImageThatCanNeverBePulledFailsAtOnce(String reason) {
        web.in(t).show(waiting(pod, reason, "")).fails(reason);
    }

    @Test
    void aMissingSecretFailsOnlyWhileItIsStillAbsent() {
        web.in(t)
                .show(waiting(pod, "CreateContainerConfigError", "secret \"login\" not found"))
                .after(30)
                .fails("login");
        t.show(TestObject.of("v1", "Secret", "login")).after(60).waits("starting");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "secret: {secretName: files}",
                "configMap: {name: files}",
                "projected: {sources: [{secret: {name: files}}]}"
            })
    void aVolumesMissingSourceIsFoundWithoutEvents(String source) {
        web.in(t.forbid(ApiResource.EVENTS))
                .show(pod.spec("volumes: [{" + source + "}]"))
                .after(30)
                .fails("\"files\": not found");
    }

    @Test
    void aVolumeNeedsItsKeysUnlessItIsOptional() {
        web.in(t).show(TestObject.of("v1", "ConfigMap", "files").with("data: {a: b}"));
        t.show(pod.spec("volumes: [{configMap: {name: other, optional: true}}]"))
                .after(60)
                .waits("creating");
        t.show(pod.spec("volumes: [{configMap: {name: files, items: [{key: c}]}}]"))
                .after(30)
                .fails("no key c");
    }

    @Test
    void anUnschedulablePodWaitsForTheTimeout() {
        web.in(t).show(unschedulable(pod)).after(299).waits().after(1).is(Result.TIMED_OUT, "");
        assertThat(t.finding().summary())
                .endsWith("pod web-a: Unschedulable: 0/1 nodes are available: 1 Insufficient cpu");
    }

    private static String downSide(int exits) {
        return "initContainerStatuses: [{name: side, restartCount: %d, state: {terminated: {exitCode: 7}}}]"
                .formatted(exits - 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"denied.example.com/app:2", "denied.example.com:5000/forbidden/app@sha256:ab"})
    void aWordInTheImagesNameDoesNotMakeAPullErrorPermanent(String image) {
        App app = App.named("named");
        TestObject pod = app.pod().spec("containers: [{name: main, image: '" + image + "'}]");
        app.in(new Timeline())
                .show(waiting(pod, "ErrImagePull", "dial tcp: lookup denied.example.com: i/o timeout"))
                .after(60)
                .waits("i/o timeout");
    }

    @Test
    void withTwoCredentialsTheCauseIsThatOfTheOneThatWasAccepted() {
        String tries = "[failed to resolve \"app:2\": %s, failed to resolve \"app:2\": 401 Unauthorized]";
        web.in(t)
                .show(waiting(pod, "ErrImagePull", tries.formatted("429 Too Many Requests")))
                .after(60)
                .waits("429");
        t.show(waiting(pod, "ErrImagePull", tries.formatted("app:2: not found")))
                .after(30)
                .fails("app:2: not found (for 30s)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[unable to pull image or OCI artifact: pull image err: reading manifest: unauthorized; artifact err: no, "
                        + "unable to pull image or OCI artifact: pull image err: reading manifest: %s; artifact err: no]",
                "[copying system image from manifest list: unauthorized, copying system image from manifest list: %s]",
                "unable to pull image or OCI artifact: pull image err: %s; artifact err: get manifest: unauthorized",
                "initializing source docker://app:2: (Mirrors also failed: [mirror/app:2: manifest unknown]): app:2: %s",
                "initializing source docker://app:2: (Mirrors also failed: [a/app:2: denied] [b/app:2: %s]): app:2: denied"
            })
    void ofCriOsTriesOneThatMayYetSucceedDecides(String error) {
        web.in(t)
                .show(waiting(pod, "ErrImagePull", error.formatted("502 Bad Gateway")))
                .after(60)
                .waits("502");
        t.show(waiting(pod, "ErrImagePull", error.formatted("manifest unknown")))
                .after(30)
                .fails("manifest unknown");
    }

    @Test
    void aShortNameThatTheRuntimeRefusesFailsAfterTheGrace() {
        web.in(t)
                .show(waiting(pod, "ImageInspectError", "context deadline exceeded"))
                .after(60)
                .waits("ImageInspectError");
        t.show(waiting(pod, "ImageInspectError", "short name mode is enforcing"))
                .after(30)
                .fails("short name");
    }
}
