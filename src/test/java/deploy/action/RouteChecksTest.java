package deploy.action;

import static deploy.fake.ChartObjects.annotated;
import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.crd;
import static deploy.fake.ChartObjects.custom;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.kept;
import static deploy.fake.ChartObjects.merged;
import static deploy.fake.ChartObjects.object;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An Ingress or HTTPRoute that would lose a backend, and the healthy releases that look like it. */
class RouteChecksTest {
    private static final String WEB = service("web", 80);
    private static final String PODS = deployment("web", "v1");

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private static String route(String kind, String service, int port) {
        return kind.equals("Ingress")
                ? ingress(service, "number: " + port)
                : object(
                        "gateway.networking.k8s.io/v1",
                        kind,
                        "door",
                        "spec: {rules: [{backendRefs: [{name: %s, port: %d}]}]}".formatted(service, port));
    }

    private static String ingress(String service, String port) {
        return object(
                "networking.k8s.io/v1",
                "Ingress",
                "door",
                "spec: {defaultBackend: {service: {name: %s, port: {%s}}}}".formatted(service, port));
    }

    private static void passesQuietly(FakeRun run) {
        assertThat(run.succeeds().stderr()).doesNotContain("backend");
    }

    private FakeRun upgrade(String... objects) {
        return cluster.upgrade(chart(objects), "--wait=false");
    }

    @BeforeEach
    void defineHttpRoutes() {
        cluster.create(crd("HTTPRoute").replace("example.com", "gateway.networking.k8s.io"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Ingress", "HTTPRoute"})
    void aLostServiceOrPortIsRefused(String kind) {
        String door = route(kind, "web", 80);
        upgrade(WEB, PODS, door).succeeds();

        upgrade(service("web", 81), door).fails().says(kind + "/door", "Service/web would have no port 80");
        upgrade(service("site", 80), PODS, door)
                .fails()
                .says("Service/web leaves the chart", "--skip " + kind + "/door");
        upgrade(WEB, route(kind, "web", 8080)).fails().says("Service/web would have no port 8080");
        upgrade(WEB, route(kind, "wbe", 80)).fails().says("Service/wbe is neither in the chart nor in the cluster");

        assertThat(cluster.get("Service/web").generation()).isLessThanOrEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Ingress", "HTTPRoute"})
    void aRouteMayFollowItsService(String kind) {
        cluster.create(service("theirs", 80));
        upgrade(WEB, route(kind, "web", 80)).succeeds();

        passesQuietly(upgrade(service("site", 81), route(kind, "site", 81)));
        passesQuietly(upgrade(route(kind, "theirs", 80)));
    }

    @Test
    void aPortMayBeNamed() {
        String named = merged(WEB, "spec: {ports: [{name: http, port: 80}]}");
        upgrade(named, ingress("web", "name: http")).succeeds();

        passesQuietly(upgrade(named.replace("80", "81"), ingress("web", "name: http")));
        upgrade(named.replace("http", "www"), ingress("web", "name: http"))
                .fails()
                .says("no port http");
    }

    @Test
    void aBackendThatNeverWorkedIsNoLoss() {
        passesQuietly(upgrade(WEB, ingress("web", "number: 81")));
        passesQuietly(upgrade(service("web", 82), ingress("web", "number: 81")));
    }

    @Test
    void aKeptServiceAnAliasAndAnActionAreBackends() {
        upgrade(kept(WEB), ingress("web", "number: 80")).succeeds();
        String alias = object("v1", "Service", "far", "spec: {type: ExternalName, externalName: a.test}");

        passesQuietly(upgrade(ingress("web", "number: 80")));
        passesQuietly(upgrade(alias, ingress("far", "number: 443")));
        passesQuietly(upgrade(ingress("redirect", "name: use-annotation")));
    }

    @Test
    void aServiceThatAnOperatorMayMakeOnlyWarns() {
        upgrade(WEB, ingress("web", "number: 80")).succeeds();

        upgrade(crd("Widget"), custom("Widget", "w"), ingress("w-http", "number: 80"))
                .succeeds()
                .says("it would lose a backend");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Ingress", "HTTPRoute"})
    void anotherReleasesRouteIsWarnedOf(String kind) {
        upgrade(WEB).succeeds();
        cluster.create(route(kind, "web", 80));

        upgrade(service("web", 81)).succeeds().says(kind + "/door: it would lose a backend");
    }

    @Test
    void aPartThatIsSwitchedOffWithItsWorkloadOnlyWarns() {
        String door = merged(
                ingress("web", "number: 80"),
                "spec: {rules: [{http: {paths: [{backend: {service: {name: api, port: {number: 80}}}}]}}]}");
        upgrade(WEB, service("api", 80), deployment("api", "v1"), door).succeeds();

        upgrade(WEB, deployment("api", "v1"), door).fails().says("Service/api leaves the chart");
        String stopped = merged(deployment("api", "v1"), "spec: {replicas: 0}");
        cluster.plan(chart(WEB, stopped, door)).succeeds().says("Service/api leaves the chart");
        cluster.plan(chart(WEB, service("next", 80), deployment("next", "v1"), door))
                .succeeds()
                .says("Service/api leaves");
        upgrade(door).succeeds().says("leaves the chart");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Ingress", "HTTPRoute"})
    void anAppThatMovesToAReleaseStillToComeOnlyWarns(String kind) {
        upgrade(WEB, PODS, route(kind, "web", 80)).succeeds();

        upgrade(route(kind, "theirs", 80)).succeeds().says("Service/theirs is neither in the chart nor in the cluster");
    }

    @Test
    void aNewPathHasNoControlEvenIfAnotherPathGoes() {
        String door = object(
                "networking.k8s.io/v1",
                "Ingress",
                "door",
                "spec: {rules: [{http: {paths: [{path: %s, backend: {service: {name: %s, port: {number: 80}}}}]}}]}");
        upgrade(WEB, door.formatted("/old", "web")).succeeds();

        upgrade(WEB, door.formatted("/old", "later")).fails();
        upgrade(WEB, door.formatted("/new", "later")).succeeds().says("Service/later is neither");
    }

    @ParameterizedTest
    @CsvSource({"Ingress, 0", "HTTPRoute, 1"})
    void anIngressMayReachAServiceByItsTargetPort(String kind, int exitCode) {
        upgrade(WEB, route(kind, "web", 80)).succeeds();

        FakeRun run = upgrade(merged(WEB, "spec: {ports: [{port: 8080, targetPort: 80}]}"), route(kind, "web", 80));

        assertThat(run.says("would have no port 80").exitCode()).isEqualTo(exitCode);
    }

    @Test
    void aRedirectNeedsNoBackend() {
        String door = ingress("web", "number: 80");
        upgrade(WEB, PODS, door).succeeds();

        upgrade(PODS, annotated(door, "nginx.ingress.kubernetes.io/permanent-redirect", "https://a.test"))
                .succeeds();
    }

    @Test
    void aServiceWithAnOwnerMayBeMadeAgain() {
        upgrade(WEB, PODS, ingress("web", "number: 80")).succeeds();
        cluster.create(configMap("owner", "1"));
        cluster.edit(
                "Service/web",
                "operator",
                "metadata: {ownerReferences: [{kind: ConfigMap, name: owner, uid: %s}]}"
                        .formatted(cluster.get("ConfigMap/owner").uid()));

        upgrade(PODS, ingress("web", "number: 80")).succeeds().says("Service/web leaves the chart");
    }

    @Test
    void aServiceThatLeavesMayBeSkipped(@TempDir Path folder) throws IOException {
        Path policy = Files.writeString(folder.resolve("p"), "resources: [{kind: Service, name: web, skip: true}]");
        upgrade(WEB, ingress("web", "number: 80")).succeeds();

        passesQuietly(cluster.upgrade(chart(ingress("web", "number: 80")), "--wait=false", "--policy=" + policy));
    }
}
