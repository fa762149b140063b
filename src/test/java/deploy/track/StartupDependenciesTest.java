package deploy.track;

import static deploy.track.Kubelet.crashed;
import static deploy.track.Kubelet.imageNotFound;
import static deploy.track.Kubelet.pod;
import static deploy.track.Kubelet.ready;
import static deploy.track.Kubelet.restarted;
import static deploy.track.Kubelet.unready;
import static deploy.track.Kubelet.unschedulable;
import static deploy.track.Kubelet.waiting;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.readiness.TrackedResource.LastGood;
import deploy.readiness.TrackedResource.Origin;
import deploy.util.Lists;
import org.junit.jupiter.api.Test;

/** Apps crash until their database is up. */
class StartupDependenciesTest {
    private final App web = App.named("web");
    private final App db = App.named("db");
    private final Timeline t = db.in(web.in(new Timeline()));

    @Test
    void crashesArePutOffWhileAnotherPodStartsAndThenGetOneMoreTry() {
        t.show(unready(db.pod()), crashed(web.pod(), 6)).waits("6 exits so far, excused");
        t.show(ready(db.pod()), db.available(1)).after(60).waits();
        t.show(crashed(web.pod(), 7)).fails("code 3");
    }

    @Test
    void aRunThatBeganWhileOthersWereStartingIsNotTheLastTry() {
        t.show(unready(db.pod()), restarted(web.pod(), 6, 1, false));
        t.show(ready(db.pod()), db.available(1)).show(crashed(web.pod(), 7)).waits();
        t.show(crashed(web.pod(), 8)).fails("code 3");
    }

    @Test
    void aPodThatWaitsForANodeOrARegistryCountsAsStarting() {
        t.show(unschedulable(db.pod()), crashed(web.pod(), 5)).waits();
        t.show(waiting(db.pod(), "ErrImagePull", "i/o timeout"), crashed(web.pod(), 6))
                .waits();
    }

    @Test
    void aPodThatCannotStartDoesNotCountAsStarting() {
        t.show(imageNotFound(db.pod()), crashed(web.pod(), 4)).fails("code 3");
    }

    @Test
    void aPodThatIsItselfCrashingExcusesNobody() {
        t.show(restarted(db.pod(), 1, 20, false))
                .after(10)
                .show(crashed(web.pod(), 4))
                .fails("code 3");
    }

    @Test
    void aClientThatFellUnreadyIsAVictimAndExcusesNobody() {
        t.show(ready(db.pod()), db.available(1)).after(5).show(db.deployment(), unready(db.pod()));
        t.show(crashed(web.pod(), 4)).fails("code 3");
    }

    @Test
    void aPodThatBeganBeforeTheTimeoutIsNoLongerStarting() {
        t.show(unready(db.pod()).createdAt(-301), crashed(web.pod(), 4)).fails("code 3");
    }

    @Test
    void anUnchangedCustomResourceThatFellUnreadyIsAVictimToo() {
        TestObject monitor = TestObject.of("example.com/v1", "Monitor", "web").createdAt(0);
        t.show(ready(db.pod()), db.available(1)).lastGood(LastGood.SAME);
        t.apply(Origin.UNCHANGED, monitor.condition("Ready", "True", "", ""));
        t.show(monitor.condition("Ready", "False", "Down", ""), crashed(web.pod(), 4))
                .fails("code 3");
    }

    @Test
    void theFailureLeadsWithWhatChangedEvenIfItsVictimFailsFirst() {
        Timeline run = new Timeline().lastGood(LastGood.SAME).given(ready(web.pod()));
        run.apply(Origin.UNCHANGED, web.deployment())
                .lastGood(LastGood.DIFFERENT)
                .apply(Origin.CHANGED, db.deployment());
        run.show(web.replicaSet(), db.replicaSet(), crashed(db.pod(), 2), crashed(web.pod(), 4));

        assertThat(Verdict.Failed.of(run.evaluateAll()).message())
                .containsSubsequence("Deployment/db: ", "Deployment/web: ");
        assertThat(Lists.map(
                        ProgressReporter.worthDiagnosing(run.evaluateAll()),
                        it -> it.id().name()))
                .containsExactly("db", "web");
    }

    @Test
    void aWorkloadWithNoGoodRevisionWaitsTwoMinutesForASecretButNotForAnImage() {
        TestObject lacking = waiting(web.pod(), "CreateContainerConfigError", "secret \"login\" not found");
        web.in(new Timeline().lastGood(LastGood.NONE))
                .show(lacking)
                .after(119)
                .waits()
                .after(1)
                .fails("(for 2m)");
        web.in(new Timeline().lastGood(LastGood.NONE))
                .show(imageNotFound(web.pod()))
                .after(30)
                .fails("cannot pull");
        web.in(new Timeline()).show(lacking).after(30).fails("(for 30s)");
        web.in(new Timeline().lastGood(LastGood.NONE).policy("failureGrace: 5s"))
                .show(lacking)
                .after(5)
                .fails("(for 5s)");
    }

    @Test
    void noOtherReleaseBringsAKeyThatTheChartsOwnConfigMapLacks() {
        web.in(new Timeline().lastGood(LastGood.NONE))
                .apply(TestObject.of("v1", "ConfigMap", "settings"))
                .show(waiting(web.pod(), "CreateContainerConfigError", "couldn''t find key b in ConfigMap ns/settings"))
                .after(30)
                .fails("(for 30s)");
    }

    @Test
    void twoCrashLoopsDoNotEarnEachOtherAnotherTry() {
        t.show(restarted(web.pod(), 3, 5, false), restarted(db.pod(), 3, 5, false))
                .after(5);
        t.show(crashed(web.pod(), 4)).fails("code 3");
    }

    @Test
    void aLastTryThatOutlivesTheOneBeforeCountsAsStartingAgain() {
        t.show(restarted(db.pod(), 3, 5, false))
                .after(8)
                .show(crashed(web.pod(), 4))
                .waits();
    }

    @Test
    void aWorkloadsOwnStartDoesNotDelayItsFailure() {
        t.show(unready(web.pod("web-b")), crashed(web.pod(), 4)).fails("code 3");
    }

    @Test
    void aRunningJobCountsAsStarting() {
        TestObject job = TestObject.of("batch/v1", "Job", "migrate");
        t.apply(job)
                .show(ready(pod("migrate-a").ownedBy(job)), crashed(web.pod(), 5))
                .waits();
        t.show(job.condition("Complete", "True", "", ""))
                .show(crashed(web.pod(), 6))
                .fails("code 3");
    }

    @Test
    void crashesWhileAHookRanAreTolerated() {
        Timeline hooked = web.in(new Timeline())
                .given(web.pod())
                .given(crashed(web.pod(), 6))
                .hookEnds()
                .waits();
        hooked.show(crashed(web.pod(), 7)).fails("code 3");
    }

    @Test
    void aPendingCustomResourcePutsOffAMissingSecretButNotAMissingImage() {
        TestObject source = TestObject.of("example.com/v1", "Vault", "login").condition("Ready", "False", "", "");
        t.apply(source)
                .show(waiting(web.pod(), "CreateContainerConfigError", "secret \"login\" not found"))
                .after(100)
                .waits();
        t.show(source.condition("Ready", "True", "", ""))
                .after(29)
                .waits()
                .after(1)
                .fails("login");
        t.show(source, imageNotFound(web.pod())).after(30).fails("cannot pull");
    }
}
