package deploy.action;

import static deploy.fake.ChartObjects.annotated;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Upgrades with KEDA and cert-manager. Each test writes what the controller would. */
class ScalersAndCertificatesTest {
    private static final String NO_WAIT = "--wait=false";
    private static final String WEB = merged(deployment("web", "v1"), "spec: {replicas: 2}");
    private static final String SCALER =
            object("keda.sh/v1", "ScaledObject", "web", "spec: {scaleTargetRef: {name: web}}");
    private static final String OWN_SECRET = secret("tls", "from-the-chart");
    private static final String CERTIFICATE =
            object("cert-manager.io/v1", "Certificate", "site", "spec: {secretName: tls}");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @BeforeEach
    void define() {
        cluster.create(crd("ScaledObject").replace("example.com", "keda.sh"));
        cluster.create(crd("Certificate").replace("example.com", "cert-manager.io"));
    }

    @Test
    void theChartsCountHoldsAlthoughALeavingScaledObjectScalesItsTargetAsItGoes() {
        cluster.upgrade(chart(WEB, SCALER), NO_WAIT).succeeds();
        cluster.once(
                ApiCall.deleteOf("ScaledObject/web"),
                RequestFault.followedBy(() -> cluster.edit("Deployment/web", "keda", "spec: {replicas: 0}")));
        assertThat(cluster.upgrade(chart(WEB)).succeeds().changes())
                .containsExactly("delete ScaledObject/web", "write Deployment/web");
        assertThat(cluster.get("Deployment/web").number("/spec/replicas", 0)).isEqualTo(2);
    }

    @Test
    void anHpaMakesWayForAScaledObjectThatKedasWebhookRefusesBesideIt() {
        String hpa = object(
                "autoscaling/v2",
                "HorizontalPodAutoscaler",
                "web",
                "spec: {scaleTargetRef: {kind: Deployment, name: web}}");
        cluster.upgrade(chart(WEB, hpa), NO_WAIT).succeeds();
        cluster.always(
                call -> call.ref().equals("ScaledObject/web")
                        && call.verb().equals("create")
                        && cluster.has("HorizontalPodAutoscaler/web"),
                RequestFault.refuse(
                        "the workload 'web' of type 'apps/v1.Deployment' is already managed by the hpa 'web'"));
        assertThat(cluster.upgrade(chart(WEB, SCALER), NO_WAIT).succeeds().changes())
                .containsExactly("delete HorizontalPodAutoscaler/web", "write ScaledObject/web");
    }

    @Test
    void liftingAPauseDoesNotPassOnThePausedStatus() {
        cluster.upgrade(chart(WEB, annotated(SCALER, "autoscaling.keda.sh/paused-replicas", "2")), NO_WAIT)
                .succeeds();
        cluster.edit(
                "ScaledObject/web",
                "keda",
                "status: {conditions: [{type: Ready, status: 'True'}, {type: Paused, status: 'True'}]}");
        FakeRun run =
                cluster.startUpgrade(chart(WEB, SCALER), "--timeout=8s").awaitOutput("its status has not changed yet");
        cluster.edit(
                "ScaledObject/web",
                "keda",
                "status: {conditions: [{type: Ready, status: 'False', message: bad trigger}]}");
        run.fails().says("bad trigger");
    }

    @Test
    void theChartsSecretStaysWhileItsCertificateIsNotIssued() {
        String web = reading("tls", "password", WEB);
        cluster.upgrade(chart(web, OWN_SECRET)).succeeds();
        assertThat(cluster.upgrade(chart(web, CERTIFICATE), "--timeout=1s")
                        .fails()
                        .deleted())
                .isEmpty();
    }

    @Test
    void aRollbackDeletesTheCertificateBeforeItRestoresTheChartsSecret() {
        cluster.upgrade(chart(WEB, OWN_SECRET)).succeeds();
        String own = cluster.get("Secret/tls").text("/data/password");
        assertThat(cluster.upgrade(chart(WEB, CERTIFICATE), NO_WAIT).succeeds().deleted())
                .isEmpty();
        cluster.edit("Secret/tls", "cert-manager", "data: {password: aXNzdWVk}");
        assertThat(cluster.rollback("1").succeeds().changes())
                .containsExactly("delete Certificate/site", "write Secret/tls");
        assertThat(cluster.get("Secret/tls").text("/data/password")).isEqualTo(own);
    }

    @Test
    void anUndoDoesTheSame() {
        cluster.upgrade(chart(WEB, OWN_SECRET)).succeeds();
        cluster.once(
                ApiCall.writeOf("Certificate/site"),
                RequestFault.followedBy(
                        () -> cluster.edit("Secret/tls", "cert-manager", "data: {password: aXNzdWVk}")));
        assertThat(cluster.upgrade(chart(deployment("web", "broken"), CERTIFICATE), "--atomic")
                        .fails()
                        .changes())
                .containsSubsequence("write Certificate/site", "delete Certificate/site", "write Secret/tls");
    }
}
