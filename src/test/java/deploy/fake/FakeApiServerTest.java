package deploy.fake;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.kube.Transport.Request;
import deploy.model.KubeObject;
import deploy.util.Json;
import java.io.IOException;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The parts of the server that tests of the product rely on without showing them. */
class FakeApiServerTest {
    private static final String CONFIG_MAPS = "/api/v1/namespaces/apps/configmaps";

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    @Test
    void theManagerThatChangesAFieldTakesIt() {
        cluster.create(ChartObjects.deployment("web", "v1"));

        cluster.edit("Deployment/web", "kubectl-set", """
                spec: {template: {spec: {containers: [{name: main, image: v2, env: [{name: A, value: b}], ports: [{containerPort: 80}]}]}}}
                """);

        assertThat(containerFields("kubectl-create")).isEqualTo(ChartObjects.parse("{'.': {}, 'f:name': {}}"));
        assertThat(containerFields("kubectl-set")).isEqualTo(ChartObjects.parse("""
                f:image: {}
                f:env: {.: {}, 'k:{"name":"A"}': {.: {}, 'f:name': {}, 'f:value': {}}}
                f:ports: {.: {}, 'k:{"containerPort":80,"protocol":"TCP"}': {.: {}, 'f:containerPort': {}}}
                """));
        assertThat(cluster.get("Deployment/web").generation()).isEqualTo(2);
    }

    @Test
    void aResourceVersionInAMergePatchIsAPrecondition() throws IOException {
        cluster.create(ChartObjects.configMap("a", "1"));
        String patch = "metadata: {resourceVersion: '%s'}\ndata: {value: '%s'}";
        String version = cluster.get("ConfigMap/a").resourceVersion();

        assertThat(send("PATCH", "/a", patch.formatted(version, 2))
                        .at("/data/value")
                        .asString())
                .isEqualTo("2");
        assertThat(send("PATCH", "/a", patch.formatted(version, 3))
                        .path("reason")
                        .asString())
                .isEqualTo("Conflict");
    }

    @Test
    void aDryRunOrAnEmptyChangeStoresNothing() throws IOException {
        send("POST", "?fieldManager=helm", ChartObjects.configMap("a", "1"));
        KubeObject before = cluster.get("ConfigMap/a");

        assertThat(send("PATCH", "/a?dryRun=All", "data: {value: '2'}")
                        .at("/data/value")
                        .asString())
                .isEqualTo("2");
        send("PATCH", "/a?fieldManager=other", "data: {value: '1'}");
        send("DELETE", "/a", "dryRun: [All]");

        assertThat(cluster.get("ConfigMap/a")).isEqualTo(before);
        assertThat(send("POST", "", ChartObjects.configMap("a", "1"))
                        .path("reason")
                        .asString())
                .isEqualTo("AlreadyExists");
    }

    @Test
    void deletionTakesContentAndDependentsAlong() {
        String db = ChartObjects.merged(
                ChartObjects.statefulSet("db", "v1"),
                "spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}");
        Stream.of(
                        db,
                        ChartObjects.crd("Widget"),
                        ChartObjects.custom("Widget", "w"),
                        ChartObjects.namespace("extra"),
                        ChartObjects.inNamespace("extra", ChartObjects.claim("data")))
                .forEach(cluster::create);
        assertThat(cluster.objects()).contains("PersistentVolumeClaim/data-db-0");

        Stream.of("StatefulSet/db", "CustomResourceDefinition/widgets.example.com", "Namespace/extra")
                .forEach(cluster::delete);

        assertThat(cluster.objects()).isEmpty();
        assertThat(cluster.all("Pod")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            tier=web;                     ;                 true
            tier!=web;                    ;                 false
            tier in (db,web),!missing;    ;                 true
            tier notin (db, web);         ;                 false
            missing;                      ;                 false
            domain;                       metadata.name=a;  true
            domain;                       metadata.name!=a; false
            """)
    void selectors(String labels, String fields, boolean matches) {
        KubeObject object = KubeObject.of(ChartObjects.parse("metadata: {name: a, labels: {tier: web, domain: x}}"));

        assertThat(Selectors.of(labels, Objects.toString(fields, "")).test(object))
                .isEqualTo(matches);
    }

    private JsonNode containerFields(String manager) {
        return cluster.get("Deployment/web").items("/metadata/managedFields").stream()
                .filter(entry -> Json.text(entry, "/manager").equals(manager))
                .findFirst()
                .orElseThrow()
                .at("/fieldsV1/f:spec/f:template/f:spec/f:containers/k:{\"name\":\"main\"}");
    }

    private JsonNode send(String method, String path, String yaml) throws IOException {
        String type = method.equals("PATCH") ? "application/merge-patch+json" : "application/json";
        Request request =
                new Request(method, CONFIG_MAPS + path, "application/json", type, Json.bytes(ChartObjects.parse(yaml)));
        return Json.parse(
                cluster.server.handle(cluster.server.parse(request)).body().readAllBytes());
    }
}
