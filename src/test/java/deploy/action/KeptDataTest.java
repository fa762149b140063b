package deploy.action;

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
import static deploy.fake.ChartObjects.mounting;
import static deploy.fake.ChartObjects.namespace;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.model.KubeObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the gate must see through containers, hooks and history. */
class KeptDataTest {
    private static final String BASE = configMap("base", "1");
    private static final String DB = reading("login", "password", mounting("data", deployment("db", "v1")));
    private static final String CLAIM = "PersistentVolumeClaim/data";
    private static final String SHARED_CLAIM = merged(claim("data"), "spec: {accessModes: [ReadWriteMany]}");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private String ownedBy(String ref, String object) {
        KubeObject owner = cluster.get(ref);
        return merged(
                object,
                "metadata: {ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: '%s'}]}"
                        .formatted(owner.apiVersion(), owner.kind(), owner.name(), owner.uid()));
    }

    @Test
    void whatTheReleaseLetGoOfKeepsItsCrdAndNamespace() {
        String[] containers = {crd("Widget"), namespace("team")};
        cluster.upgrade(chart(containers[0], containers[1], kept(inNamespace("team", custom("Widget", "w")))))
                .succeeds();
        cluster.upgrade(chart(containers)).succeeds();

        cluster.upgrade(chart(BASE)).succeeds().says("would delete Widget/w");

        assertThat(cluster.deleted()).isEmpty();
    }

    @Test
    void aCrdStaysForAClaimThatOneOfItsResourcesOwns() {
        cluster.upgrade(chart(crd("Widget"), hook("post-install", custom("Widget", "w"))))
                .succeeds();
        cluster.create(ownedBy("Widget/w", claim("data")));

        cluster.upgrade(chart(BASE)).succeeds().says("the bound " + CLAIM);

        assertThat(cluster.deleted()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"other, 0", "r, 2"})
    void onlyTheReleasesOwnHooksGoWithACrdOrNamespace(String release, int deleted) {
        String widget = hook("post-install,post-upgrade", inNamespace("team", custom("Widget", "w")));
        cluster.upgrade(chart(crd("Widget"), namespace("team"))).succeeds();
        FakeChart withHook = release.equals("r") ? chart(crd("Widget"), namespace("team"), widget) : chart(widget);
        cluster.run(withHook, "upgrade", "--install", release, "repo/chart").succeeds();
        cluster.upgrade(chart(crd("Widget"), namespace("team"))).succeeds();

        assertThat(cluster.upgrade(chart(BASE)).succeeds().deleted()).hasSize(deleted);
    }

    @Test
    void aNamespaceStaysForWhatAForeignClusterObjectOwns() {
        cluster.upgrade(chart(namespace("team"), inNamespace("team", deployment("web", "v1"))))
                .succeeds();
        cluster.create(object("rbac.authorization.k8s.io/v1", "ClusterRole", "theirs", ""));
        cluster.create(ownedBy("ClusterRole/theirs", inNamespace("team", secret("theirs", "sesame"))));

        assertThat(cluster.upgrade(chart(BASE)).succeeds().deleted()).containsExactly("Deployment/team/web");
        cluster.delete("ClusterRole/theirs");
        assertThat(cluster.upgrade(chart(BASE)).succeeds().deleted()).containsExactly("Namespace/team");
    }

    @ParameterizedTest
    @CsvSource({"pre-upgrade, true", "pre-delete, true", "post-install, false"})
    void aHookThatWillRunAgainKeepsWhatItReads(String event, boolean stays) {
        String task = hook(event, reading("login", "password", job("task", "v1")));
        cluster.upgrade(chart(BASE, task, secret("login", "sesame"))).succeeds();

        cluster.upgrade(chart(BASE, task)).succeeds();

        assertThat(cluster.has("Secret/login")).isEqualTo(stays);
    }

    @Test
    void aBoundClaimThatOnlyAFailedRevisionHadIsReplacedWithDeleteData() {
        cluster.upgrade(chart(BASE)).succeeds();
        cluster.upgrade(chart(claim("data"), mounting("data", deployment("db", "broken"))), "--atomic")
                .fails();

        assertThat(cluster.upgrade(chart(SHARED_CLAIM))
                        .fails()
                        .says("--delete-data replaces it")
                        .deleted())
                .isEmpty();
        assertThat(cluster.upgrade(chart(SHARED_CLAIM), "--delete-data")
                        .succeeds()
                        .changes())
                .startsWith("delete " + CLAIM, "write " + CLAIM);
    }

    @Test
    void aClaimThatPodsMountIsNotReplaced() {
        String db = mounting("data", deployment("db", "broken"));
        cluster.upgrade(chart(claim("data"), db)).fails();

        FakeRun run = cluster.upgrade(chart(SHARED_CLAIM, db), "--delete-data");

        assertThat(run.fails().says("still mounts it").changes()).isEmpty();
    }

    @Test
    void anUnboundClaimOfAFailedRevisionIsReplacedWithoutAFlag() {
        String unbound = merged(claim("data"), "spec: {storageClassName: unbound}");
        cluster.upgrade(chart(unbound, deployment("web", "broken"))).fails();

        assertThat(cluster.upgrade(chart(SHARED_CLAIM)).succeeds().deleted()).contains(CLAIM);
    }

    @Test
    void anUnboundPvcOfAGoodRevisionIsReplacedOnlyWithTheFlag() {
        cluster.upgrade(chart(merged(claim("data"), "spec: {storageClassName: unbound}")), "--wait=false")
                .succeeds();

        assertThat(cluster.upgrade(chart(SHARED_CLAIM))
                        .fails()
                        .says("--recreate-on-immutable")
                        .deleted())
                .isEmpty();
        assertThat(cluster.upgrade(chart(SHARED_CLAIM), "--recreate-on-immutable")
                        .succeeds()
                        .deleted())
                .containsExactly(CLAIM);
    }

    @Test
    void aClaimThatAFailedRevisionAdoptedIsNeverReplaced() {
        cluster.create(claim("data"));
        cluster.upgrade(chart(claim("data"), deployment("web", "broken")), "--take-ownership")
                .fails();

        FakeRun run = cluster.upgrade(chart(SHARED_CLAIM), "--delete-data");

        assertThat(run.fails().says("another name").deleted()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKeptClaimAndItsPasswordAreFoundAgainAfterATurnOfHelm(boolean uninstalls) {
        cluster.upgrade(chart(DB, claim("data"), secret("login", "sesame"), kept(claim("theirs"))))
                .succeeds();
        cluster.upgrade(chart(BASE)).succeeds();
        cluster.upgrade(chart(BASE)).succeeds();
        // Helm writes no notes, and drops those of the record that it supersedes.
        for (int revision = 2; revision <= 3; revision++) {
            cluster.edit(FakeCluster.recordRef(revision), "helm", "metadata: {annotations: null}");
        }

        assertThat(cluster.plan(chart(BASE)).stdout()).contains(CLAIM + ": kept", "Secret/login: kept");
        FakeRun run = uninstalls ? cluster.uninstall() : cluster.upgrade(chart(BASE), "--delete-data");

        assertThat(run.succeeds().deleted()).contains(CLAIM, "Secret/login");
        assertThat(cluster.has("PersistentVolumeClaim/theirs")).isTrue();
    }
}
