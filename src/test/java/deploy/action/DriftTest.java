package deploy.action;

import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.util.Json;
import deploy.util.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class DriftTest {
    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private FakeRun drift(String... words) {
        FakeRun run = cluster.run(
                chart(),
                Lists.concat(List.of("drift", "--detailed-exitcode"), List.of(words))
                        .toArray(String[]::new));
        run.exitCode();
        assertThat(run.requests()).noneMatch(ApiCall::isWrite);
        return run;
    }

    private String drifted(String... words) {
        FakeRun run = drift(words);
        assertThat(run.exitCode()).as(run.toString()).isEqualTo(2);
        return run.stdout();
    }

    @Test
    void changedAddedRemovedAndMissingAreShownWithTheirManager() {
        cluster.upgrade(chart(
                        configMap("a", "small"),
                        configMap("b", "1"),
                        configMap("gone", "1"),
                        secret("login", "first-pw1"),
                        deployment("web", "v1")))
                .succeeds();
        drift("r").succeeds().prints("No drift in r in apps, revision 1: 5 objects unchanged.");

        cluster.edit("ConfigMap/a", "kubectl-edit", "data: {value: turquoise, mine: added}");
        cluster.edit("ConfigMap/b", "kubectl-edit", "data: {value: null}");
        cluster.edit("Secret/login", "k9s", "data: {password: c2Vjb25kLXB3Mg==, more: dGhpcmQtcHcz}");
        cluster.delete("ConfigMap/gone");

        assertThat(drifted("r"))
                .contains(
                        "- ConfigMap/gone: missing",
                        "data.value (changed by kubectl-edit",
                        "- small\n    + turquoise",
                        "data.mine (added by kubectl-edit")
                .contains(
                        "(removed; the server has recorded no field manager)",
                        "data.password (changed by k9s",
                        "data.more (added by k9s")
                .doesNotContain("c2Vjb25k", "dGhpcmQt", "second-pw2");
        JsonNode json = Json.parse(drifted("r", "-o", "json"));
        assertThat(Json.itemWith(json.at("/releases/0/changes"), "/name", "a")
                        .at("/fields/0/manager")
                        .asString())
                .isEqualTo("kubectl-edit");
        assertThat(drifted("r", "-o", "markdown"))
                .startsWith("### Drift in `r`")
                .contains("```diff");
    }

    @Test
    void aKeyThatKubectlApplyAddedAsStringDataIsDrift() {
        cluster.upgrade(chart(secret("login", "first-pw1"))).succeeds();

        cluster.edit("Secret/login", "kubectl-client-side-apply", """
                metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"stringData":{"more":"third-pw3"}}'}}
                data: {more: dGhpcmQtcHcz}
                """);

        assertThat(drifted("r"))
                .contains("data.more (added by kubectl-client-side-apply")
                .doesNotContain("third-pw3", "dGhpcmQt");
    }

    @Test
    void aFieldThatIsMissingFromAnObjectThatAPersonMadeAnewIsDrift() {
        cluster.upgrade(chart(merged(deployment("web", "v1"), "spec: {minReadySeconds: 1}")))
                .succeeds();
        String metadata =
                cluster.get("Deployment/web").content().path("metadata").toString();

        cluster.delete("Deployment/web");
        cluster.create(merged(deployment("web", "v1"), "metadata: " + metadata));

        assertThat(drifted("r")).contains("spec.minReadySeconds (removed");
    }

    @Test
    void whatAutoscalersControllersAndHooksDoIsNoDrift() {
        String autoscaler = object(
                "autoscaling/v2",
                "HorizontalPodAutoscaler",
                "web",
                "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}");
        String expiring = merged(job("once", "v1"), "spec: {ttlSecondsAfterFinished: 1}");
        cluster.upgrade(chart(
                        merged(deployment("web", "v1"), "spec: {replicas: 1}"),
                        autoscaler,
                        expiring,
                        configMap("a", "1"),
                        hook("pre-install", configMap("seed", "1"))))
                .succeeds();

        cluster.edit("Deployment/web", "kube-controller-manager", "spec: {replicas: 3}");
        cluster.edit("ConfigMap/a", "some-operator", "{metadata: {annotations: {seen: 'yes'}}, data: {value: '2'}}");
        cluster.delete("ConfigMap/seed");
        cluster.delete("Job/once");

        drift().succeeds()
                .prints("No drift", "ConfigMap/a: changed by a controller", "data.value (changed by some-operator");
    }

    @Test
    void aFieldRemovedFromACustomResourceAndAResourceWhoseCrdHasGoneAreDrift() {
        cluster.upgrade(
                        chart(merged(custom("Widget", "w"), "spec: {size: 3, colour: red}"))
                                .withCrds(crd("Widget")),
                        "--wait=false")
                .succeeds();
        cluster.edit("Widget/w", "kubectl-edit", "spec: {size: null}");
        assertThat(drifted()).contains("spec.size (removed");

        cluster.delete(cluster.all("CustomResourceDefinition").get(0).id().toString());
        assertThat(drifted()).contains("Widget/w: missing");
    }

    @Test
    void whatAFailedRevisionLeftIsDriftFromTheLastGoodOne() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        cluster.upgrade(chart(deployment("web", "broken"), configMap("extra", "1")))
                .fails();

        assertThat(drifted("r"))
                .contains("revision 1", ".image (changed by helm", "ConfigMap/extra: left by a later revision");
    }

    @Test
    void anObjectThatAnotherReleaseHasTakenIsDriftAndAnIgnoredFieldIsNot() throws IOException {
        Path policy = Files.writeString(
                Files.createTempFile("policy", ".yaml"), "resources: [{name: b, ignoreFields: [data.value]}]");
        cluster.upgrade(chart(configMap("a", "1"), configMap("b", "1")), "--policy=" + policy)
                .succeeds();
        Files.delete(policy);
        cluster.edit("ConfigMap/b", "kubectl-edit", "data: {value: '2'}");
        drift("r").succeeds();

        cluster.run(chart(configMap("a", "1")), "install", "other", "chart", "--take-ownership")
                .succeeds();

        assertThat(drifted("r")).contains("ConfigMap/a: belongs to another release now");
    }

    @Test
    void everyNamespaceIsComparedAndOneBadReleaseStopsNoOther() {
        cluster.upgrade(chart(configMap("a", "1"))).succeeds();
        cluster.run(chart(configMap("b", "1")), "install", "far", "chart", "--namespace=away", "--create-namespace")
                .succeeds();
        cluster.run(chart(deployment("web", "broken")), "install", "never", "chart")
                .fails();
        assertThat(drift().succeeds().says("never in apps has no good revision").stdout())
                .doesNotContain("far");
        drift("-A").succeeds().prints("No drift in far in away", "No drift in r in apps");

        cluster.edit(FakeCluster.recordRef(1), "test", "data: {release: ZGFtYWdlZA==}");

        assertThat(drift("-A")
                        .prints("No drift in far")
                        .says("could not compare r in apps")
                        .exitCode())
                .isEqualTo(1);
        drift("nothing").fails().says("release: not found");
        drift("r", "-A").fails().says("takes no release name");
    }

    @Test
    void anObjectThatMayNotBeReadIsNamedAsNotChecked() {
        cluster.upgrade(chart(configMap("a", "1"), service("web", 80))).succeeds();
        cluster.deny("get,list", "Service");

        drift("r").succeeds().prints("Not checked", "Service/web", "and others not checked");
    }
}
