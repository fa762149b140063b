package deploy.action;

import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class HistoryLimitTest {
    private static final String BROKEN = deployment("web", "broken");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @Test
    void theOldestRecordsGo() {
        for (int revision = 1; revision <= 4; revision++) {
            cluster.upgrade(chart(configMap("a", "" + revision)), "--history-max=2")
                    .succeeds();
        }

        assertThat(cluster.history()).containsExactly("3 superseded", "4 deployed");
    }

    @Test
    void theLastGoodRevisionOutlivesLaterFailures() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        for (int failures = 0; failures < 3; failures++) {
            cluster.upgrade(chart(BROKEN), "--history-max=2").fails();
        }

        assertThat(cluster.history()).containsExactly("1 deployed", "4 failed");
    }

    @Test
    void aRecordThatAloneNamesAnObjectStaysUntilThatIsPruned() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        cluster.upgrade(chart(BROKEN, configMap("stray", "1")), "--history-max=1")
                .fails();
        cluster.upgrade(chart(BROKEN), "--history-max=1").fails();

        cluster.upgrade(chart(deployment("web", "v2")), "--history-max=1").succeeds();

        assertThat(cluster.deleted()).containsExactly("ConfigMap/stray");
        assertThat(cluster.history()).containsExactly("4 deployed");
    }
}
