package deploy.track;

import static deploy.track.Kubelet.crashed;
import static deploy.track.Kubelet.ended;
import static deploy.track.Kubelet.evicted;
import static deploy.track.Kubelet.imageNotFound;
import static deploy.track.Kubelet.pod;
import static deploy.track.Kubelet.ready;
import static deploy.track.Kubelet.unprobed;
import static deploy.track.Kubelet.unschedulable;
import static deploy.track.Kubelet.waiting;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.readiness.TrackedResource.Origin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobAndPodTest {
    private final Timeline t = new Timeline();
    private final TestObject job = TestObject.of("batch/v1", "Job", "task");
    private final TestObject worker = unprobed(pod("task-a")).ownedBy(job).spec("restartPolicy: Never");
    private final TestObject bare = pod("bare");

    @Test
    void aJobPassesWhenItIsComplete() {
        t.apply(job).show(ready(worker)).after(60).waits("running");
        t.show(ended(worker, 0))
                .waits()
                .show(job.condition("Complete", "True", "", ""))
                .passes();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Failed", "FailureTarget"})
    void aJobFailsWithItsLastExit(String condition) {
        t.policy("allowedFailures: 0").apply(job).show(ended(worker, 3));
        assertThat(t.waits().finding().cause()).isEqualTo("exited with code 3");
        t.show(job.condition(condition, "True", "BackoffLimitExceeded", ""))
                .fails("exited with code 3 (BackoffLimitExceeded)");
    }

    @Test
    void restartsBelongToTheBackoffLimit() {
        t.apply(job).show(crashed(worker.spec("restartPolicy: OnFailure"), 9)).waits("code 3");
    }

    @Test
    void aJobWhosePodCannotStartFailsEarly() {
        t.apply(job).show(imageNotFound(worker)).after(30).fails("not found");
    }

    @Test
    void aRefusalThatAPodHasRefutedDoesNotFailAJobInItsBackOff() {
        t.apply(job)
                .show(job.warning("e", "FailedCreate", "serviceaccount not found"))
                .after(29)
                .waits("refused");
        t.show(ended(worker, 3)).after(60).waits("code 3");
    }

    @Test
    void aSuspendedJobPassesUnlessItIsAHook() {
        t.apply(job.spec("suspend: true")).passes("suspended");
        new Timeline().apply(Origin.HOOK, job.spec("suspend: true")).waits("suspended");
        new Timeline()
                .apply(job.condition("Suspended", "False", "JobResumed", ""))
                .waits();
    }

    @Test
    void aJobThatItsTtlRemovesPassesByItsLastStateOrItsEvent() {
        t.apply(job)
                .show(job.condition("Complete", "True", "", ""))
                .delete(job)
                .after(5)
                .passes();
        new Timeline()
                .apply(job)
                .delete(job)
                .after(1)
                .show(job.warning("e", "Completed", "").with("type: Normal"))
                .passes();
    }

    @Test
    void aJobDeletedUnfinishedFails() {
        t.apply(Origin.HOOK, job).show(ready(worker)).delete(job).after(2).fails("deleted unfinished");
    }

    @Test
    void aBarePodPassesWhenReadyOrSucceeded() {
        t.apply(bare).waits().show(ready(bare)).passes().show(ended(bare, 0)).passes();
    }

    @Test
    void aBarePodFailsWhenItEndsBadlyOrKeepsCrashing() {
        t.apply(bare).show(ended(bare, 3)).fails("code 3").show(evicted(bare)).fails("Evicted");
        t.show(crashed(bare, 4)).fails("more than the 3 exits");
    }

    @Test
    void aHookPodMustFinish() {
        t.apply(Origin.HOOK, bare)
                .show(ready(bare))
                .after(60)
                .waits("running")
                .show(ended(bare, 0))
                .passes();
    }

    @Test
    void aHookPodDeletedWhileRunningFailsEvenIfItExitsCleanly() {
        t.apply(Origin.HOOK, bare)
                .show(ready(bare).terminating())
                .show(ended(bare, 0).terminating());
        t.delete(bare).after(2).fails("deleted unfinished");
    }

    @Test
    void aPodWhoseImageChangesInPlaceIsNotReadyWithTheOldOne() {
        TestObject changed = ready(bare).spec("containers: [{name: main, image: 'app:3', readinessProbe: {}}]");
        t.apply(Origin.CHANGED, changed).after(5).waits("new image");
    }

    @Test
    void aJobThatOnlyAWebhookSuspendedIsAwaited() {
        t.declare(job).apply(job.spec("suspend: true")).after(60).waits("not by the chart");
    }

    @Test
    void aSidecarThatKeepsAFinishedJobRunningIsNamed() {
        t.apply(job.spec(TestObject.template("2")))
                .show(beside("mesh", 0))
                .after(60)
                .waits("main has finished, but mesh keeps");
    }

    @Test
    void aLastTryThatFailsBesideASidecarIsFinal() {
        t.apply(job.spec("backoffLimit: 0, " + TestObject.template("2")))
                .show(beside("mesh", 3))
                .fails("code 3; mesh keeps");
    }

    @Test
    void withTriesLeftTheSidecarGetsTheGraceToEnd() {
        t.apply(job.spec(TestObject.template("2")))
                .show(beside("mesh", 3))
                .after(29)
                .waits()
                .after(1)
                .fails("code 3");
    }

    @Test
    void aSecondWorkerWillEndAndLetTheJobTryAgain() {
        t.apply(job.spec("template: {spec: {containers: [{name: main}, {name: upload}]}}"))
                .show(beside("upload", 3))
                .after(60)
                .waits("upload keeps");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "restartPolicy: OnFailure",
                "restartPolicy: Never, restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [3]}}]"
            })
    void aContainersOwnRestartPolicyBeatsThePods(String policy) {
        TestObject retried = bare.spec("containers: [{name: main, " + policy + "}]");
        t.apply(Origin.HOOK, bare)
                .show(ended(retried, 3).status("phase: Running"))
                .waits("code 3");
    }

    @Test
    void anExitThatNoRuleRestartsIsFinal() {
        TestObject once = bare.spec(
                "containers: [{name: main, restartPolicy: Never, restartPolicyRules: [{action: Restart, exitCodes: {operator: NotIn, values: [3]}}]}]");
        t.apply(bare)
                .show(ended(once, 3).spec("restartPolicy: Always").status("phase: Running"))
                .fails("code 3");
    }

    @Test
    void aHookFailsSoonForASecretThatTheChartAppliesAfterIt() {
        hookThatLacksItsSecret()
                .appliesLater(TestObject.of("v1", "Secret", "login"))
                .after(5)
                .fails("applies Secret/login only after this hook");
    }

    @Test
    void soItDoesForAKeyAVolumeAPvcOrAServiceAccount() {
        String key = "containers: [{name: main, env: [{valueFrom: {secretKeyRef: {name: login, key: k}}}]}]";
        String volume = "volumes: [{name: v, configMap: {name: login}}]";
        String pvc = "volumes: [{name: v, persistentVolumeClaim: {claimName: login}}]";
        String noKey = "couldn''t find key k in Secret ns/login";
        String noPvc = "0/1 nodes are available: persistentvolumeclaim \"login\" not found.";
        String noAccount =
                "pods \"task-\" is forbidden: error looking up service account ns/login: serviceaccount \"login\" not found";

        failsForLater("Secret", key, waiting(worker, "CreateContainerConfigError", noKey));
        failsForLater("ConfigMap", volume, worker.spec(volume));
        failsForLater(
                "PersistentVolumeClaim",
                pvc,
                unschedulable(worker).condition("PodScheduled", "False", "Unschedulable", noPvc));
        failsForLater("ServiceAccount", "serviceAccountName: login", job.warning("e", "FailedCreate", noAccount));
    }

    private void failsForLater(String kind, String podSpec, TestObject symptom) {
        new Timeline()
                .apply(Origin.HOOK, job.spec("template: {spec: {" + podSpec + "}}"))
                .appliesLater(TestObject.of("v1", kind, "login"))
                .show(symptom)
                .after(6)
                .fails("applies " + kind + "/login only after this hook");
    }

    @Test
    void soItDoesForItsPullSecretUnlessThatExists() {
        TestObject login = TestObject.of("v1", "Secret", "login");
        String secrets = "imagePullSecrets: [{name: login}]";
        t.apply(Origin.HOOK, job.spec("template: {spec: {" + secrets + "}}"))
                .appliesLater(login)
                .show(waiting(worker.spec(secrets), "ErrImagePull", "401 Unauthorized"))
                .after(5)
                .fails("applies Secret/login only after this hook");
        t.show(login).waits("401");
    }

    @Test
    void aPendingResourceOfAnEarlierHookExcusesIt() {
        TestObject source = TestObject.of("example.com/v1", "Vault", "v").condition("Ready", "False", "", "");
        hookThatLacksItsSecret().earlierHook(source).after(100).waits("login");
        t.show(source.condition("Ready", "True", "", "")).after(30).fails("login");
    }

    private Timeline hookThatLacksItsSecret() {
        return t.apply(
                        Origin.HOOK,
                        job.spec(
                                "template: {spec: {containers: [{name: main, envFrom: [{secretRef: {name: login}}]}]}}"))
                .show(waiting(worker, "CreateContainerConfigError", "secret \"login\" not found"));
    }

    private TestObject beside(String other, int exitCode) {
        return worker.spec("containers: [{name: main}, {name: " + other + "}]")
                .status(
                        "phase: Running, containerStatuses: [{name: main, state: {terminated: {exitCode: %d}}}, {name: %s, ready: true, state: {running: {}}}]"
                                .formatted(exitCode, other));
    }
}
