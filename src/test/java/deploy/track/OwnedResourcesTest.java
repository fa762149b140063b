package deploy.track;

import static deploy.track.Kubelet.crashed;
import static deploy.track.Kubelet.pod;
import static deploy.track.Kubelet.ready;
import static deploy.track.Kubelet.unready;
import static deploy.track.Kubelet.waiting;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.readiness.TrackedResource.Origin;
import deploy.report.Event.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A custom resource is judged by what it owns. */
class OwnedResourcesTest {
    private final Timeline t = new Timeline();
    private final TestObject widget =
            TestObject.of("example.com/v1", "Widget", "w").createdAt(0).status("members: 1");
    private final TestObject busy = widget.condition("Ready", "False", "Provisioning", "");
    private final TestObject done = widget.condition("Ready", "True", "", "");
    private final App web = owned("web");

    @Test
    void itIsNotReadyWhileItsWorkloadIsNot() {
        show(t.apply(done), web).show(unready(web.pod())).after(60).waits("Deployment/web: Readiness probe");
        t.show(web.available(1), ready(web.pod())).passes();
    }

    @Test
    void readyWorkloadsStandInForAStatusThatSaysNothing() {
        show(t.apply(widget), web)
                .show(web.available(1), ready(web.pod()))
                .after(5)
                .passes("what it owns: Deployment/web");
    }

    @Test
    void readyWorkloadsDoNotOverruleItsStatus() {
        show(t.apply(busy), web)
                .show(web.available(1), ready(web.pod()))
                .after(60)
                .waits("Provisioning");
    }

    @Test
    void crashesFailItWithTheirPodEvenWhileItIsBusy() {
        show(t.apply(busy), web)
                .show(crashed(web.pod(), 3))
                .waits()
                .show(crashed(web.pod(), 4))
                .fails("code 3");
        assertThat(t.finding().summary()).startsWith("Widget/w: pod web-a: Deployment/web: exited");
    }

    @Test
    void aWorkloadOfAnotherOwnerIsIgnored() {
        App other = App.named("other");
        show(t.apply(done), other).show(crashed(other.pod(), 9)).passes();
    }

    @Test
    void itsOwnPodsCountUnlessTheyDoOneTask() {
        TestObject member = pod("member").metadata("ownerReferences: [{uid: Widget/w}]");
        t.apply(done).show(crashed(member.spec("restartPolicy: OnFailure"), 9)).passes();
        t.show(crashed(member, 9)).fails("code 3");
    }

    @Test
    void aJobThatItOwnsNeitherHoldsNorFailsIt() {
        TestObject job = TestObject.of("batch/v1", "Job", "backup")
                .ownedBy(widget)
                .condition("Failed", "True", "BackoffLimitExceeded", "");
        t.apply(done).show(job).passes().show(busy).waits("Job/backup: BackoffLimitExceeded");
    }

    @Test
    void itsWorkloadsExcuseEachOther() {
        App db = owned("db");
        show(show(t.apply(widget), web), db)
                .show(unready(db.pod()), crashed(web.pod(), 5))
                .waits("excused");
        t.show(ready(db.pod()), db.available(1)).show(crashed(web.pod(), 6)).fails("code 3");
    }

    @Test
    void aMissingSecretIsAwaitedWhileItsOperatorIsBusy() {
        show(t.apply(busy), web)
                .show(waiting(web.pod(), "CreateContainerConfigError", "secret \"tls\" not found"))
                .after(60)
                .waits();
        t.show(done).after(30).fails("tls");
    }

    @Test
    void podsFromBeforeAChangeCannotFailIt() {
        TestObject old = web.pod().createdAt(-60);
        show(t.apply(Origin.CHANGED, busy), web).show(crashed(old, 9)).after(60).waits("code 3");
        t.delete(old).show(crashed(web.pod("web-b"), 4)).fails("code 3");
    }

    @Test
    void pausingABrokenOnePassesThoughItsStatusStaysAsItWas() {
        show(t.apply(Origin.CHANGED, busy.spec("paused: true")), web)
                .show(crashed(web.pod().createdAt(-60), 9))
                .after(5)
                .passes("paused");
    }

    @Test
    void oneThatIsReadyButDegradedIsStillJudgedByItsWorkloads() {
        TestObject degraded =
                widget.status("conditions: [{type: Ready, status: 'True'}, {type: Degraded, status: 'True'}]");
        show(t.apply(degraded), web).show(crashed(web.pod(), 4)).fails("code 3");
        t.show(web.available(1), ready(web.pod())).passes("Degraded");
    }

    @Test
    void aWorkloadWithoutPodsVouchesForNothing() {
        t.apply(widget).show(web.available(0).spec("replicas: 0")).after(5).is(Result.UNVERIFIED, "");
    }

    @Test
    void aRunningJobExcusesCrashesWhateverItsStatusSays() {
        TestObject job = TestObject.of("batch/v1", "Job", "migrate").ownedBy(widget);
        show(t.apply(done), web)
                .show(job.status("active: 1"), crashed(web.pod(), 5))
                .waits("excused");
        t.show(job.status("succeeded: 1")).show(crashed(web.pod(), 6)).fails("code 3");
    }

    @Test
    void aResourceThatItHasJustOrderedExcusesCrashesWhileItIsPending() {
        TestObject database = request("db").createdAt(1).condition("Ready", "False", "Creating", "");
        TestObject leftOver = request("old").createdAt(-60).condition("Ready", "False", "", "");
        show(t.apply(busy), web).show(database, leftOver, crashed(web.pod(), 5)).waits("excused");
        t.show(database.condition("Ready", "True", "", ""))
                .show(crashed(web.pod(), 6))
                .fails("code 3");
    }

    @Test
    void aResourceThatIsPendingForItsOwnPodsExcusesNothing() {
        TestObject revision = request("r1").createdAt(1).condition("Ready", "False", "", "");
        show(t.apply(busy), web)
                .show(revision, web.deployment().ownedBy(revision), crashed(web.pod(), 4))
                .fails("code 3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "metadata: {annotations: {meta.helm.sh/release-namespace: ns}}",
                "spec: {targetNamespace: ns}",
                "status: {namespace: ns}"
            })
    void aClusterScopedOneIsFollowedIntoTheNamespacesThatItNames(String naming) {
        TestObject global = done.metadata("namespace: ''");
        show(t.apply(global), web).show(crashed(web.pod(), 4)).passes();
        t.show(global.with(naming)).fails("code 3");
    }

    @Test
    void aChangeGetsTimeToReachTheWorkloads() {
        show(t, web)
                .show(web.available(1), ready(web.pod()))
                .apply(Origin.CHANGED, widget)
                .after(4)
                .waits()
                .after(1)
                .passes();
    }

    @Test
    void theUsersRuleDecidesAlone() {
        show(t.policy("ready: condition=Ready").apply(done), web)
                .show(crashed(web.pod(), 9))
                .passes();
    }

    @Test
    void theNewestOwnedResourceIsQuotedAndFailsNothing() {
        TestObject earlier = request("r1").createdAt(-60).condition("Stalled", "True", "", "rate limited");
        TestObject current = request("r2").createdAt(0).condition("Ready", "False", "Pending", "issuer typo not found");
        t.apply(busy).show(current, earlier).after(60).waits("Request/r2").waits("issuer typo not found");
        assertThat(t.finding().cause()).doesNotContain("rate limited");
    }

    @Test
    void ofThoseMadeTogetherTheOneInTroubleIsQuoted() {
        TestObject solved = request("a").createdAt(0).status("state: valid, reason: authorized");
        TestObject stuck = request("b").createdAt(0).status("state: pending, reason: wrong status code 404");
        t.apply(busy).show(solved, stuck).waits("404");
    }

    @Test
    void workloadsOfOwnedResourcesCountUntilItIsReadyByItsOwnWord() {
        TestObject revision = request("r1");
        show(t.apply(busy), web)
                .show(revision, web.deployment().ownedBy(revision), crashed(web.pod(), 4))
                .fails("code 3");
        t.show(done).passes();
    }

    @Test
    void aKindWhoseSchemaHasAStatusGetsTimeToReportWithoutTheSubresource() {
        TestObject crd = TestObject.of("apiextensions.k8s.io/v1", "CustomResourceDefinition", "things.example.com");
        TestObject fresh = TestObject.of("example.com/v1", "Trial", "t");
        t.withoutStatusSubresources().given(crd).apply(fresh).is(Result.UNVERIFIED, "");
        t.show(crd.spec("versions: [{schema: {openAPIV3Schema: {properties: {status: {}}}}}]"))
                .after(4)
                .waits();
    }

    @ParameterizedTest
    @CsvSource({
        "cert-manager.io, acme.cert-manager.io, true",
        "kafka.strimzi.io, core.strimzi.io, true",
        "keda.sh, helm.sh, false",
        "gateway.networking.k8s.io, storage.k8s.io, false",
        "cluster.x-k8s.io, kueue.x-k8s.io, false"
    })
    void onlyTheOperatorsOwnGroupsAreSearched(String group, String other, boolean related) {
        assertThat(RelatedKindDiscovery.areRelated(group, other)).isEqualTo(related);
    }

    private TestObject request(String name) {
        return TestObject.of("example.com/v1", "Request", name).ownedBy(widget);
    }

    private App owned(String name) {
        App app = App.named(name);
        return new App(app.deployment().ownedBy(widget), app.replicaSet(), app.pod());
    }

    private static Timeline show(Timeline timeline, App app) {
        return timeline.show(app.deployment(), app.replicaSet());
    }
}
