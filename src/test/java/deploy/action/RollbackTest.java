package deploy.action;

import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RollbackTest {
    private static final String WEB = deployment("web", "v1");
    private static final String BROKEN = deployment("web", "broken");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @Test
    void rollbackRestoresARevisionAsANewOne() {
        cluster.upgrade(chart(configMap("a", "1"), configMap("old", "1"))).succeeds();
        cluster.upgrade(chart(configMap("a", "2"), configMap("new", "1"))).succeeds();

        FakeRun run = cluster.rollback("1").succeeds();

        assertThat(run.deleted()).containsExactly("ConfigMap/new");
        assertThat(cluster.objects()).containsExactly("ConfigMap/a", "ConfigMap/old");
        assertThat(cluster.get("ConfigMap/a").text("/data/value")).isEqualTo("1");
        assertThat(cluster.history()).containsExactly("1 superseded", "2 superseded", "3 deployed");
        assertThat(cluster.record(3).path("manifest"))
                .isEqualTo(cluster.record(1).path("manifest"));
    }

    @Test
    void withoutANumberItSkipsFailedRevisions() {
        cluster.upgrade(chart(WEB, configMap("a", "1"))).succeeds();
        cluster.upgrade(chart(WEB, configMap("a", "2"))).succeeds();
        cluster.upgrade(chart(BROKEN, configMap("a", "3"))).fails();
        cluster.upgrade(chart(BROKEN, configMap("a", "4"))).fails();

        cluster.rollback().succeeds();

        assertThat(cluster.get("ConfigMap/a").text("/data/value")).isEqualTo("2");
    }

    @Test
    void itKeepsWhatAFailedRevisionAdoptedOrFilled() {
        cluster.upgrade(chart(WEB)).succeeds();
        cluster.create(configMap("adopted", "theirs"));
        cluster.upgrade(
                        chart(BROKEN, configMap("adopted", "ours"), claim("data"), configMap("new", "1")),
                        "--take-ownership")
                .fails();

        cluster.rollback().succeeds();

        assertThat(cluster.deleted()).containsExactly("ConfigMap/new");
    }

    @Test
    void aMissingRevisionChangesNothing() {
        cluster.upgrade(chart(WEB)).succeeds();

        assertThat(cluster.rollback("7").fails().requests()).noneMatch(ApiCall::isWrite);
    }

    @Test
    void itDoesNotTakeBackAnObjectThatAnotherReleaseNowHas() {
        cluster.upgrade(chart(WEB, configMap("a", "ours"))).succeeds();
        cluster.upgrade(chart(WEB)).succeeds();
        cluster.run(chart(configMap("a", "theirs")), "install", "other", "repo/chart")
                .succeeds();

        cluster.rollback("1").says("ConfigMap/a");

        assertThat(cluster.get("ConfigMap/a").text("/data/value")).isEqualTo("theirs");
    }

    @Test
    void afterAnUninstallItTakesBackAnObjectThatWasMadeByHand() {
        cluster.upgrade(chart(configMap("settings", "ours"))).succeeds();
        cluster.uninstall("--keep-history").succeeds();
        cluster.create(configMap("settings", "by hand"));

        assertThat(cluster.rollback("1").succeeds().written()).containsExactly("ConfigMap/settings");
    }
}
