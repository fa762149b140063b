package deploy.track;

import static deploy.track.Kubelet.crashed;
import static deploy.track.Kubelet.ended;
import static deploy.track.Kubelet.pod;
import static deploy.track.Kubelet.ready;
import static deploy.track.Kubelet.restarted;
import static deploy.track.Kubelet.unready;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What is starting elsewhere in the namespace puts off a crash. */
class NeighboursTest {
    private final App web = App.named("web");
    private final Timeline t = web.in(new Timeline());
    private final TestObject db = pod("db-0");

    private static TestObject readyAt(TestObject object, int second) {
        return object.status("conditions: [{type: Ready, status: 'True', lastTransitionTime: '%s'}]"
                .formatted(Timeline.START.plusSeconds(second)));
    }

    @Test
    void anotherReleasesStartingPodExcusesEachCrashUntilARunBeginsAfterItIsReady() {
        t.show(unready(db), crashed(web.pod(), 4)).waits("excused since Pod/db-0 was still starting");
        t.after(40).show(crashed(web.pod(), 5)).waits();
        t.show(readyAt(ready(db), 50)).after(80).show(crashed(web.pod(), 6)).fails("code 3");
    }

    @Test
    void aPodThatBecameReadyDuringTheCrashingRunStillExcusesIt() {
        t.show(restarted(web.pod(), 3, 1, false)).after(30);
        t.show(readyAt(ready(db), 20), crashed(web.pod(), 4)).waits("excused");
    }

    @Test
    void theNamespaceIsLookedAtOnlyOnceForEachExitPastTheAllowance() {
        t.show(unready(db), crashed(web.pod(), 3)).after(10);
        assertThat(t.surveys()).isZero();
        t.show(crashed(web.pod(), 4)).after(30);
        assertThat(t.surveys()).isOne();
    }

    @Test
    void aJobIsStartingUntilItHasSucceeded() {
        TestObject migration = pod("migrate-a").metadata("ownerReferences: [{kind: Job, uid: job}]");
        t.show(ready(migration), crashed(web.pod(), 4)).waits("Pod/migrate-a");
        t.show(ended(migration, 0)).after(40).show(crashed(web.pod(), 5)).fails("code 3");
    }

    @Test
    void aPendingCustomResourceIsStarting() {
        TestObject database =
                TestObject.of("example.com/v1", "Database", "orders").createdAt(-60);
        t.show(database.condition("Ready", "False", "Creating", ""), crashed(web.pod(), 4))
                .waits("Database/orders");
    }

    static Stream<TestObject> notStarting() {
        TestObject other = pod("other");
        String fell = "startTime: '%s', conditions: [{type: Ready, status: 'False', lastTransitionTime: '%s'}]"
                .formatted(Timeline.START.minusSeconds(100), Timeline.START);
        return Stream.of(
                crashed(other, 1),
                unready(other).createdAt(-301),
                unready(other).status(fell),
                unready(other).terminating(),
                readyAt(ready(other), -60),
                TestObject.of("example.com/v1", "Database", "old")
                        .createdAt(-301)
                        .condition("Ready", "False", "", ""),
                TestObject.of("example.com/v1", "Settings", "silent").createdAt(0));
    }

    @ParameterizedTest
    @MethodSource("notStarting")
    void whatIsCrashingOldAVictimOrLongReadyExcusesNothing(TestObject other) {
        t.show(other, crashed(web.pod(), 4)).fails("code 3");
    }

    @Test
    void anOwnerThatWaitsForTheCrashingWorkloadExcusesNothing() {
        TestObject owner = TestObject.of("example.com/v1", "Application", "shop")
                .createdAt(0)
                .condition("Ready", "False", "", "");
        t.show(owner, web.deployment().ownedBy(owner), crashed(web.pod(), 4)).fails("code 3");
    }
}
