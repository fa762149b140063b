package deploy.action;

import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.FakeChart.chart;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a whole run tells its trackers. */
class VerdictNotesTest {
    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @Test
    void aFailureUnderWaitNamesThePostHookThatNeverRan() {
        cluster.upgrade(chart(deployment("web", "broken"), hook("post-install", job("migrate", "v1"))), "--wait")
                .fails()
                .says("--wait holds back the post hook Job/migrate");
    }

    @Test
    void anUnawaitedJobThatIsUnfinishedIsNamed() {
        cluster.upgrade(chart(deployment("web", "v1"), job("migrate", "slow")), "--wait")
                .succeeds()
                .says("unfinished: Job/migrate");
    }

    @Test
    void aCustomResourceFailsWithAWorkloadThatItOwns() {
        cluster.create(crd("Widget"));
        FakeChart chart = chart(custom("Widget", "w"), deployment("web", "v1"));
        cluster.upgrade(chart).succeeds();
        String owner =
                "metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Widget, name: w, controller: true, uid: '%s'}]}";
        cluster.create(merged(
                deployment("member", "broken"),
                owner.formatted(cluster.get("Widget/w").uid())));
        cluster.upgrade(chart).fails().says("Widget/w", "Deployment/member: InvalidImageName");
    }
}
