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
    private static final String READY = "status: {conditions: [{type: Ready, status: 'True'}]}";

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private static String externalSecret(String creationPolicy) {
        return merged(custom("ExternalSecret", "login"), "spec: {target: {creationPolicy: " + creationPolicy + "}}");
    }

    private static String notReady(String resource, String message) {
        return merged(
                resource, "status: {conditions: [{type: Ready, status: 'False', message: '%s'}]}".formatted(message));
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
    void aSecretThatOpensNoDataMakesWayForItsMakerUnlessThatMergesIntoIt() {
        String web = reading("login", "password", deployment("web", "v1"));
        cluster.create(crd("ExternalSecret"));
        cluster.upgrade(chart(web, LOGIN)).succeeds();

        assertThat(cluster.upgrade(chart(externalSecret("Merge"))).succeeds().deleted())
                .containsExactly("Deployment/web");
        assertThat(cluster.upgrade(chart(externalSecret("Owner"))).succeeds().changes())
                .containsExactly("delete Secret/login", "write ExternalSecret/login");
    }

    @Test
    void aPasswordMakesWayOnceItsMakerSaysThatOnlyTheOldSecretStopsIt() {
        cluster.create(crd("SealedSecret"));
        cluster.upgrade(chart(DB, claim("data"), LOGIN)).succeeds();
        String sealed = notReady(
                custom("SealedSecret", "login"),
                "Resource \"login\" already exists and is not managed by SealedSecret");

        FakeRun run = cluster.startUpgrade(chart(DB, claim("data"), sealed)).await(() -> !cluster.has("Secret/login"));
        cluster.create(LOGIN);
        cluster.edit("SealedSecret/login", "operator", READY);

        assertThat(run.succeeds().changes()).containsExactly("write SealedSecret/login", "delete Secret/login");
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
    void whatAnOperatorComplainsOfMakesWayEvenIfARouteUsesIt() {
        cluster.create(crd("Widget"));
        cluster.upgrade(chart(service("db", 80), service("other", 80), deployment("db", "v1"), ingress("db")))
                .succeeds();

        FakeRun run = cluster.startUpgrade(chart(notReady(custom("Widget", "w"), "Service db exists"), ingress("db")))
                .await(() -> !cluster.has("Service/db"));

        assertThat(cluster.deleted()).containsExactly("Service/db");
        cluster.edit("Widget/w", "operator", READY);
        run.succeeds();
    }

    @Test
    void whatIsNamedAfterANewResourceMakesWayIfItsOperatorStaysSilent() {
        cluster.create(crd("Widget"));
        cluster.upgrade(chart(service("db-rw", 80), service("other", 80))).succeeds();

        FakeRun run = cluster.upgrade(chart(notReady(custom("Widget", "db"), "working")), "--timeout=3s");

        assertThat(run.fails().deleted()).containsExactly("Service/db-rw");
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
    void theOldPodsOfAFailedRenameStayReachableAndGuarded() {
        cluster.upgrade(app("web", "v1")).succeeds();

        assertThat(cluster.upgrade(app("site", "broken")).fails().deleted()).isEmpty();
        assertThat(cluster.upgrade(app("site", "v1")).succeeds().deleted())
                .containsExactlyInAnyOrder("Deployment/web", "Service/web", "Ingress/web", "NetworkPolicy/web");
    }

    @Test
    void anOldRouteMakesWayIfAdmissionRefusesTheNewOne() {
        cluster.upgrade(app("web", "v1")).succeeds();
        cluster.always(
                call -> call.ref().equals("Ingress/site") && !call.verb().equals("get") && cluster.has("Ingress/web"),
                RequestFault.refuse("a default backend is already defined"));

        assertThat(cluster.upgrade(app("site", "v1")).succeeds().changes())
                .containsSubsequence("delete Ingress/web", "write Ingress/site", "delete Deployment/web");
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
