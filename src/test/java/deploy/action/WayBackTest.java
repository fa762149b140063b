package deploy.action;

import static deploy.fake.ApiCall.writeOf;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import deploy.util.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WayBackTest {
    private static final String ROLLOUTS = crd("Rollout").replace("example.com", "argoproj.io");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @Test
    void theRollbackCommandThatTheHelmPluginPrintsNamesTheSameCluster() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        cluster.setVariable("DEPLOY_PLUGIN_OF", "1");
        cluster.setVariable("HELM_KUBECONTEXT", "fake");

        assertThat(cluster.upgrade(chart(deployment("web", "broken"))).fails().stderr())
                .containsPattern("helm deploy rollback r 1 -n apps --kubeconfig \\S+ --kube-context fake");
    }

    @TempDir
    Path folder;

    @Test
    void aRollbackRestoresAllThatItCanAndSaysWhatItCouldNot() {
        cluster.upgrade(chart(configMap("a", "1"), configMap("b", "1"), deployment("web", "v1")))
                .succeeds();
        cluster.upgrade(chart(configMap("a", "2"), configMap("b", "2"), deployment("web", "v2")))
                .succeeds();
        cluster.always(
                call -> call.ref().equals("ConfigMap/a") && call.verb().equals("patch"), RequestFault.refuse("frozen"));

        FakeRun run = cluster.rollback()
                .fails()
                .says(
                        "Restoring revision 1: chart ",
                        "image v1",
                        "all the rest is restored, but not ConfigMap/a",
                        "frozen");

        assertThat(run.written()).containsExactly("ConfigMap/b", "Deployment/web");
    }

    @Test
    void theLastLineNamesAHookThatWasNotUndone() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();

        cluster.upgrade(chart(deployment("web", "broken"), hook("pre-upgrade", job("migrate", "v1"))), "--atomic")
                .fails()
                .says("now runs and is ready. Not undone: what the hook Job/migrate (revision 2) did.");
    }

    @Test
    void aRollbackToWhatIsAlreadyThereChangesNothingAndShowsTheWayOn() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        cluster.upgrade(chart(deployment("web", "v2"))).succeeds();
        cluster.upgrade(chart(deployment("web", "broken")), "--atomic").fails();

        FakeRun run = cluster.rollback().succeeds().says("already a copy of revision 2", "deploy rollback r 1");

        assertThat(run.stdout()).doesNotContain("Rollback was a success");

        assertThat(cluster.history()).hasSize(4);
    }

    @Test
    void aHooksSecretIsRestoredOnlyIfALaterRevisionReplacedIt() {
        IntFunction<FakeChart> chart = n -> chart(
                hook("pre-install,pre-upgrade", secret("each-time", "value-" + n)),
                hook("pre-install", secret("once", "value-" + n)),
                reading("each-time", "password", deployment("web", "v" + n)),
                reading("once", "password", deployment("db", "v1")));
        IntStream.rangeClosed(1, 3).forEach(n -> cluster.upgrade(chart.apply(n)).succeeds());

        assertThat(cluster.rollback("2").succeeds().changes())
                .containsExactly("write Secret/each-time", "write Deployment/web");
        assertThat(Base64.getDecoder().decode(cluster.get("Secret/each-time").text("/data/password")))
                .asString()
                .isEqualTo("value-2");
    }

    @Test
    void anAtomicUpgradeGoesPastARevisionWhoseRolloutWasAborted() {
        deployRollouts("v1", "v2");
        cluster.edit(
                "Rollout/web",
                "rollouts-controller",
                "status: {observedGeneration: '2', abort: true, currentPodHash: two, stableRS: one}");

        FakeRun run =
                cluster.startUpgrade(chart(rollout("v3"), deployment("other", "broken")), "--atomic", skipRollouts());

        run.fails().says("a rollback to revision 1");
        assertThat(cluster.get("Rollout/web").text("/spec/template/spec/containers/0/image"))
                .isEqualTo("v1");
    }

    @ParameterizedTest
    @CsvSource({"two, true", "one, false"})
    void aRollbackPromotesARolloutOnlyToAVersionThatWasStable(String stable, boolean promotes) {
        deployRollouts("v1", "v2");
        cluster.edit(
                "Rollout/web",
                "rollouts-controller",
                "status: {observedGeneration: '2', currentPodHash: two, stableRS: " + stable + "}");
        cluster.upgrade(chart(rollout("v3")), "--wait=false").succeeds();
        cluster.edit(
                "Rollout/web",
                "rollouts-controller",
                "status: {observedGeneration: '99', currentPodHash: two, stableRS: three, phase: Progressing}");

        cluster.rollback("2", "--wait=false").succeeds();

        assertThat(cluster.get("Rollout/web").flag("/status/promoteFull")).isEqualTo(promotes);
    }

    @Test
    void aRunThatWasOvertakenChangesNothing() throws IOException {
        cluster.upgrade(chart(configMap("commit", "1"))).succeeds();
        AtomicBoolean overtaken = new AtomicBoolean();
        FakeChart older = chart(release -> {
            if (!overtaken.getAndSet(true)) {
                cluster.upgrade(chart(configMap("commit", "3"))).succeeds();
            }
            return List.of(configMap("commit", "2"));
        });
        Path report = folder.resolve("report.json");

        assertThat(cluster.upgrade(older, "--report=" + report)
                        .fails()
                        .says("superseded")
                        .changes())
                .isEmpty();
        assertThat(Json.text(Json.parse(Files.readString(report)), "/outcome")).isEqualTo("superseded");
    }

    @Test
    void anAdoptedObjectGetsItsContentBackEvenAfterAKill() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        cluster.create(configMap("theirs", "old"));
        cluster.once(writeOf("Deployment/web"), RequestFault.kill());
        cluster.upgrade(
                        chart(merged(configMap("theirs", "new"), "data: {more: x}"), deployment("web", "v2")),
                        "--take-ownership")
                .fails();

        cluster.rollback().succeeds();

        assertThat(Json.strings(cluster.get("ConfigMap/theirs").json(), "/data"))
                .isEqualTo(Map.of("value", "old"));
    }

    @Test
    void aCustomResourceGoesWhileItsOperatorRuns() {
        cluster.upgrade(chart(crd("Widget"), custom("Widget", "w"), deployment("operator", "v1")))
                .succeeds();
        cluster.edit("Widget/w", "operator", "metadata: {finalizers: [example.com/clean-up]}");

        FakeRun run =
                cluster.start(chart(), "uninstall", "r").awaitOutput("held by the finalizer example.com/clean-up");
        assertThat(cluster.has("Deployment/operator")).isTrue();
        cluster.edit("Widget/w", "operator", "metadata: {finalizers: null}");

        assertThat(run.succeeds().deleted())
                .containsExactly("Widget/w", "Deployment/operator", "CustomResourceDefinition/widgets.example.com");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReinstallStartsTheOperatorThatCanLiftAFinalizer(boolean inCrdsFolder) {
        cluster.create(crd("Widget"));
        cluster.create(merged(custom("Widget", "w"), "metadata: {finalizers: [example.com/clean-up]}"));
        cluster.delete("CustomResourceDefinition/widgets.example.com");
        String operator = deployment("operator", "v1");
        FakeChart chart = inCrdsFolder
                ? chart(operator, custom("Widget", "w")).withCrds(crd("Widget"))
                : chart(operator, custom("Widget", "w"), crd("Widget"));

        FakeRun run = cluster.startUpgrade(chart, "--take-ownership").await(() -> cluster.has("Deployment/operator"));
        cluster.edit("Widget/w", "operator", "metadata: {finalizers: null}");

        run.succeeds();
        assertThat(cluster.get("Widget/w").isTerminating()).isFalse();
    }

    private void deployRollouts(String... images) {
        cluster.create(ROLLOUTS);
        Stream.of(images)
                .forEach(image ->
                        cluster.upgrade(chart(rollout(image)), "--wait=false").succeeds());
    }

    private String skipRollouts() {
        try {
            return "--policy="
                    + Files.writeString(folder.resolve("policy.yaml"), "resources: [{kind: Rollout, skip: true}]");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String rollout(String image) {
        return merged(deployment("web", image), "{apiVersion: argoproj.io/v1, kind: Rollout}");
    }

    @Test
    void aRollbackFromAFailedReinstallGoesToTheUninstalledRevision() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        cluster.uninstall("--keep-history").succeeds();
        cluster.upgrade(chart(deployment("web", "broken"))).fails();

        cluster.rollback().succeeds().says("a rollback to revision 1");
    }

    @Test
    void aFailedRevisionThatHelmMarkedAsSupersededIsPassedOver() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        cluster.upgrade(chart(deployment("web", "broken"))).fails();
        cluster.upgrade(chart(deployment("web", "v2"))).succeeds();
        cluster.edit(FakeCluster.recordRef(2), "helm", "metadata: {labels: {status: superseded}}");

        cluster.rollback().succeeds().says("a rollback to revision 1");
    }
}
