package deploy.action;

import static deploy.fake.ApiCall.writeOf;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.PodOutcome;
import deploy.fake.RequestFault;
import deploy.util.Lists;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a whole run answers for, and what it may say about a revision. */
class TruthfulVerdictTest {
    private static final String WEB = deployment("web", "v1");
    private static final String WIDGET = merged(custom("Widget", "w"), "spec: {size: 1}");
    private static final String UNREADY = "status: {conditions: [{type: Ready, status: 'False', reason: NoDns}]}";
    private static final String FAILING_HOOK = hook("pre-upgrade", job("migrate", "broken"));

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private void givenAnUnreadyWidget() {
        cluster.create(crd("Widget"));
        cluster.upgrade(chart(WEB, WIDGET), "--wait=false").succeeds();
        cluster.edit("Widget/w", "operator", UNREADY);
    }

    @Test
    void aRetryThatChangesNothingAnswersForTheResourceThatItsFailedTryBroke() {
        cluster.create(crd("Widget"));
        cluster.upgrade(chart(configMap("settings", "1"), WIDGET), "--wait=false")
                .succeeds();
        cluster.edit("Widget/w", "operator", UNREADY.replace("False", "True"));
        cluster.once(
                ApiCall.writeOf("ConfigMap/settings"),
                RequestFault.precededBy(() -> cluster.edit("Widget/w", "operator", UNREADY)));
        FakeChart bad = chart(configMap("settings", "2"), WIDGET);

        cluster.upgrade(bad, "--timeout=1s").fails().says("Widget/w");
        cluster.upgrade(bad, "--timeout=1s").fails().says("Widget/w");

        cluster.rollback().succeeds().says("it was not ready before");
    }

    @Test
    void anUntouchedUnreadyResourceBlocksNeitherTheRunNorItsUndo() {
        givenAnUnreadyWidget();
        String relabelled = merged(WIDGET, "metadata: {labels: {helm.sh/chart: chart-2}}");

        cluster.upgrade(chart(deployment("web", "v2"), relabelled))
                .succeeds()
                .says("Warning: Widget/w: it was not ready before");
        cluster.upgrade(chart(deployment("web", "broken"), WIDGET), "--atomic")
                .fails()
                .says("nothing has shown that Widget/w works");

        assertThat(cluster.history()).endsWith("4 deployed");
        cluster.upgrade(chart(WEB, WIDGET), "--require-ready", "--timeout=300ms")
                .fails()
                .says("NoDns");
    }

    @Test
    void theRetryOfAChangeThatFailedStillAnswersForIt() {
        givenAnUnreadyWidget();
        FakeChart changed = chart(WEB, merged(WIDGET, "spec: {size: 2}"));

        cluster.upgrade(changed, "--timeout=300ms").fails();
        cluster.upgrade(changed, "--timeout=300ms").fails().says("NoDns");
    }

    @Test
    void aCustomResourceIsAwaitedAfterThePostHookThatItNeeds() {
        givenAnUnreadyWidget();
        cluster.once(
                writeOf("Job/seed"),
                RequestFault.followedBy(() -> cluster.edit("Widget/w", "operator", UNREADY.replace("False", "True"))));

        FakeChart next = chart(WEB, merged(WIDGET, "spec: {size: 2}"), hook("post-upgrade", job("seed", "v1")));

        assertThat(cluster.upgrade(next, "--wait", "--timeout=20s").succeeds().stderr())
                .doesNotContain("Warning");
    }

    @Test
    void aCustomResourceStillFailsTheRunAfterThePostHooks() {
        givenAnUnreadyWidget();
        FakeChart next = chart(WEB, merged(WIDGET, "spec: {size: 2}"), hook("post-upgrade", job("seed", "v1")));

        FakeRun run =
                cluster.upgrade(next, "--wait", "--timeout=2s").fails().says("Running post-upgrade hook", "NoDns");

        assertThat(run.stderr()).doesNotContain("holds back");
    }

    static Stream<Arguments> revisions() {
        String withMode = merged(WEB, "spec: {template: {metadata: {annotations: {mode: old}}}}");
        return Stream.of(
                Arguments.of(List.of(withMode), List.of(withMode.replace("old", "new")), "annotations.mode"),
                Arguments.of(List.of(withMode), List.of(WEB), "annotations"),
                Arguments.of(
                        List.of(WEB, secret("login", "first-one")),
                        List.of(WEB, secret("login", "second-one")),
                        "Secret/login"),
                Arguments.of(List.of(WEB, service("old", 80)), List.of(WEB), "Service/old (not deleted)"));
    }

    @ParameterizedTest
    @MethodSource("revisions")
    void waitDoesNotPassARevisionThatWasNeverApplied(List<String> first, List<String> second, String named) {
        cluster.upgrade(chart(first.toArray(String[]::new))).succeeds();
        cluster.upgrade(chart(Lists.concat(second, List.of(FAILING_HOOK)).toArray(String[]::new)))
                .fails();

        cluster.run(chart(), "wait", FakeCluster.RELEASE).fails().says("not updated to revision 2", named);
    }

    @Test
    void waitPassesAnAppliedRevisionWhateverElseHasDrifted() {
        String scaled = merged(WEB, "spec: {replicas: 1}");
        cluster.upgrade(chart(scaled)).succeeds();
        cluster.upgrade(chart(merged(deployment("web", "slow"), "spec: {replicas: 1}")), "--timeout=200ms")
                .fails();
        cluster.setOutcome("slow", PodOutcome.HEALTHY);
        cluster.edit("Deployment/web", "kubectl", "spec: {replicas: 2}");

        cluster.run(chart(), "wait", FakeCluster.RELEASE).succeeds().says("revision 2 is marked failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--atomic", "--wait"})
    void aRunThatFailsBecauseItWasReplacedSaysSoAndClaimsNoUndo(String flag) {
        cluster.upgrade(chart(WEB)).succeeds();
        cluster.once(
                writeOf("Deployment/web"),
                RequestFault.followedBy(() -> cluster.edit(
                        FakeCluster.recordRef(2), "helm", "metadata: {annotations: {deploy/holder: another run}}")));

        FakeRun run = cluster.upgrade(chart(deployment("web", "broken")), flag)
                .fails()
                .says("another run has taken over revision 2");

        assertThat(run.stderr())
                .doesNotContain("failed; undoing", "so did undoing", "deploy rollback", "could not record");
    }

    @Test
    void aPodThatRecreatePodsDeletedIsNotReadyWhileTheWatchLags() {
        cluster.upgrade(chart(WEB)).succeeds();
        cluster.once(
                call -> call.verb().equals("delete") && call.kind().equals("Pod"),
                RequestFault.precededBy(() -> cluster.setOutcome("v1", PodOutcome.BROKEN)));
        cluster.always(call -> call.verb().equals("watch"), RequestFault.lag(Duration.ofMillis(200)));

        cluster.upgrade(chart(WEB), "--recreate-pods").fails().says("Deployment/web");
    }

    @Test
    void theNoteOfAnUnchangedObjectIsNotRepeated() {
        String balancer = merged(service("front", 80), "spec: {type: LoadBalancer}");
        cluster.upgrade(chart(WEB, balancer)).succeeds().says("no address yet");

        assertThat(cluster.upgrade(chart(deployment("web", "v2"), balancer))
                        .succeeds()
                        .stderr())
                .doesNotContain("no address yet");
    }
}
