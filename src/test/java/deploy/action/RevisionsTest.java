package deploy.action;

import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.util.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class RevisionsTest {
    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @Test
    void eachRevisionSaysWhoRanItAndWhyItFailed() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        Map.of(
                        "GITLAB_USER_LOGIN",
                        "release-bot",
                        "CI_COMMIT_SHA",
                        "4f2a9c1",
                        "CI_JOB_URL",
                        "https://ci:pw@git.example.com/jobs/4711")
                .forEach(cluster::setVariable);
        cluster.upgrade(chart(deployment("web", "broken")), "--atomic").fails();
        cluster.setVariable("GITLAB_USER_LOGIN", "reader");

        cluster.run(chart(), "revisions", "r")
                .succeeds()
                .prints(
                        "Revision 2: failed",
                        "user     release-bot",
                        "commit   4f2a9c1",
                        "https://git.example.com/jobs/4711",
                        "took");
        JsonNode list = Json.parse(
                cluster.run(chart(), "revisions", "r", "-o", "json").succeeds().stdout());

        assertThat(Json.texts(list, "", "/status")).containsExactly("superseded", "failed", "deployed");
        assertThat(Json.texts(list, "", "/commit")).containsExactly("", "4f2a9c1", "4f2a9c1");
        assertThat(list.valueStream()).allMatch(each -> each.path("seconds").isNumber());
        assertThat(Json.text(list, "/1/description")).contains("Deployment/web");
        assertThat(Json.text(list, "/1/images/0")).contains("broken");
    }

    @Test
    void aDamagedRecordIsListedAndAnUnknownReleaseIsAnError() {
        cluster.upgrade(chart(configMap("a", "1"))).succeeds();
        cluster.edit(
                FakeCluster.recordRef(1),
                "test",
                "{metadata: {annotations: {deploy/run: '{'}}, data: {release: ZGFtYWdlZA==}}");

        cluster.run(chart(), "revisions", "r").succeeds().prints("Revision 1: deployed", "cannot be decoded");
        cluster.run(chart(), "revisions", "other").fails().says("release: not found");
    }

    @Test
    void twoStoredRevisionsAreComparedWithoutTheirSecrets() {
        cluster.upgrade(chart(
                        configMap("a", "small"),
                        configMap("old", "1"),
                        secret("login", "first-pw1"),
                        configMap("url", "db://first-pw1")))
                .succeeds();
        cluster.upgrade(chart(
                        configMap("a", "large"),
                        hook("pre-upgrade", configMap("seed", "1")),
                        secret("login", "second-pw2"),
                        configMap("url", "db://second-pw2")))
                .succeeds();

        FakeRun run = cluster.run(chart(), "diff", "revision", "r", "1", "--detailed-exitcode");

        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.stdout())
                .contains(
                        "- small\n    + large",
                        "ConfigMap/old: delete",
                        "ConfigMap/seed",
                        "(new value)",
                        "From revision 1 to revision 2 of r")
                .doesNotContain("first-pw1", "second-pw2");
        cluster.run(chart(), "diff", "revision", "r", "2", "2", "--detailed-exitcode")
                .succeeds()
                .prints("no changes");
        cluster.run(chart(), "diff", "revision", "r", "7").fails().says("no revision 7");
    }
}
