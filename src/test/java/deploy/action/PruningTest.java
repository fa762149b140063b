package deploy.action;

import static deploy.fake.ApiCall.deleteOf;
import static deploy.fake.ApiCall.writeOf;
import static deploy.fake.ChartObjects.annotated;
import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.inNamespace;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.kept;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.namespace;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.ChartObjects.statefulSet;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.PodOutcome;
import deploy.fake.RequestFault;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PruningTest {
    private static final String BASE = configMap("base", "1");
    private static final String OLD = configMap("old", "1");

    /** What may happen to an object that makes it no longer the release's to delete. */
    enum Reprieve {
        MARKED_TO_BE_KEPT("helm.sh/resource-policy: keep"),
        MOVED_TO_ANOTHER_RELEASE("meta.helm.sh/release-name: other"),
        MOVED_TO_A_NAMESAKE_RELEASE("meta.helm.sh/release-namespace: other"),
        DISOWNED("meta.helm.sh/release-name: null");

        private final String annotation;

        Reprieve(String annotation) {
            this.annotation = annotation;
        }

        void grant(FakeCluster cluster, String ref) {
            cluster.edit(ref, "kubectl-annotate", "metadata: {annotations: {" + annotation + "}}");
        }
    }

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @Test
    void onlyWhatLeavesTheChartIsDeleted() {
        cluster.create(configMap("foreign", "1"));
        cluster.run(chart(configMap("others", "1")), "install", "other", "repo/chart")
                .succeeds();
        cluster.upgrade(chart(BASE, OLD, secret("base", "hunter2"), deployment("worker", "v1")))
                .succeeds();

        cluster.upgrade(chart(BASE)).succeeds();

        assertThat(cluster.deleted()).containsExactlyInAnyOrder("ConfigMap/old", "Secret/base", "Deployment/worker");
    }

    @Test
    void anObjectThatChangesNamespaceLeavesTheOldOne() {
        cluster.create(namespace("extra"));
        cluster.upgrade(chart(OLD)).succeeds();

        FakeRun run = cluster.upgrade(chart(inNamespace("extra", OLD))).succeeds();

        assertThat(run.changes()).containsExactly("write ConfigMap/extra/old", "delete ConfigMap/old");
    }

    @Test
    void whatOldPodsNeedGoesOnlyAfterSuccess() {
        cluster.upgrade(chart(deployment("web", "v1"), OLD, secret("old", "hunter2"), service("old", 80)))
                .succeeds();

        FakeRun run =
                cluster.startUpgrade(chart(deployment("web", "slow"), hook("post-upgrade", configMap("last", "1"))));
        run.await(() -> cluster.has("ConfigMap/last"));
        assertThat(cluster.deleted()).containsExactly("Service/old");
        cluster.setOutcome("slow", PodOutcome.HEALTHY);

        assertThat(run.succeeds().deleted()).containsExactlyInAnyOrder("ConfigMap/old", "Secret/old", "Service/old");
    }

    @Test
    void aFailedUpgradeKeepsWhatOldPodsNeed() {
        cluster.upgrade(chart(deployment("web", "v1"), OLD, secret("old", "hunter2"), claim("old")))
                .succeeds();

        cluster.upgrade(chart(deployment("web", "broken"))).fails();

        assertThat(cluster.deleted()).isEmpty();
    }

    @Test
    void aStatefulSetThatDeletesItsPvcsIsDetachedFromThemAndDeleted() {
        cluster.upgrade(chart(merged(
                        statefulSet("db", "v1"),
                        "spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}")))
                .succeeds();

        cluster.upgrade(chart(deployment("web", "v1")))
                .succeeds()
                .says("keeping PersistentVolumeClaim/data-db-0", "no pod will mount it");

        assertThat(cluster.deleted()).containsExactly("StatefulSet/db");
        assertThat(cluster.get("PersistentVolumeClaim/data-db-0").items("/metadata/ownerReferences"))
                .isEmpty();
    }

    @Test
    void aServiceGoesFirstIfANewOneWantsItsNodePort() {
        String nodePort = "spec: {type: NodePort, ports: [{port: 80, nodePort: 30080}]}";
        cluster.upgrade(chart(merged(service("old", 80), nodePort))).succeeds();

        FakeRun run =
                cluster.upgrade(chart(merged(service("new", 80), nodePort))).succeeds();

        assertThat(run.changes()).containsExactly("delete Service/old", "write Service/new");
    }

    @Test
    void whatFailedRevisionsCreatedIsPrunedToo() {
        cluster.upgrade(chart(BASE, OLD)).succeeds();
        cluster.upgrade(chart(BASE, configMap("second", "1"), deployment("web", "broken")))
                .fails();
        cluster.upgrade(chart(BASE, configMap("third", "1"), deployment("web", "broken")))
                .fails();

        cluster.upgrade(chart(BASE)).succeeds();

        assertThat(cluster.objects()).containsExactly("ConfigMap/base");
    }

    @Test
    void keepInTheStoredManifestCountsWithoutTheLiveAnnotation() {
        cluster.upgrade(chart(BASE, kept(OLD))).succeeds();
        cluster.edit("ConfigMap/old", "kubectl-annotate", "metadata: {annotations: {helm.sh/resource-policy: null}}");

        cluster.upgrade(chart(BASE)).succeeds();

        assertThat(cluster.deleted()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void anObjectReprievedBeforeTheRunIsNeitherPlannedToGoNorDeleted(Reprieve reprieve) {
        cluster.upgrade(chart(BASE, OLD)).succeeds();
        reprieve.grant(cluster, "ConfigMap/old");

        FakeRun run = cluster.upgrade(chart(BASE)).succeeds();

        assertThat(run.requests()).noneMatch(call -> call.verb().equals("delete"));
        assertThat(run.stderr()).doesNotContain("Deleting");
    }

    @ParameterizedTest
    @EnumSource
    void anObjectReprievedDuringTheRunStays(Reprieve reprieve) {
        cluster.upgrade(chart(BASE, OLD)).succeeds();
        cluster.once(
                writeOf("ConfigMap/base"), RequestFault.precededBy(() -> reprieve.grant(cluster, "ConfigMap/old")));

        cluster.upgrade(chart(configMap("base", "2"))).succeeds();

        assertThat(cluster.deleted()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anObjectRecreatedDuringTheRunStays(boolean atTheLastMoment) {
        cluster.upgrade(chart(BASE, OLD)).succeeds();
        String copy = merged(cluster.get("ConfigMap/old").json().toString(), "metadata: {resourceVersion: null}");
        cluster.once(
                atTheLastMoment ? deleteOf("ConfigMap/old") : writeOf("ConfigMap/base"), RequestFault.precededBy(() -> {
                    cluster.delete("ConfigMap/old");
                    cluster.create(copy);
                }));

        FakeRun run = cluster.upgrade(chart(configMap("base", "2"))).succeeds();

        assertThat(cluster.deleted()).containsExactly("ConfigMap/old");
        assertThat(run.deleted()).isEmpty();
    }

    @Test
    void aNamespaceStaysForAKeptObjectInIt() {
        cluster.upgrade(chart(BASE, namespace("extra"), kept(inNamespace("extra", OLD))))
                .succeeds();

        cluster.upgrade(chart(BASE)).succeeds().says("Namespace/extra");

        assertThat(cluster.deleted()).isEmpty();
    }

    @Test
    void aNamespaceOrCrdStaysForAnObjectOfTheNextRevision() {
        cluster.upgrade(chart(namespace("extra"), inNamespace("extra", OLD), crd("Widget"), custom("Widget", "w")))
                .succeeds();

        cluster.upgrade(chart(inNamespace("extra", OLD), custom("Widget", "w"))).succeeds();

        assertThat(cluster.deleted()).isEmpty();
    }

    @Test
    void theNamespaceOfTheHistoryStays() {
        String elsewhere = inNamespace("extra", BASE);
        cluster.create(namespace("extra"));
        cluster.upgrade(chart(namespace(FakeCluster.NAMESPACE), elsewhere), "--take-ownership")
                .succeeds();

        assertThat(cluster.upgrade(chart(elsewhere)).succeeds().deleted()).isEmpty();
    }

    @Test
    void aNamespaceOrCrdWithOnlyPrunedContentGoes() {
        cluster.upgrade(chart(
                        BASE, namespace("extra"), inNamespace("extra", OLD), crd("Widget"), custom("Widget", "w")))
                .succeeds();

        cluster.upgrade(chart(BASE)).succeeds();

        assertThat(cluster.objects()).containsExactly("ConfigMap/base");
    }

    @Test
    void crdsFolderAndHooksAreNeverPruned() {
        cluster.upgrade(chart(BASE, hook("pre-install", OLD)).withCrds(crd("Widget")))
                .succeeds();

        cluster.upgrade(chart(BASE)).succeeds();

        assertThat(cluster.deleted()).isEmpty();
    }

    @Test
    void aRefusedDeletionAfterSuccessIsLeftToTheNextRun() {
        cluster.upgrade(chart(BASE, OLD)).succeeds();
        cluster.always(deleteOf("ConfigMap/old"), RequestFault.refuse("not today"));

        cluster.upgrade(chart(BASE)).succeeds().says("Warning", "not today");
        cluster.clearFaults();

        assertThat(cluster.upgrade(chart(BASE)).succeeds().deleted()).containsExactly("ConfigMap/old");
    }

    @Test
    void aDeletionThatRbacForbidsOnlyWarnsAndStaysOwed() {
        for (String verb : List.of("delete", "get")) {
            cluster.upgrade(chart(BASE, service("old", 80))).succeeds();
            cluster.deny(verb, "Service");

            cluster.upgrade(chart(configMap("base", "2"))).succeeds().says("Service/old will stay", "cannot " + verb);
            cluster.clearFaults();

            assertThat(cluster.upgrade(chart(BASE)).succeeds().deleted()).containsExactly("Service/old");
        }
    }

    @Test
    void anObjectIsDeletedToMakeRoomInAQuotaOnlyIfThatIsEnough() {
        cluster.upgrade(chart(configMap("a", "1"))).succeeds();
        cluster.always(
                call -> call.ref().matches("ConfigMap/[bc]")
                        && call.verb().equals("create")
                        && cluster.has("ConfigMap/a"),
                overQuota("count/configmaps", 1));

        cluster.upgrade(chart(configMap("b", "1"), configMap("c", "1"))).fails().says("exceeded quota");
        assertThat(cluster.objects()).containsExactly("ConfigMap/a");

        cluster.upgrade(chart(configMap("b", "1"))).succeeds();
        assertThat(cluster.objects()).containsExactly("ConfigMap/b");
    }

    @Test
    void aServiceWithoutANodePortMakesNoRoomForOne() {
        cluster.upgrade(chart(service("a", 80))).succeeds();
        cluster.always(
                call -> call.ref().equals("Service/b") && call.verb().equals("create"),
                overQuota("services.nodeports", 0));

        cluster.upgrade(chart(merged(service("b", 80), "spec: {type: NodePort}")))
                .fails()
                .says("exceeded quota");

        assertThat(cluster.objects()).containsExactly("Service/a");
    }

    @Test
    void aRetainedPvcThatFillsAQuotaIsNamedAndMakesRoomUnderDeleteData() {
        cluster.upgrade(chart(BASE, claim("a"))).succeeds();
        String size = cluster.get("PersistentVolumeClaim/a").text("/spec/resources/requests/storage");
        cluster.always(
                call -> call.ref().equals("PersistentVolumeClaim/b")
                        && call.verb().equals("create")
                        && cluster.has("PersistentVolumeClaim/a"),
                overQuota("requests.storage", size));

        cluster.upgrade(chart(BASE, claim("b"))).fails().says("the retained PersistentVolumeClaim/a", "--delete-data");

        assertThat(cluster.upgrade(chart(BASE, claim("b")), "--delete-data")
                        .succeeds()
                        .deleted())
                .containsExactly("PersistentVolumeClaim/a");
    }

    @Test
    void aServiceKeepsItsNodePortIfItsSuccessorIsRefusedOverAnother() {
        cluster.upgrade(chart(merged(service("a", 80), "spec: {type: NodePort, ports: [{port: 80, nodePort: 30001}]}")))
                .succeeds();
        cluster.always(
                call -> call.ref().equals("Service/b") && call.verb().equals("create"),
                RequestFault.status(
                        422,
                        "Invalid",
                        "spec.ports[1].nodePort: Invalid value: 30002: provided port is already allocated"));
        String ports = "spec: {type: NodePort, ports: [{port: 80, nodePort: 30001}, {port: 81, nodePort: 30002}]}";

        cluster.upgrade(chart(merged(service("b", 80), ports))).fails().says("already allocated");

        assertThat(cluster.objects()).containsExactly("Service/a");
    }

    private static RequestFault overQuota(String resource, Object limit) {
        return RequestFault.status(
                403,
                "Forbidden",
                "forbidden: exceeded quota: q, requested: %1$s=1, used: %1$s=%2$s, limited: %1$s=%2$s"
                        .formatted(resource, limit));
    }

    @Test
    void aLeavingConfigMapThatAPostHookWritesIsLetGo() {
        cluster.upgrade(chart(BASE, configMap("old", "1"))).succeeds();
        cluster.once(
                writeOf("Job/fill"),
                RequestFault.followedBy(() -> cluster.edit("ConfigMap/old", "kubectl", "data: {value: new}")));

        cluster.upgrade(chart(BASE, hook("post-upgrade", job("fill", "v1")))).succeeds();
        cluster.upgrade(chart(BASE)).succeeds();

        assertThat(cluster.get("ConfigMap/old").text("/data/value")).isEqualTo("new");
    }

    @Test
    void aServiceAccountThatBecomesAPostHookOutlivesTheRun() {
        String account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: migrate}}";
        cluster.upgrade(chart(BASE, account)).succeeds();

        cluster.upgrade(chart(
                        BASE, annotated(hook("post-upgrade", account), "helm.sh/hook-delete-policy", "hook-failed")))
                .succeeds();

        assertThat(cluster.objects()).contains("ServiceAccount/migrate");
    }
}
