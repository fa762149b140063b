package deploy.track;

import static deploy.track.Kubelet.ready;

import deploy.readiness.TrackedResource.Origin;
import deploy.report.Event.Result;
import org.junit.jupiter.api.Test;

/** A status counts only once it is about the applied spec. */
class StatusOfTheSpecTest {
    private final Timeline t = new Timeline();
    private final TestObject scaler = TestObject.of("keda.sh/v1alpha1", "ScaledObject", "s")
            .generation(2)
            .spec("minReplicaCount: 1, scaleTargetRef: {name: web}")
            .condition("Ready", "True", "ScaledObjectReady", "");
    private final TestObject widget =
            TestObject.of("example.com/v1", "Widget", "w").generation(2);
    private final TestObject canary =
            TestObject.of("flagger.app/v1beta1", "Canary", "web").generation(2);

    @Test
    void otherFieldsThatKedaWritesFirstAreNoAnswer() {
        t.apply(Origin.CHANGED, scaler)
                .show(scaler.status("triggersTypes: cron"))
                .after(1)
                .waits("has not changed yet");
        t.show(scaler.condition("Ready", "False", "ScaledObjectCheckFailed", "bad start"))
                .after(60)
                .waits("bad start");
    }

    @Test
    void anOldSuccessThatStandsPassesAfterAWhile() {
        t.apply(Origin.CHANGED, scaler)
                .show(scaler.status("triggersTypes: cron"))
                .after(4)
                .waits()
                .after(1)
                .passes();
    }

    @Test
    void aReadyConditionThatIsWrittenAnewCountsAtOnce() {
        t.apply(Origin.CHANGED, scaler)
                .waits()
                .show(scaler.condition("Ready", "True", "ScaledObjectReady", "again"))
                .passes();
    }

    @Test
    void anOldFailureIsNotConfirmedByAnotherField() {
        TestObject failed = widget.status("phase: Failed");
        t.apply(Origin.CHANGED, failed)
                .show(failed.status("lastSeen: now"))
                .after(2)
                .waits();
        t.show(widget.status("phase: Running")).passes();
    }

    @Test
    void anOldGenerationInAnotherConditionIsNoAnswerAndTheNewOneIs() {
        String status = "phase: Running, conditions: [{type: Scheduled, status: 'True', observedGeneration: %d}]";
        t.apply(Origin.CHANGED, widget.status(status.formatted(1))).after(2).waits("has not changed yet");
        t.show(widget.status(status.formatted(2))).passes();
    }

    @Test
    void aSpecThatSuspendsNeedsNoAnswer() {
        t.apply(Origin.CHANGED, widget.spec("suspend: true").status("observedGeneration: 1"))
                .passes("suspended");
    }

    @Test
    void aChangedGrafanaWaitsForTheGenerationInItsCondition() {
        String condition = "conditions: [{type: GrafanaReady, status: 'True', observedGeneration: %d}]";
        TestObject grafana = TestObject.of("grafana.integreatly.org/v1beta1", "Grafana", "g")
                .generation(2)
                .status("stage: complete, stageStatus: success");
        t.apply(Origin.CHANGED, grafana.status(condition.formatted(1)))
                .after(60)
                .waits("generation 2");
        t.show(grafana.status(condition.formatted(2))).passes();
    }

    @Test
    void twoCertificatesForOneSecretDoNotPassWhileBothAreBrieflyReady() {
        TestObject one =
                TestObject.of("cert-manager.io/v1", "Certificate", "one").spec("secretName: tls");
        TestObject other =
                TestObject.of("cert-manager.io/v1", "Certificate", "other").spec("secretName: tls");
        t.apply(one, other)
                .show(one.condition("Ready", "True", "", ""), other.condition("Ready", "True", "", ""))
                .after(2)
                .waits("the same Secret");
        t.show(one.condition("Ready", "False", "IncorrectCertificate", "Secret was issued for other"))
                .after(60)
                .waits("issued for other");
    }

    private TestObject rejectedAt(String time) {
        return canary.status(
                "phase: Failed, conditions: [{type: Promoted, status: 'False', message: analysis failed, lastTransitionTime: '%s'}]"
                        .formatted(time));
    }

    @Test
    void anAnalysisThatFlaggerFailedBeforeTheChangeDoesNotFailIt() {
        t.apply(Origin.CHANGED, rejectedAt("2029-01-01T00:00:00Z"))
                .waits()
                .after(5)
                .is(Result.UNVERIFIED, "earlier failure");
    }

    @Test
    void anAnalysisThatFailsDuringTheRunFailsItAtOnce() {
        t.apply(Origin.CHANGED, rejectedAt("2029-01-01T00:00:00Z"));
        t.show(canary.status("phase: Progressing").condition("Promoted", "Unknown", "Progressing", ""))
                .after(60)
                .waits("Progressing");
        t.show(rejectedAt("2030-01-01T00:01:00Z")).fails("analysis failed");
    }

    @Test
    void kedasMinimumIsAwaitedFromZero() {
        App web = App.named("web");
        web.in(t)
                .apply(scaler)
                .show(web.available(0).spec("replicas: 0"))
                .after(10)
                .waits("the minimum of ScaledObject/s");
        t.show(web.available(1), ready(web.pod())).passes();
    }

    @Test
    void aWorkloadThatKedaLeavesAtZeroPassesWithAWarning() {
        App web = App.named("web");
        web.in(t)
                .apply(scaler)
                .show(web.available(0).spec("replicas: 0"))
                .after(30)
                .passes("no pod of the new revision ran")
                .warns("has not scaled");
    }

    @Test
    void anIdleCountAllowsZero() {
        App web = App.named("web");
        web.in(t)
                .apply(scaler.spec("idleReplicaCount: 0"))
                .show(web.available(0).spec("replicas: 0"))
                .passes("zero replicas");
    }
}
