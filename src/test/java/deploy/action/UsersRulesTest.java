package deploy.action;

import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** --rules, through whole commands. */
class UsersRulesTest {
    private static final FakeChart CHART =
            chart(configMap("a", "1"), custom("Widget", "w")).withCrds(crd("Widget"));

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @TempDir
    Path folder;

    private String rules(String name, String text) throws IOException {
        return "--rules=" + Files.writeString(folder.resolve(name), text);
    }

    @Test
    void everyCommandThatWaitsTakesThemAndTheLaterFileWins() throws IOException {
        String passes = rules("example.com.yaml", "- {kind: Widget, exempt: {when: [], say: fine by me}}");
        String fails =
                rules("b.yaml", "- {group: example.com, kind: Widget, cases: {when: [], then: failed, say: no good}}");

        cluster.upgrade(CHART, fails, passes).succeeds().says("Widget/w: ready", "fine by me");
        cluster.run(CHART, "wait", FakeCluster.RELEASE, passes, fails).fails().says("no good");
        cluster.upgrade(CHART, passes).succeeds();
        cluster.rollback("1", passes, fails, "--require-ready", "--timeout=200ms")
                .fails()
                .says("no good");
    }

    @Test
    void aBadFileChangesNothing() throws IOException {
        FakeRun run = cluster.upgrade(CHART, rules("example.com.yaml", "- kind: Widget\n  redy: condition=Ready\n"));

        assertThat(run.fails()
                        .says("example.com.yaml, line 2: unknown key \"redy\"")
                        .requests())
                .isEmpty();
    }

    @Test
    void aRuleForAKindThatIsJudgedInCodeIsRefused() throws IOException {
        cluster.upgrade(CHART, rules("argoproj.io.yaml", "- {kind: Rollout, ready: condition=Healthy}"))
                .fails()
                .says("Rollout in argoproj.io takes no such rule");
    }

    @Test
    void aMissingOrEndlessFileIsRefused() {
        cluster.upgrade(CHART, "--rules=" + folder.resolve("none.yaml"))
                .fails()
                .says("cannot read the rules file", "none.yaml: no such file");
        cluster.upgrade(CHART, "--rules=/dev/zero").fails().says("/dev/zero: larger than the limit of 64 MiB");
    }
}
