package deploy.track;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.readiness.TrackedResource.LastGood;
import deploy.readiness.TrackedResource.Origin;
import deploy.report.Event.Result;
import org.junit.jupiter.api.Test;

/** The run answers only for the custom resources that it changed. */
class UntouchedResourceTest {
    private final TestObject widget = TestObject.of("example.com/v1", "Widget", "w");
    private final TestObject pending = widget.condition("Ready", "False", "Pending", "the name does not resolve");
    private final Timeline t = new Timeline().lastGood(LastGood.SAME);

    private void warns() {
        assertThat(t.is(Result.UNVERIFIED, "--require-ready")
                        .finding()
                        .remarks()
                        .warning())
                .contains("not ready before this run");
    }

    @Test
    void oneThatWasUnreadyBeforeOnlyGetsAWarningWhateverItsMessageSaysNext() {
        t.apply(Origin.UNCHANGED, pending);
        warns();
        t.show(widget.condition("Ready", "False", "Pending", "try 38"));
        warns();
    }

    @Test
    void soDoesOneThatHadFailedOrWhoseOldWorkFails() {
        t.apply(Origin.UNCHANGED, widget.status("phase: Provisioning")).show(widget.status("phase: Failed"));
        warns();
        new Timeline()
                .lastGood(LastGood.SAME)
                .apply(Origin.UNCHANGED, widget.status("phase: Failed"))
                .is(Result.UNVERIFIED, "");
    }

    @Test
    void oneThatStartsNewWorkIsJudged() {
        t.apply(Origin.UNCHANGED, widget.status("phase: Failed"))
                .show()
                .show(widget.status("phase: Progressing"))
                .waits();
        t.show(widget.status("phase: Failed")).fails("Failed");
    }

    @Test
    void aRoutineRetryThatEndsWhereItBeganOnlyGetsTheWarning() {
        t.apply(Origin.UNCHANGED, pending)
                .show()
                .show(widget.condition("Ready", "Unknown", "Progressing", ""))
                .waits();
        t.show(pending);
        warns();
    }

    @Test
    void oneThatWasReadyIsJudged() {
        t.apply(Origin.UNCHANGED, widget.condition("Ready", "True", "", ""))
                .show(pending)
                .waits("does not resolve");
    }

    @Test
    void theRetryOfAFailedChangeAnswersForItAndSoDoesWait() {
        t.lastGood(LastGood.DIFFERENT).apply(Origin.UNCHANGED, pending).waits();
        new Timeline().lastGood(LastGood.NONE).apply(Origin.UNCHANGED, pending).waits();
        new Timeline().lastGood(LastGood.SAME).apply(Origin.FOUND, pending).waits();
    }

    @Test
    void anApiServiceIsTreatedAlike() {
        t.apply(
                Origin.UNCHANGED,
                TestObject.of("apiregistration.k8s.io/v1", "APIService", "metrics")
                        .condition("Available", "False", "", ""));
        warns();
    }

    @Test
    void aOneOffResourceMayBeDeletedOnceItHasSucceededButNoOtherMay() {
        TestObject done = widget.status("phase: Succeeded");
        new Timeline().apply(widget).show(done).delete(done).after(5).passes("cleaned up");
        TestObject running = widget.status("phase: Ready");
        new Timeline().apply(running).delete(running).after(5).fails("deleted during the wait");
    }

    @Test
    void aPodThatWasAlreadyDownHidesNoOtherAndIsNotAwaitedWithIt() {
        App ui = App.named("ui");
        App db = App.named("db");
        TestObject serving = Kubelet.ready(db.pod().createdAt(-600));
        t.given(
                        ui.deployment().ownedBy(widget),
                        ui.replicaSet(),
                        Kubelet.unready(ui.pod().createdAt(-600)))
                .given(db.available(1).ownedBy(widget), db.replicaSet(), serving)
                .apply(Origin.UNCHANGED, widget.condition("Ready", "True", "", ""));
        warns();

        TestObject fell = Kubelet.unready(serving)
                .status("conditions: [{type: Ready, status: 'False', lastTransitionTime: '" + Timeline.START + "'}]");
        t.show(fell).waits("Deployment/db");
        t.show(serving);
        warns();
    }

    @Test
    void podsThatWereAlreadyRefusedOnlyGetAWarning() {
        App app = App.named("operated");
        TestObject ready = widget.condition("Ready", "True", "", "");
        TestObject refused = app.replicaSet().condition("ReplicaFailure", "True", "FailedCreate", "no root");
        t.given(app.deployment().ownedBy(widget), refused)
                .apply(Origin.UNCHANGED, ready)
                .after(60);
        warns();

        new Timeline()
                .lastGood(LastGood.SAME)
                .given(app.available(1).ownedBy(widget), app.replicaSet(), Kubelet.ready(app.pod()))
                .apply(Origin.UNCHANGED, ready)
                .passes()
                .delete(app.pod())
                .show(refused)
                .after(30)
                .fails("no root");
    }

    @Test
    void requireReadyAwaitsIt() {
        t.policy("requireReady: true").apply(Origin.UNCHANGED, pending).waits("does not resolve");
    }

    @Test
    void itsPodsCountOnlyIfTheyWereReadyBeforeTheRun() {
        App app = App.named("operated");
        TestObject ready = widget.condition("Ready", "True", "", "");
        TestObject old = app.pod().createdAt(-600);
        t.given(app.deployment().ownedBy(widget), app.replicaSet(), Kubelet.unready(old))
                .apply(Origin.UNCHANGED, ready);
        warns();

        TestObject fell = Kubelet.unready(old)
                .status("conditions: [{type: Ready, status: 'False', lastTransitionTime: '" + Timeline.START + "'}]");
        t.show(fell).waits("Readiness probe");
    }
}
