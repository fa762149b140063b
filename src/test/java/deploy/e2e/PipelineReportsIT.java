package deploy.e2e;

import static deploy.e2e.Manifests.configMap;
import static deploy.e2e.Manifests.deployment;
import static deploy.e2e.Manifests.hookJob;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.xml.sax.InputSource;
import tools.jackson.databind.JsonNode;

/** --report, --junit and GitHub Actions, on each way in which a run can end. */
class PipelineReportsIT {
    private static final String NEVER_READY = deployment("web", "1", "trap exit TERM; sleep 3600 & wait");

    @RegisterExtension
    final Scenario t = new Scenario();

    @BeforeEach
    void askForReports() {
        t.env("DEPLOY_REPORT", "out/report.json");
        t.env("DEPLOY_JUNIT", "out/junit.xml");
    }

    private String read(String file) throws Exception {
        return Files.readString(t.folder().resolve(file));
    }

    private String junit(String path) throws Exception {
        return XPathFactory.newInstance()
                .newXPath()
                .evaluate(path, new InputSource(new StringReader(read("out/junit.xml"))));
    }

    /** Checks that both files tell this ending, and returns the JSON. */
    private JsonNode reported(String outcome, String error) throws Exception {
        JsonNode report = Json.parse(read("out/report.json"));
        assertThat(Json.text(report, "/outcome")).isEqualTo(outcome);
        assertThat(Json.text(report, "/error")).contains(error);
        assertThat(junit("//testcase[@name='release']/failure")).contains(error);
        assertThat(junit("/testsuite/@failures").equals("0")).isEqualTo(outcome.equals("deployed"));
        return report;
    }

    @Test
    void aRunThatNeverReachesTheClusterIsReported() throws Exception {
        Chart chart = t.chart(configMap("settings", "a"));
        t.upgrade(chart, "--no-such-flag", "--debug=maybe").fails();
        reported("failed", "unknown flag: --no-such-flag");

        t.upgrade(chart, "--report", t.folder()).fails().says("cannot write " + t.folder() + ": Is a directory");
        assertThat(junit("//failure")).contains("cannot write");

        // Bound and not listening: nothing else can take the port, and every connection is refused.
        try (Socket closed = new Socket()) {
            closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            t.upgrade(chart, "--kube-apiserver=https://127.0.0.1:" + closed.getLocalPort(), "--timeout=1s")
                    .fails();
            reported("failed", String.valueOf(closed.getLocalPort()));
        }
        assertThat(t.records().statuses()).isEmpty();
    }

    @Test
    void aSuccessARollbackAndAFailedRollbackAreToldApart() throws Exception {
        String refusesRollback = hookJob("guard", "pre-rollback", "exit 1");
        Chart broken = t.chart(configMap("settings", "b"), deployment("web", "NOT VALID"));
        t.upgrade(t.chart(configMap("settings", "a"))).succeeds();
        assertThat(Json.text(reported("deployed", ""), "/resources/0/verdict")).isEqualTo("ready");

        t.upgrade(broken, "--atomic").fails();
        JsonNode report = reported("rolled-back", "Deployment/web");
        assertThat(Json.text(report, "/revision") + Json.text(report, "/rollback/revision"))
                .isEqualTo("23");
        assertThat(Json.text(report, "/resources/1/verdict")).isEqualTo("failed");
        assertThat(Json.text(report, "/resources/1/cause")).contains("NOT VALID");

        t.upgrade(t.chart(configMap("settings", "a"), refusesRollback)).succeeds();
        t.upgrade(broken, "--atomic").fails();
        assertThat(Json.text(reported("rollback-failed", "Job/guard"), "/rollback/resources/0/verdict"))
                .isEqualTo("failed");
    }

    private Run waiting(Object... flags) throws Exception {
        Run run = t.upgrade(t.chart(NEVER_READY), flags).start();
        t.until("it waits", () -> run.stderr().contains("Deployment/web: 0/1"));
        return run;
    }

    @Test
    void thereIsAReportDuringTheRunAndAfterOneSignalOrTwo() throws Exception {
        t.upgrade(t.chart(hookJob("slow", "pre-rollback", "trap exit TERM; sleep 3600 & wait")))
                .succeeds();

        Run cancelled = waiting();
        reported("failed", "has not ended, or was killed");
        cancelled.signal("TERM").fails();
        assertThat(Json.text(reported("failed", "SIGTERM"), "/resources/0/verdict"))
                .isEqualTo("pending");

        Run atomic = waiting("--atomic").signal("INT");
        t.until("it rolls back", () -> atomic.stderr().contains("pre-rollback hook"));
        atomic.signal("INT").fails();
        reported("failed", "second signal");
    }

    @Test
    void hostileLogsAndNotesStayTextUnderGitHubActions() throws Exception {
        t.env("GITHUB_ACTIONS", "true");
        t.env("GITHUB_STEP_SUMMARY", t.file("summary.md", "an earlier step\n"));
        String secret = "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: Hunter22}}";
        String script =
                "printf '\\033[2Ja\\r::stop-commands::x\\n::warning::x ##[error]y\\n```\\n]]></failure><b> Hunter22\\n'; exit 3";

        Run notes = t.upgrade(t.chart(secret).with("templates/NOTES.txt", "::warning::x\n\033[2J##[error]y"))
                .succeeds();
        Run failed = t.upgrade(t.chart(secret, hookJob("migrate", "pre-upgrade", script)))
                .fails();

        String log = notes.stdout() + notes.stderr() + failed.stdout() + failed.stderr();
        assertThat(log).contains("/main | ]]></failure><b> ***").doesNotContain("\033", "\r", "##[");
        assertThat(log.lines().filter(line -> line.strip().startsWith("::")))
                .map(line -> line.substring(0, line.indexOf("::", 2)))
                .containsExactly("::error title=Job/migrate", "::error title=deploy r");
        assertThat(read("summary.md"))
                .startsWith("an earlier step\n### `deploy r`: deployed")
                .contains("### `deploy r`: failed", "````text\nJob/migrate");
        assertThat(junit("//testcase[@name='Job/migrate']/failure")).contains("]]></failure><b> ***");
        assertThat(log + read("summary.md") + reported("failed", "code 3")).doesNotContain("Hunter22");
    }
}
