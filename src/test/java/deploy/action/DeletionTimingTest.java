package deploy.action;

import static deploy.fake.ApiCall.deleteOf;
import static deploy.fake.ApiCall.writeOf;
import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.mounting;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.PodOutcome;
import deploy.fake.RequestFault;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When an object that has left the chart is deleted. */
class DeletionTimingTest {
    private static final String FRONT = service("web", 80);
    private static final String WEB = deployment("web", "v1");
    private static final String ROLE = object("rbac.authorization.k8s.io/v1", "Role", "reader", "rules: []");
    private static final String BINDING =
            object("rbac.authorization.k8s.io/v1", "RoleBinding", "reader", "roleRef: {kind: Role, name: reader}");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    /** A Deployment of another name behind the Service web. */
    private static String site(String image) {
        return merged(deployment("web", image), "metadata: {name: site}");
    }

    @Test
    void workloadsServicesAndRbacGoBeforeTheWaitAndTheErrorNamesWhatStays() {
        cluster.upgrade(chart(deployment("console", "v1"), service("console", 80), ROLE, configMap("old", "1")))
                .succeeds();

        FakeRun run = cluster.upgrade(chart(deployment("web", "broken"))).fails();

        assertThat(run.changes())
                .containsExactly(
                        "write Deployment/web",
                        "delete Service/console",
                        "delete Deployment/console",
                        "delete Role/reader");
        run.says("still there until a run succeeds: ConfigMap/old.");
    }

    @Test
    void aRoleGoesAlthoughABindingStillNamesIt() {
        cluster.upgrade(chart(ROLE, BINDING)).succeeds();

        assertThat(cluster.upgrade(chart(BINDING)).succeeds().deleted()).containsExactly("Role/reader");
    }

    @Test
    void theOnlyEndpointsOfAServiceOutlastAFailedRename() {
        cluster.upgrade(chart(WEB, FRONT)).succeeds();

        assertThat(cluster.plan(chart(site("broken"), FRONT)).stdout())
                .contains("once Service/web has a new ready endpoint");
        assertThat(cluster.upgrade(chart(site("broken"), FRONT))
                        .fails()
                        .says("still there until a run succeeds: Deployment/web")
                        .deleted())
                .isEmpty();
        assertThat(cluster.upgrade(chart(site("v1"), FRONT)).succeeds().deleted())
                .containsExactly("Deployment/web");
    }

    @Test
    void theyGoOnceTheServiceHasANewEndpointWhileTheRestIsStillStarting() {
        cluster.upgrade(chart(WEB, FRONT)).succeeds();

        FakeRun run = cluster.startUpgrade(chart(site("v2"), FRONT, deployment("other", "slow")))
                .await(() -> !cluster.has("Deployment/web"));

        assertThat(run.isRunning()).isTrue();
        cluster.setOutcome("slow", PodOutcome.HEALTHY);
        run.succeeds();
    }

    @Test
    void theyGoAfterHalfTheTimeout() {
        cluster.upgrade(chart(WEB, FRONT)).succeeds();

        assertThat(cluster.upgrade(chart(site("slow"), FRONT), "--timeout=4s")
                        .fails()
                        .deleted())
                .containsExactly("Deployment/web");
    }

    @Test
    void aSlowCustomResourceOfASimilarNameDeletesNothing() {
        cluster.create(crd("Widget"));
        cluster.upgrade(chart(configMap("r-web", "1"))).succeeds();
        String slow = merged(custom("Widget", "r"), "status: {conditions: [{type: Ready, status: 'False'}]}");

        assertThat(cluster.upgrade(chart(slow), "--timeout=2s").fails().deleted())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spec: {strategy: {type: Recreate}}",
                "spec: {template: {spec: {hostNetwork: true}}}",
                "spec: {template: {spec: {volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]}}}"
            })
    void theyDoNotWaitForASuccessorThatCannotRunBesideThem(String exclusive) {
        cluster.upgrade(chart(WEB, FRONT, claim("data"))).succeeds();

        assertThat(cluster.upgrade(chart(merged(site("broken"), exclusive), FRONT, claim("data")))
                        .fails()
                        .deleted())
                .containsExactly("Deployment/web");
    }

    @Test
    void aSecretThatOldPodsStillUseIsLeftToALaterRun() {
        cluster.upgrade(chart(reading("one", "password", WEB), secret("one", "first-password")))
                .succeeds();
        String oldPod = cluster.all("Pod")
                .get(0)
                .edit(json -> json.putObject("metadata")
                        .put("name", "straggler")
                        .putObject("labels")
                        .put("app", "web"))
                .json()
                .toString();
        cluster.create(oldPod);
        FakeChart next = chart(reading("two", "password", WEB), secret("two", "second-password"));

        assertThat(cluster.upgrade(next)
                        .succeeds()
                        .says("Pod/straggler still uses it")
                        .deleted())
                .isEmpty();
        assertThat(cluster.upgrade(next).succeeds().deleted()).isEmpty();
        cluster.delete("Pod/straggler");
        assertThat(cluster.upgrade(next).succeeds().deleted()).containsExactly("Secret/one");
    }

    @Test
    void anUndoDeletesWhatWasCreatedBeforeItRestoresWhatWasChanged() {
        cluster.upgrade(chart(WEB)).succeeds();

        FakeRun run = cluster.upgrade(chart(deployment("web", "broken"), service("new", 80)), "--atomic")
                .fails();

        assertThat(run.changes()).endsWith("delete Service/new", "write Deployment/web");
    }

    @Test
    void thePlanAfterThePreHooksDeletesNoMoreThanTheFirst() {
        cluster.upgrade(chart(claim("data"), mounting("data", WEB), configMap("old", "1")))
                .succeeds();
        String copy = cluster.get("ConfigMap/old").content().toString();
        cluster.delete("ConfigMap/old");
        cluster.once(writeOf("Job/migrate"), RequestFault.followedBy(() -> cluster.create(copy)));
        FakeChart next = chart(claim("data"), mounting("data", WEB), hook("pre-upgrade", job("migrate", "v1")));

        assertThat(cluster.upgrade(next).succeeds().deleted()).isEmpty();
        assertThat(cluster.upgrade(next).succeeds().deleted()).contains("ConfigMap/old");
    }

    @Test
    void pruningThatIsStillOwedSurvivesATurnByHelm() {
        cluster.upgrade(chart(deployment("old", "v1"))).succeeds();
        cluster.always(deleteOf("Deployment/old"), RequestFault.refuse("not today"));
        cluster.upgrade(chart(WEB)).succeeds().says("could not delete Deployment/old");
        cluster.upgrade(chart(WEB)).succeeds();
        cluster.clearFaults();
        asIfHelmHadMadeRevision3();

        assertThat(cluster.upgrade(chart(WEB)).succeeds().deleted()).containsExactly("Deployment/old");
    }

    @Test
    void anObjectThatItsOwnerTookOutOfHelmsHandsIsNotPruned() {
        cluster.upgrade(chart(deployment("old", "v1"))).succeeds();
        cluster.edit("Deployment/old", "kubectl-edit", "metadata: {annotations: {helm.sh/resource-policy: keep}}");
        cluster.upgrade(chart(WEB)).succeeds();
        cluster.upgrade(chart(WEB)).succeeds();
        cluster.edit("Deployment/old", "kubectl-edit", "metadata: {annotations: {helm.sh/resource-policy: null}}");
        asIfHelmHadMadeRevision3();

        assertThat(cluster.upgrade(chart(WEB)).succeeds().deleted()).isEmpty();
    }

    /** Helm keeps the labels of a record that it supersedes, and drops its annotations. */
    private void asIfHelmHadMadeRevision3() {
        Stream.of(2, 3)
                .forEach(revision ->
                        cluster.edit(FakeCluster.recordRef(revision), "helm", "metadata: {annotations: null}"));
    }
}
