package deploy.report;

import static deploy.report.Samples.HOSTILE;
import static deploy.report.Samples.WEB;
import static deploy.report.Samples.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.ObjectId;
import deploy.report.Event.Diagnosis;
import deploy.report.Event.Ending;
import deploy.report.Event.Outcome;
import deploy.report.Event.Progress;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Result;
import deploy.report.Event.Started;
import deploy.report.PlanReport.Action;
import deploy.report.PlanReport.Field;
import deploy.report.PlanReport.Item;
import deploy.report.format.GitHubReport;
import deploy.report.format.JsonReport;
import deploy.report.format.JunitReport;
import deploy.report.format.Palette;
import deploy.report.format.PlanFormat;
import deploy.util.Json;
import deploy.util.Text;
import java.io.StringReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.xml.sax.InputSource;
import tools.jackson.databind.JsonNode;

class ReportsTest {
    private final Samples.SetClock clock = new Samples.SetClock();
    private final List<Summary> summaries = new ArrayList<>();
    private final Events events = new Events(List.of(new SummaryCollector(clock, summaries::add)));

    private Summary end(Outcome outcome, String error) {
        events.emit(new Ending(outcome, error, ""));
        return summaries.get(0);
    }

    private Summary rolledBack(ObjectId id, String text) {
        events.emit(new Started("shop", "prod", 0));
        events.warn("a warning");
        events.emit(new Started("shop", "prod", 2));
        events.emit(new ResourceVerdict(deployment("db"), Result.READY, "", Duration.ofSeconds(1)));
        events.emit(new ResourceVerdict(id, Result.APPLIED, "", Duration.ZERO));
        events.emit(new ResourceVerdict(id, Result.FAILED, text, Duration.ofMillis(2500)));
        events.emit(new Diagnosis(id, text, List.of("web-1"), "main", List.of(text), List.of(text), "Fix it."));
        events.emit(new Started("shop", "prod", 3));
        events.emit(new ResourceVerdict(id, Result.READY, "", Duration.ofSeconds(1)));
        clock.seconds = 9;
        return end(Outcome.ROLLED_BACK, text);
    }

    private static String xpath(String xml, String path) throws Exception {
        return XPathFactory.newInstance().newXPath().evaluate(path, new InputSource(new StringReader(xml)));
    }

    /** What a Markdown reader would act on: all but the code blocks and spans. */
    private static String outsideCode(String markdown) {
        return markdown.replaceAll("(?ms)^(`{3,})\\w+\n.*?^ {0,3}\\1`*$", "")
                .replaceAll("(?<!`)(`++).*?(?<!`)\\1(?!`)", "");
    }

    @Test
    void jsonKeepsTheFailureApartFromItsRollback() {
        JsonNode report = Json.parse(JsonReport.of(rolledBack(WEB, "crashed")));
        assertThat(report.at("/outcome").asString()).isEqualTo("rolled-back");
        assertThat(report.at("/revision").asInt()).isEqualTo(2);
        assertThat(report.at("/seconds").asDouble()).isEqualTo(9);
        assertThat(report.at("/warnings/0").asString()).isEqualTo("a warning");
        assertThat(report.at("/resources/1")).isEqualTo(Json.parse("""
                {"group": "apps", "kind": "Deployment", "namespace": "prod", "name": "web", "verdict": "failed",
                 "cause": "crashed", "seconds": 2.5, "evidence": [{"cause": "crashed", "container": "main",
                 "advice": "Fix it.", "pods": ["web-1"], "log": ["crashed"], "events": ["crashed"],
                 "changed": [], "notes": []}]}"""));
        assertThat(report.at("/rollback/revision").asInt()).isEqualTo(3);
        assertThat(report.at("/rollback/resources/0/verdict").asString()).isEqualTo("ready");
    }

    @Test
    void everyReleaseOfAnUninstallIsInEachReport() throws Exception {
        events.emit(new Event.ReleasesRequested(List.of("a", "b", "c"), "prod"));
        events.emit(new Started("a", "prod", 4));
        events.emit(new Event.ReleaseSucceeded(Outcome.UNINSTALLED));
        events.emit(new Started("b", "prod", 7));
        events.emit(new ResourceVerdict(WEB, Result.FAILED, "crashed", Duration.ZERO));
        Summary summary = end(Outcome.FAILED, "a hook failed");

        JsonNode report = Json.parse(JsonReport.of(summary));
        assertThat(report.at("/releases").valueStream())
                .map(each -> each.at("/release").asString() + " "
                        + each.at("/outcome").asString() + " " + each.at("/revision") + " "
                        + each.at("/resources").size())
                .containsExactly("a uninstalled 4 0", "b failed 7 1", "c skipped null 0");
        assertThat(report.at("/release").asString()).isEqualTo("b");
        assertThat(report.has("rollback")).isFalse();
        String xml = JunitReport.of(summary);
        assertThat(xpath(xml, "count(//testcase[@classname='deploy a'][not(*)])"))
                .isEqualTo("1");
        assertThat(xpath(xml, "//testcase[@classname='deploy b']/failure")).isEqualTo("a hook failed");
        assertThat(xpath(xml, "count(//testcase[@classname='deploy c']/skipped)"))
                .isEqualTo("1");
        assertThat(GitHubReport.stepSummary(summary))
                .contains(
                        "`deploy a`: uninstalled (revision 4)",
                        "`deploy b`: failed (revision 7)",
                        "`deploy c`: skipped");
        assertThat(GitHubReport.annotations(summary)).isEqualTo("::error title=deploy b::a hook failed\n");
    }

    @Test
    void anInterruptedWaitReportsTheLatestState() {
        events.emit(new ResourceVerdict(WEB, Result.PENDING, "not seen yet", Duration.ZERO));
        events.emit(new Progress(List.of(Samples.row("web", "0/1", "not scheduled", 40))));
        JsonNode web =
                Json.parse(JsonReport.of(end(Outcome.FAILED, "cancelled"))).at("/resources/0");
        assertThat(web.at("/cause").asString()).isEqualTo("not scheduled");
        assertThat(web.at("/seconds").asDouble()).isEqualTo(40);
    }

    @Test
    void aRunThatFailsBeforeItKnowsItsReleaseStillFailsATest() throws Exception {
        Summary summary = end(Outcome.FAILED, "unknown flag");
        assertThat(Json.parse(JsonReport.of(summary)).at("/revision").isNull()).isTrue();
        assertThat(xpath(JunitReport.of(summary), "//testcase[@classname='deploy']/failure"))
                .isEqualTo("unknown flag");
    }

    @Test
    void junitParsesBackWhateverTheText() throws Exception {
        String xml = JunitReport.of(rolledBack(deployment(HOSTILE), HOSTILE));
        assertThat(xpath(xml, "concat(/testsuite/@tests, count(//testcase))")).isEqualTo("44");
        assertThat(xpath(xml, "concat(/testsuite/@failures, count(//failure))")).isEqualTo("22");
        assertThat(xpath(xml, "//testcase[3]/failure")).contains("]]></failure><b>&amp;", "web-1");
    }

    @Test
    void eachAnnotationIsOneLineThatHoldsOneCommand() {
        assertThat(GitHubReport.annotations(rolledBack(deployment("a,b::" + HOSTILE), "100%0A\n" + HOSTILE))
                        .lines())
                .hasSize(2)
                .allSatisfy(line -> assertThat(line)
                        .matches("::error title=[^:,]+::\\P{Cc}+")
                        .contains("100%250A")
                        .doesNotContain("##["));
    }

    @Test
    void theRunsOwnErrorIsAmongTheTenThatGitHubShows() {
        for (int i = 0; i < 20; i++) {
            events.emit(new Diagnosis(deployment("d" + i), "crashed", List.of(), "", List.of(), List.of(), ""));
        }
        assertThat(GitHubReport.annotations(end(Outcome.FAILED, "all failed")).lines())
                .hasSize(10)
                .endsWith("::error title=deploy::all failed");
    }

    @Test
    void aSuccessHasASummaryAndNoAnnotation() {
        events.emit(new Started("shop", "prod", 2));
        events.emit(new ResourceVerdict(deployment("db"), Result.READY, "", Duration.ZERO));
        events.emit(new ResourceVerdict(WEB, Result.READY, "", Duration.ofSeconds(4)));
        Summary summary = end(Outcome.DEPLOYED, "");
        assertThat(GitHubReport.annotations(summary)).isEmpty();
        assertThat(GitHubReport.stepSummary(summary)).startsWith("""
                ### `deploy shop`: deployed (revision 2)

                | Resource | Verdict | Time | Cause |
                |---|---|---|---|
                | `Deployment/web` | ready | 4s |  |

                """);
    }

    @Test
    void foreignTextInAStepSummaryIsAllInsideCode() {
        String page = GitHubReport.stepSummary(rolledBack(deployment(HOSTILE), "\n```\n" + HOSTILE));
        assertThat(page).contains("@all");
        assertThat(outsideCode(page)).contains("| failed |").doesNotContain("@all", "<b>", "[a]");
        assertThat(page.lines().filter(line -> line.startsWith("| `")))
                .hasSize(2)
                .allMatch(line -> line.split("\\|", -1).length == 6);
    }

    @Test
    void foreignTextInAPlanStaysText() {
        Field field = Samples.field("data.a", List.of(), List.of("```", "@all"));
        Item item = new Item(
                deployment(HOSTILE), Action.UPDATE, List.of(field), false, List.of(), "```\n::error::<b>", List.of());
        PlanReport plan = new PlanReport(
                "shop",
                "prod",
                2,
                0,
                0,
                List.of(item),
                List.of(new PlanReport.Hook("pre-upgrade", item.id())),
                List.of(),
                List.of(new PlanReport.Kept(item.id(), Text.printable(HOSTILE))),
                List.of(new PlanReport.HandEdit(item.id(), HOSTILE, HOSTILE, HOSTILE)),
                List.of(Text.printable(HOSTILE)),
                List.of(Text.printable(HOSTILE)),
                0);
        assertThat(outsideCode(new PlanFormat(plan).markdown()))
                .contains("**update**")
                .doesNotContain("@all", "<b>", "[a]");
        assertThat(new PlanFormat(plan).text(Palette.PLAIN)).doesNotContainPattern("(?m)^\\s*::|##\\[|\\e");
    }
}
