package deploy.action;

import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** One set of flags for all the releases of a pipeline. */
class ManyReleasesTest {
    private static final FakeChart WEB = chart(deployment("web", "v1"));

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @TempDir
    Path folder;

    @Test
    void eachReleaseHasItsOwnReportHoweverItEnds() {
        String report = "--report=" + folder + "/{namespace}/{release}.json";

        cluster.upgrade(WEB, report, "--junit=" + folder + "/{release}.xml").succeeds();
        cluster.run(WEB, "upgrade", "other", "chart", "-n", "shop", "--wiat", report)
                .fails();
        cluster.run(WEB, "rollback", "../up", report).fails();

        assertThat(folder.resolve("apps/r.json")).content().contains("\"deployed\"");
        assertThat(folder.resolve("r.xml")).content().contains("deploy r");
        assertThat(folder.resolve("shop/other.json")).content().contains("unknown flag");
        assertThat(folder.resolve("apps/_._up.json")).content().contains("\"failed\"");
    }

    @Test
    void aPolicyEntryHoldsOnlyForItsRelease() throws IOException {
        String policy = policy("{release: 'r*', kind: Deployment, skip: true}");
        FakeChart slow = chart(release -> List.of(deployment(release.name(), "slow")));

        cluster.upgrade(slow, policy).succeeds();
        cluster.run(slow, "install", "other", "chart", "--timeout=100ms", policy)
                .fails();
    }

    @Test
    void aSharedPolicyWarnsOnlyOfEntriesThatNameThisRelease() throws IOException {
        String policy = policy("{kind: Job, skip: true}, {release: other, name: db, skip: true},"
                + " {release: '*', name: db, skip: true}, {release: r, name: typo, skip: true}");

        assertThat(cluster.upgrade(WEB, policy).succeeds().stderr())
                .containsOnlyOnce("matches no object")
                .contains("name=typo");
    }

    private String policy(String entries) throws IOException {
        return "--policy=" + Files.writeString(folder.resolve("policy.yaml"), "resources: [" + entries + "]");
    }
}
