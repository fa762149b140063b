package deploy.action;

import static deploy.fake.ChartObjects.claim;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.mounting;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.ChartObjects.statefulSet;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.ApiCall;
import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When an object leaves, and another wants its place. */
class HandoverTest {
    private static final String DB = reading("login", "password", mounting("data", deployment("db", "v1")));
    private static final String LOGIN = secret("login", "sesame");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private static String externalSecret(String creationPolicy) {
        return merged(custom("ExternalSecret", "login"), "spec: {target: {creationPolicy: " + creationPolicy + "}}");
    }

    private static String ingress(String service) {
        return object(
                "networking.k8s.io/v1",
                "Ingress",
                service,
                "spec: {defaultBackend: {service: {name: %s, port: {number: 80}}}}".formatted(service));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Owner", "Merge"})
    void aClaimsPasswordOutlastsAMakerThatNeverSyncs(String policy) {
        cluster.create(crd("ExternalSecret"));
        cluster.upgrade(chart(DB, claim("data"), LOGIN)).succeeds();

        FakeRun run = cluster.upgrade(chart(DB, claim("data"), externalSecret(policy)));

        assertThat(run.succeeds().says("keeping Secret/login").deleted()).isEmpty();
    }

    @Test
    void aSecretMakesWayForAMakerThatWillNotOverwriteItAndComesBackInARollback() {
        cluster.create(crd("SealedSecret"));
        cluster.upgrade(chart(DB, claim("data"), LOGIN)).succeeds();
        cluster.once(
                ApiCall.writeOf("SealedSecret/login"),
                RequestFault.followedBy(() -> cluster.create(secret("login", "unsealed"))));

        assertThat(cluster.upgrade(chart(DB, claim("data"), custom("SealedSecret", "login")))
                        .succeeds()
                        .changes())
                .containsExactly("delete Secret/login", "write SealedSecret/login");
        assertThat(cluster.rollback("1").succeeds().changes())
                .containsExactly("delete SealedSecret/login", "write Secret/login");
        assertThat(cluster.get("Secret/login").text("/data/password")).isEqualTo("c2VzYW1l");
    }

    @Test
    void aPasswordThatNoRevisionHoldsDoesNotMakeWay() {
        cluster.create(crd("SealedSecret"));
        cluster.upgrade(chart(DB, claim("data"), LOGIN)).succeeds();
        cluster.edit("Secret/login", "generator", "data: {root: b25seS1oZXJl}");

        FakeRun run = cluster.upgrade(chart(DB, claim("data"), custom("SealedSecret", "login")));

        assertThat(run.succeeds().says("keeping Secret/login", "--delete-data").deleted())
                .isEmpty();
    }

    @Test
    void aSecretThatItsMakerAdoptsIsLetGoAndSurvivesTheWayBack() {
        cluster.create(crd("ExternalSecret"));
        cluster.upgrade(chart(DB, claim("data"), LOGIN)).succeeds();
        FakeChart next = chart(DB, claim("data"), externalSecret("Owner"));
        cluster.upgrade(next).succeeds();
        cluster.edit("Secret/login", "operator", """
                metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: ExternalSecret, name: login, controller: true, uid: '%s'}]}
                """.formatted(
                        cluster.get("ExternalSecret/login").uid()));

        cluster.upgrade(next, "--delete-data").succeeds();
        cluster.rollback("1").succeeds();

        assertThat(cluster.deleted()).containsExactly("ExternalSecret/login");
    }

    @Test
    void aBarePodMakesWayForAStatefulSetsPodOfItsName() {
        cluster.upgrade(chart(object("v1", "Pod", "web-0", "spec: {containers: [{name: main, image: v1}]}")))
                .succeeds();

        assertThat(cluster.upgrade(chart(statefulSet("web", "v2"))).succeeds().changes())
                .containsExactly("delete Pod/web-0", "write StatefulSet/web");
    }

    @Test
    void anAutoscalerWhoseTargetStaysGoesBeforeTheApply() {
        String autoscaler = object(
                "autoscaling/v2",
                "HorizontalPodAutoscaler",
                "web",
                "spec: {scaleTargetRef: {kind: Deployment, name: web}}");
        cluster.upgrade(chart(deployment("web", "v1"), autoscaler), "--wait=false")
                .succeeds();

        assertThat(cluster.upgrade(chart(deployment("web", "v2"))).succeeds().changes())
                .containsExactly("delete HorizontalPodAutoscaler/web", "write Deployment/web");
    }

    @Test
    void anOptionalSettingGoesBeforeNewPodsCanReadIt() {
        String optional = "spec: {template: {spec: {volumes: [{name: v, configMap: {name: extra, optional: true}}]}}}";
        cluster.upgrade(chart(merged(deployment("web", "v1"), optional), configMap("extra", "1")))
                .succeeds();

        FakeRun run = cluster.upgrade(chart(merged(deployment("web", "v2"), optional)));

        assertThat(run.succeeds().changes()).containsExactly("delete ConfigMap/extra", "write Deployment/web");
    }

    @Test
    void anOldRouteMakesWayIfAdmissionNamesItInRefusingTheNewOne() {
        cluster.upgrade(app("web", "v1")).succeeds();
        refuseTheNewRoute("host \"_\" and path \"/\" is already defined in ingress apps/web");

        assertThat(cluster.upgrade(app("site", "v1")).succeeds().changes())
                .containsSubsequence("delete Ingress/web", "write Ingress/site", "delete Deployment/web");
    }

    @Test
    void anOldRouteStaysIfTheNewOneIsRefusedForAnotherReason() {
        cluster.upgrade(app("web", "v1")).succeeds();
        refuseTheNewRoute("snippet annotations are disabled");

        assertThat(cluster.upgrade(app("site", "v1")).fails().deleted()).isEmpty();
    }

    private void refuseTheNewRoute(String why) {
        cluster.always(
                call -> call.ref().equals("Ingress/site") && !call.verb().equals("get") && cluster.has("Ingress/web"),
                RequestFault.refuse(why));
    }

    private static FakeChart app(String name, String image) {
        String selector = "spec: {podSelector: {matchLabels: {app: " + name + "}}}";
        return chart(
                deployment(name, image),
                service(name, 80),
                ingress(name),
                object("networking.k8s.io/v1", "NetworkPolicy", name, selector));
    }
}
