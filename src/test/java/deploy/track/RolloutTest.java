package deploy.track;

import static deploy.track.Kubelet.crashed;
import static deploy.track.Kubelet.pod;
import static deploy.track.Kubelet.ready;
import static deploy.track.Kubelet.unready;
import static deploy.track.TestObject.template;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.argo.RolloutPauses;
import deploy.kube.ApiResource;
import deploy.readiness.TrackedResource.Origin;
import deploy.report.Event.Result;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RolloutTest {
    private static final String BLUE_GREEN = "strategy: {canary: null, blueGreen: {autoPromotionEnabled: false}}";

    private final Timeline t = new Timeline();
    private final TestObject rollout = TestObject.of("argoproj.io/v1alpha1", "Rollout", "web")
            .spec("replicas: 1, strategy: {canary: {steps: [{pause: {duration: 1m}}, {pause: {}}]}}, " + template("2"))
            .status(
                    "observedGeneration: '1', currentPodHash: new, stableRS: old, currentStepIndex: 0, phase: Progressing");
    private final TestObject promoted = rollout.status("stableRS: new, currentStepIndex: 2");
    private final TestObject healthy = promoted.status("phase: Healthy");
    private final TestObject stalled = promoted.status("message: old replicas are pending termination");
    private final TestObject newSet = replicaSet("new", "2");
    private final TestObject oldSet = replicaSet("old", "1");
    private final TestObject newPod = pod("web-new-a").ownedBy(newSet);
    private final TestObject oldPod = ready(pod("web-old-a").ownedBy(oldSet));

    @ParameterizedTest
    @ValueSource(strings = {"'2'", "2", "6c8f9d7b4"})
    void theGenerationMayBeAStringANumberOrAnOldHash(String observed) {
        t.given(newSet, ready(newPod)).apply(healthy.generation(2)).waits("has not seen");
        t.show(healthy.generation(2).status("observedGeneration: " + observed)).passes();
    }

    @Test
    void noStatusMeansWait() {
        t.apply(rollout.with("status: null")).after(60).waits("has not seen");
    }

    @Test
    void healthyPassesOnceThePodsAgree() {
        t.apply(rollout).show(newSet, ready(newPod)).waits("Progressing");
        t.show(healthy, unready(newPod)).waits().show(ready(newPod)).passes();
    }

    @Test
    void theCanarysCrashesFailItAndTheStablePodsDoNot() {
        t.apply(rollout)
                .show(newSet, oldSet, crashed(oldPod, 9))
                .waits()
                .show(crashed(newPod, 4))
                .fails("code 3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"phase: Degraded", "abort: true"})
    void anAbortFailsItWithItsMessage(String status) {
        t.apply(rollout)
                .show(newSet, rollout.status(status + ", message: error-rate is high"))
                .fails("error-rate is high");
    }

    @Test
    void anInvalidSpecFailsAtOnceButAMissingReferenceMayArrive() {
        TestObject degraded = rollout.status("phase: Degraded, currentPodHash: old");
        t.given(oldSet).apply(Origin.CHANGED, degraded.status("message: 'InvalidSpec: service \"preview\" not found'"));
        t.after(29).waits().after(1).fails("preview");
        t.show(degraded.status("message: 'InvalidSpec: weight over 100'")).fails("weight over 100");
    }

    @Test
    void aTimedPauseWaitsAndAManualOnePassesWithItsCanaryReady() {
        TestObject paused = rollout.status("phase: Paused, pauseConditions: [{reason: CanaryPauseStep}]");
        t.apply(paused).show(newSet, ready(newPod)).after(60).waits("Paused");
        t.show(paused.status("currentStepIndex: 1"), unready(newPod)).waits();
        t.show(ready(newPod)).passes("awaiting promotion");
        t.show(paused.status("currentStepIndex: 1, controllerPause: true, pauseConditions: []"))
                .waits();
    }

    @Test
    void aPausedSpecPassesUnlessTheAnalysisIsInconclusive() {
        TestObject paused = rollout.spec("paused: true");
        t.apply(paused).show(newSet, ready(newPod)).passes("awaiting promotion");
        t.show(paused.status("pauseConditions: [{reason: InconclusiveAnalysisRun}]"))
                .after(60)
                .waits();
    }

    @Test
    void aBlueGreenPreviewPassesOnlyIfPromotionIsManualAndItsAnalysisDone() {
        TestObject preview =
                rollout.spec(BLUE_GREEN).status("phase: Paused, pauseConditions: [{reason: BlueGreenPause}]");
        t.apply(preview).show(newSet, ready(newPod)).passes("awaiting promotion");
        t.show(preview.status("blueGreen: {prePromotionAnalysisRunStatus: {status: Running}}"))
                .waits();
        t.show(preview.spec("strategy: {blueGreen: {autoPromotionEnabled: true}}"))
                .waits();
    }

    @Test
    void aWedgedControllerPassesWithAWarningAfterTheGrace() {
        t.apply(stalled)
                .show(newSet, oldSet, ready(newPod), oldPod)
                .after(29)
                .waits()
                .after(1)
                .passes("wedged");
        assertThat(t.finding().remarks().warning()).contains("pending termination", "web-old-a", "restart");
    }

    @Test
    void aStatusThatStillMovesIsNotWedged() {
        t.apply(stalled)
                .show(newSet, oldSet, ready(newPod), oldPod)
                .after(20)
                .delete(oldPod)
                .after(29)
                .waits();
    }

    @Test
    void minReadySecondsARestartAndAPendingCutoverAreNotWedges() {
        t.apply(promoted)
                .show(newSet.status("availableReplicas: 0"), ready(newPod))
                .after(60)
                .waits();
        t.show(newSet, promoted.spec("restartAt: '2030-01-01T00:00:00Z'"))
                .after(60)
                .waits();
        t.show(promoted.spec(BLUE_GREEN).status("blueGreen: {activeSelector: old}"))
                .after(60)
                .waits();
    }

    @Test
    void aStallWithNewPodsMissingTimesOutWithEachSetsCounts() {
        t.apply(stalled)
                .show(newSet.status("readyReplicas: 0"), oldSet, oldPod)
                .after(300)
                .is(Result.TIMED_OUT, "web-new 0/1, web-old 1/1");
        assertThat(t.show(unready(newPod)).finding().problems())
                .anyMatch(problem -> problem.cause().contains("web-old 1/1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Healthy", "Degraded"})
    void theOldStatusUnderANewGenerationDecidesNothing(String phase) {
        TestObject stale = rollout.status("currentPodHash: old, phase: " + phase);
        t.given(oldSet, oldPod).apply(Origin.CHANGED, stale).after(120).waits("another template");
        t.show(healthy, newSet, ready(newPod)).passes();
    }

    @Test
    void aNewReplicaSetThatAWebhookChangedIsAcceptedAfterTheGrace() {
        t.apply(Origin.CHANGED, rollout.status("currentPodHash: old"));
        t.show(healthy, newSet.spec(template("mirrored")), ready(newPod))
                .after(30)
                .passes();
    }

    @Test
    void whatTheControllerRewritesIsNoChangeOfTemplate() {
        String cpu = "template: {spec: {containers: [{name: main, image: 'app:2', resources: {limits: {cpu: %s}}}]}}";
        TestObject labelled = healthy.spec(
                "template: {metadata: {labels: {role: any}}}, strategy: {canary: {stableMetadata: {labels: {role: stable}}}}");
        t.apply(Origin.CHANGED, labelled.spec(cpu.formatted("0.5")));
        t.show(labelled.spec(cpu.formatted("500m")).generation(2).status("observedGeneration: '2'"));
        t.show(newSet.spec("template: {metadata: {labels: {role: stable}}}"), ready(newPod))
                .passes();
    }

    @Test
    void aReferencedDeploymentsGenerationAndTemplateMustBeSeen() {
        TestObject workload =
                TestObject.of("apps/v1", "Deployment", "source").generation(2).spec(template("2"));
        TestObject referring = healthy.spec("template: null, workloadRef: {kind: Deployment, name: source}");
        t.given(workload, oldSet, oldPod).apply(Origin.UNCHANGED, referring.status("workloadObservedGeneration: '1'"));
        t.after(60).waits("Deployment/source");
        TestObject seen = referring.status("workloadObservedGeneration: '2'");
        t.show(seen.status("currentPodHash: old, stableRS: old")).waits("another template");
        t.show(seen, newSet, ready(newPod)).passes();
    }

    @Test
    void aWedgeIsFoundEvenIfTheReferencedDeploymentMayNotBeRead() {
        t.forbid(ApiResource.DEPLOYMENTS).apply(stalled.spec("workloadRef: {kind: Deployment, name: source}"));
        t.show(newSet, ready(newPod)).after(35).passes("wedged");
    }

    private TestObject replicaSet(String hash, String tag) {
        return TestObject.of("apps/v1", "ReplicaSet", "web-" + hash)
                .ownedBy(rollout)
                .metadata("labels: {rollouts-pod-template-hash: " + hash + "}")
                .spec("replicas: 1, " + template(tag))
                .status("replicas: 1, readyReplicas: 1, availableReplicas: 1");
    }

    @Test
    void aTimedPauseIsNamed() {
        t.apply(rollout.status("phase: Paused, pauseConditions: [{reason: CanaryPauseStep}]"))
                .show(newSet, ready(newPod))
                .waits("a pause of 1m at step 1 of 2");
    }

    @Test
    void pausesThatOutlastTheTimeoutAreKnownBeforeTheApply() {
        TestObject next = rollout.spec(
                "strategy: {canary: {steps: [{pause: {duration: 200}}, {setWeight: 5}, {pause: {duration: 2m}}, {pause: {}}, {pause: {duration: 9h}}]}}");
        assertThat(RolloutPauses.longerThan(Duration.ofMinutes(5), next.object())
                        .orElseThrow())
                .contains("pauses for 5m20s");
        assertThat(RolloutPauses.longerThan(Duration.ofMinutes(6), next.object()))
                .isEmpty();
    }

    /** Shows an AnalysisRun named smoke, whose Job has a pod that cannot pull its image. */
    private Timeline analysing(String analysis, String jobSpec) {
        TestObject job = TestObject.of("batch/v1", "Job", "uid.smoke.1")
                .metadata("annotations: {analysisrun.argoproj.io/metric-name: errors}")
                .spec(jobSpec);
        TestObject run = TestObject.of("argoproj.io/v1alpha1", "AnalysisRun", "smoke")
                .status("metricResults: [{measurements: [{phase: Running, metadata: {job-name: uid.smoke.1}}]}]");
        return t.apply(rollout.status(analysis.formatted("{name: smoke, status: Running}")))
                .show(
                        newSet,
                        ready(newPod),
                        run,
                        job,
                        Kubelet.waiting(pod("check-a").ownedBy(job), "ErrImagePull", "manifest unknown"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"canary: {currentStepAnalysisRunStatus: %s}", "blueGreen: {prePromotionAnalysisRunStatus: %s}"})
    void anAnalysisJobThatCannotStartFailsItAfterTheGrace(String analysis) {
        analysing(analysis, "backoffLimit: 0")
                .after(29)
                .waits("analysis metric errors")
                .after(1)
                .fails("cannot pull the image");
    }

    @Test
    void anAnalysisJobWithADeadlineIsOnlyNamed() {
        analysing("canary: {currentStepAnalysisRunStatus: %s}", "activeDeadlineSeconds: 90")
                .after(60)
                .waits();
        assertThat(t.finding().problems()).anyMatch(problem -> problem.cause().contains("cannot pull the image"));
    }

    @Test
    void anAnalysisJobThatRunsQuietlyIsNoStall() {
        t.policy("stallTimeout: 10s");
        analysing("canary: {currentStepAnalysisRunStatus: %s}", "backoffLimit: 0");
        t.show(ready(pod("check-a").ownedBy(TestObject.of("batch/v1", "Job", "uid.smoke.1"))))
                .after(60)
                .waits("AnalysisRun/smoke is Running");
    }

    @Test
    void theJobOfABackgroundAnalysisHoldsNothingUp() {
        analysing("canary: {currentBackgroundAnalysisRunStatus: %s}", "backoffLimit: 0")
                .after(60)
                .waits();
    }

    @Test
    void aPauseBeforeAnyNewPodSaysSo() {
        t.apply(rollout.status("currentStepIndex: 1, phase: Paused, pauseConditions: [{reason: CanaryPauseStep}]"));
        t.show(newSet.spec("replicas: 0")).passes("no pod of the new revision ran");
    }

    @Test
    void anAbortDuringAPauseIsNotCalledPaused() {
        t.apply(rollout)
                .show(newSet, rollout.status("abort: true, phase: Paused, message: CanaryPauseStep"))
                .fails("Aborted");
        assertThat(t.finding().cause()).doesNotContain("Pause");
        assertThat(t.finding().problems().get(0).advice().text()).contains("Stable pods still serve");
    }

    @Test
    void aFirstInstallHasNoStablePods() {
        t.apply(rollout).show(newSet, promoted.status("phase: Degraded")).fails("Degraded");
        assertThat(t.finding().problems().get(0).advice().text()).doesNotContain("Stable pods");
    }

    @Test
    void aFieldThatTheControllerDropsIsNoRevert() {
        t.given(healthy).apply(Origin.CHANGED, healthy.spec("template: {spec: {newField: x}}"));
        t.show(healthy.generation(2).status("observedGeneration: '2'"), newSet, ready(newPod))
                .passes();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ProgressDeadlineExceeded", "RolloutAborted"})
    void anEarlierAttemptsConditionUnderTheNewGenerationFailsNothing(String reason) {
        String condition = "conditions: [{type: Progressing, status: 'False', reason: %s, lastUpdateTime: '%s'}]";
        TestObject degraded =
                rollout.generation(2).status("phase: Degraded, " + condition.formatted(reason, "2029-01-01T00:00:00Z"));
        TestObject seen = degraded.status("observedGeneration: '2'");
        t.apply(Origin.CHANGED, degraded)
                .show(seen, newSet, unready(newPod))
                .after(60)
                .waits("probe");
        t.show(seen.status(condition.formatted(reason, "2030-01-01T00:01:00Z"))).fails("Degraded");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nginx.stableIngress: Invalid value: \"web\": ingress `web` has no rules using service stable backend",
                "stableService: Invalid value: \"stable\": Service \"stable\" has unmatch label \"tier\" in rollout",
                "steps[1].analysis.templates: Invalid value: \"templateNames: [rate]\": args.host was not resolved"
            })
    void anObjectThatItRefersToMayYetBeUpdated(String error) {
        t.apply(rollout.status("phase: Degraded, message: 'InvalidSpec: spec.strategy.canary." + error + "'"));
        t.after(29).waits().after(1).fails(error);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "canary: {currentStepAnalysisRunStatus: {name: rate, status: Running}} | AnalysisRun/rate is Running",
                "blueGreen: {prePromotionAnalysisRunStatus: {name: smoke, status: Inconclusive, message: no data}} | smoke is Inconclusive: no data",
                "canary: {currentExperiment: trial} | Experiment/trial"
            })
    void anAnalysisOrExperimentInTheWayIsNamed(String status, String cause) {
        t.apply(rollout.status(status)).show(newSet, ready(newPod)).waits(cause);
    }

    @Test
    void scalingOneWhoseReplicaSetAWebhookChangedPassesAfterTheGrace() {
        t.given(healthy.spec("replicas: 2"), newSet.spec(template("mirrored")), ready(newPod));
        t.apply(Origin.CHANGED, healthy).after(30).passes();
    }
}
