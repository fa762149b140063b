package deploy.action;

import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.ChartObjects.statefulSet;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import deploy.model.KubeObject;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a new version of a chart does to immutable fields and to crds/. */
class ChartMigrationsTest {
    private static final String NEW_SELECTOR = merged(
            deployment("web", "v1"),
            "spec: {selector: {matchLabels: {part: api}}, template: {metadata: {labels: {part: api}}}}");

    private static final String RECREATE = "--recreate-on-immutable";

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private static String database(String metadata, String spec) {
        return merged(
                statefulSet("db", "v1"),
                "spec: {volumeClaimTemplates: [{metadata: {name: data, %s}, spec: {%s accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}"
                        .formatted(metadata, spec));
    }

    @ParameterizedTest
    @ValueSource(strings = {"labels: {chart: db-2}", "labels: {chart: db-1}, annotations: {backup: daily}", ""})
    void aClaimTemplatesLabelsAndAnnotationsChangeAroundThePodAndItsPvc(String metadata) {
        cluster.upgrade(chart(database("labels: {chart: db-1}", ""))).succeeds();
        List<String> uids = uids();

        cluster.upgrade(chart(database(metadata, ""))).succeeds().says("its pods keep running");
        assertThat(cluster.get("StatefulSet/db")
                        .text("/spec/volumeClaimTemplates/0/metadata/labels/chart")
                        .isEmpty())
                .isEqualTo(metadata.isEmpty());
        cluster.rollback().succeeds();

        assertThat(cluster.get("StatefulSet/db").text("/spec/volumeClaimTemplates/0/metadata/labels/chart"))
                .isEqualTo("db-1");
        assertThat(uids()).isEqualTo(uids);
    }

    private List<String> uids() {
        return List.of(
                cluster.get("Pod/db-0").uid(),
                cluster.get("PersistentVolumeClaim/data-db-0").uid());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "storageClassName: fast,"})
    void anotherStorageClassStillNeedsTheFlag(String spec) {
        cluster.upgrade(chart(database("labels: {chart: db-1}", "storageClassName: slow,")))
                .succeeds();

        FakeRun run = cluster.upgrade(chart(database("labels: {chart: db-2}", spec)))
                .fails()
                .says("--recreate-on-immutable");

        assertThat(run.changes()).isEmpty();
    }

    @Test
    void aDeploymentWhosePodsCannotOverlapStopsThemFirstAndThePlanSaysSo() {
        String recreate = "spec: {strategy: {type: Recreate}}";
        cluster.upgrade(chart(merged(deployment("web", "v1"), recreate))).succeeds();
        FakeChart next = chart(merged(NEW_SELECTOR, recreate));

        cluster.plan(next, RECREATE).succeeds().says("Deployment/web will be down", "Recreate");
        assertThat(propagation(cluster.upgrade(next, RECREATE).succeeds())).isEqualTo("Foreground");
    }

    @Test
    void withoutTheRightToLabelItsPodsADeploymentIsStillRecreated() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        cluster.deny("patch", "Pod");

        FakeRun run =
                cluster.upgrade(chart(NEW_SELECTOR), RECREATE).succeeds().says("will be down", "cannot be labelled");

        assertThat(propagation(run)).isEqualTo("Background");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "patch", "delete", "create"})
    void aReplicaSetThatAnotherDeploymentWouldAdoptEndsWithItsOwnWhereverTheRunIsKilled(String killedAfter) {
        String broad = merged(deployment("web", "v1"), "metadata: {name: broad}");
        cluster.upgrade(chart(deployment("web", "v1"), broad)).succeeds();
        KubeObject replicaSet = Lists.first(
                        cluster.all("ReplicaSet"), each -> each.name().startsWith("web"))
                .orElseThrow();
        FakeChart next = chart(NEW_SELECTOR, broad);
        assertThat(cluster.plan(next, RECREATE).succeeds().stderr()).doesNotContain("will be down");
        cluster.once(
                call -> call.verb().equals(killedAfter)
                        && !call.isDryRun()
                        && call.kind().matches("ReplicaSet|Deployment"),
                RequestFault.kill().afterTakingEffect());

        assertThat(cluster.upgrade(next, RECREATE).wasKilled()).isEqualTo(!killedAfter.isEmpty());
        cluster.upgrade(next, RECREATE).succeeds();

        KubeObject after = cluster.get("ReplicaSet/" + replicaSet.name());
        assertThat(after.uid()).isEqualTo(replicaSet.uid());
        assertThat(after.controller()).isEqualTo(cluster.get("Deployment/web").uid());
        assertThat(after.labels()).containsAllEntriesOf(replicaSet.labels()).doesNotContainKey("deploy/detached-from");
    }

    @Test
    void withoutASurgeADeploymentWhoseSelectorOverlapsIsDownAndThePlanSaysSo() {
        String broad = merged(deployment("web", "v1"), "metadata: {name: broad}");
        cluster.upgrade(chart(deployment("web", "v1"), broad)).succeeds();
        FakeChart next = chart(merged(NEW_SELECTOR, "spec: {strategy: {rollingUpdate: {maxSurge: 0}}}"), broad);

        cluster.plan(next, RECREATE).succeeds().says("Deployment/web will be down", "selector of Deployment/broad");
        assertThat(propagation(cluster.upgrade(next, RECREATE).succeeds())).isEqualTo("Background");
    }

    @Test
    void selectorsChangeOneWorkloadAtATime() {
        List<String> old = Lists.map(List.of("a", "b", "c", "d"), name -> deployment(name, "v1"));
        cluster.upgrade(chart(old.toArray(String[]::new))).succeeds();

        FakeRun run = cluster.upgrade(
                        chart(Lists.map(old, each -> part("new", each)).toArray(String[]::new)), RECREATE)
                .succeeds();

        List<ApiCall> writes = Lists.filter(
                run.requests(),
                call -> call.isWrite() && !call.isDryRun() && call.kind().equals("Deployment"));
        assertThat(String.join(" ", Lists.map(writes, ApiCall::verb))).matches("(delete create ?){4}");
    }

    @Test
    void aWaitForAPodThatLacksItsNewPvcNamesTheFlag() {
        String withClaim = merged(statefulSet("db", "v2"), "spec: {replicas: 2}");
        cluster.upgrade(chart(merged(statefulSet("db", "v1"), "spec: {replicas: 2, volumeClaimTemplates: null}")))
                .succeeds();
        String held = merged(withClaim, "spec: {updateStrategy: {type: OnDelete}}");
        cluster.upgrade(chart(held), RECREATE, "--wait=false").succeeds();
        cluster.edit("Pod/db-1", "test", "metadata: {finalizers: [example.com/hold]}");

        cluster.upgrade(chart(withClaim), "--timeout=2s").fails().says("--recreate-on-immutable replaces such pods");
    }

    private static String part(String value, String workload) {
        return merged(
                workload,
                "spec: {selector: {matchLabels: {part: %s}}, template: {metadata: {labels: {part: %s}}}}"
                        .formatted(value, value));
    }

    private static String front(String part) {
        return merged(service("web", 80), "spec: {selector: {part: %s}}".formatted(part));
    }

    @Test
    void aServiceWhoseOldPodsHaveGoneIsSwitchedBeforeTheNewOnesAreReady() {
        String recreate = "spec: {strategy: {type: Recreate}}";
        cluster.upgrade(chart(part("a", merged(deployment("web", "v1"), recreate)), front("a")))
                .succeeds();

        FakeRun run = cluster.startUpgrade(
                chart(part("b", merged(deployment("web", "slow"), recreate)), front("b")), RECREATE);

        run.await(() -> cluster.get("Service/web").text("/spec/selector/part").equals("b"));
        assertThat(run.isRunning()).isTrue();
        run.kill();
    }

    @Test
    void aRunThatDoesNotWaitSaysThatTheServiceLeavesItsReadyPods() {
        cluster.upgrade(chart(part("a", deployment("web", "v1")), front("a"))).succeeds();

        FakeChart next = chart(part("b", deployment("web", "slow")), front("b"));

        cluster.plan(next, RECREATE, "--wait=false").succeeds().says("Service/web leaves its old pods");
        cluster.upgrade(next, RECREATE, "--wait=false").succeeds().says("Service/web leaves its old pods");
    }

    @Test
    void aWorkloadThatWasPutBackAfterAKillKeepsItsPods() {
        String old = part("a", statefulSet("db", "v1"));
        cluster.upgrade(chart(old)).succeeds();
        cluster.once(ApiCall.deleteOf("StatefulSet/db"), RequestFault.kill().afterTakingEffect());
        FakeRun killed = cluster.upgrade(chart(part("b", statefulSet("db", "v1"))), RECREATE);
        assertThat(killed.wasKilled()).isTrue();
        cluster.create(
                merged(
                        old,
                        "metadata: {labels: {app.kubernetes.io/managed-by: Helm}, annotations: {meta.helm.sh/release-name: r, meta.helm.sh/release-namespace: apps}}"));

        cluster.rollback("1", RECREATE).succeeds();

        assertThat(cluster.get("Pod/db-0").label("part")).isEqualTo("a");
    }

    private static String propagation(FakeRun run) {
        return Json.text(
                Lists.first(run.requests(), ApiCall.deleteOf("Deployment/web"))
                        .orElseThrow()
                        .body(),
                "/propagationPolicy");
    }

    @Test
    void aPlanShowsWhatChangesInARefusedObject() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();

        assertThat(cluster.plan(chart(NEW_SELECTOR)).fails().stdout())
                .contains("refused", "spec.selector.matchLabels.part");
    }

    @Test
    void aRefusedUpgradeCreatesNoCrd() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();

        FakeRun run = cluster.upgrade(chart(NEW_SELECTOR).withCrds(crd("Widget")))
                .fails()
                .says("immutable");

        assertThat(run.changes()).isEmpty();
    }

    @Test
    void aRefusalThatShowsOnlyOnceTheCrdsAreInSaysThatTheyAre() {
        cluster.upgrade(chart(deployment("web", "v1"))).succeeds();
        FakeChart next = chart(release ->
                List.of(cluster.all("CustomResourceDefinition").isEmpty() ? deployment("web", "v1") : NEW_SELECTOR));

        cluster.upgrade(next.withCrds(crd("Widget")))
                .fails()
                .says("from crds/: widgets.", "Only crds/ was applied (CustomResourceDefinition/widgets.");
    }

    @Test
    void aNewNamespaceGetsItsLabelsAndAnnotationsAndAnExistingOneAWarning() {
        String[] flags = {"--create-namespace", "--namespace-label=a=1,b=", "--namespace-annotation=owners=x,y=z"};

        cluster.upgrade(chart(configMap("a", "1")), flags)
                .succeeds()
                .says("exists, so it does not get --namespace-label");
        cluster.upgrade(chart(configMap("a", "1")), flags[0], flags[1], flags[2], "--namespace=fresh")
                .succeeds();

        assertThat(cluster.get("Namespace/fresh").labels())
                .containsEntry("a", "1")
                .containsEntry("b", "");
        assertThat(cluster.get("Namespace/fresh").annotation("owners")).isEqualTo("x,y=z");
        cluster.upgrade(chart(), "--namespace-label=a").fails().says("--namespace-label", "key=value");
    }
}
