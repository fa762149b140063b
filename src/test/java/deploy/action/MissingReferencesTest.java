package deploy.action;

import static deploy.fake.ApiCall.writeOf;
import static deploy.fake.ChartObjects.annotated;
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
import static deploy.fake.ChartObjects.statefulSet;
import static deploy.fake.FakeChart.chart;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import deploy.fake.FakeChart;
import deploy.fake.FakeCluster;
import deploy.fake.FakeRun;
import deploy.fake.RequestFault;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The warning about what pods name and nobody has. */
class MissingReferencesTest {
    private static final String WEB = deployment("web", "v1");
    private static final String READER = reading("db-login", "password", WEB);
    private static final String MISSING = "neither the chart nor the cluster has";

    @RegisterExtension
    final FakeCluster cluster = new FakeCluster();

    private static String withPod(String workload, String fields) {
        return merged(workload, "spec: {template: {spec: {%s}}}".formatted(fields));
    }

    static Stream<Arguments> missing() {
        String nightly = object("batch/v1", "CronJob", "nightly", """
                spec:
                  jobTemplate:
                    spec: {template: {spec: {containers: [{name: main, envFrom: [{configMapRef: {name: plan}}]}]}}}
                """);
        String items = withPod(WEB, "volumes: [{name: v, configMap: {name: files, items: [{key: a, path: a}]}}]");
        return Stream.of(
                arguments("Deployment/web: its pods need Secret/db-login", chart(READER)),
                arguments("the key pasword of Secret/s", chart(reading("s", "pasword", WEB), secret("s", "sesame"))),
                arguments("the key a of ConfigMap/files", chart(items, configMap("files", "x"))),
                arguments("ServiceAccount/own", chart(withPod(WEB, "serviceAccountName: own"))),
                arguments("PersistentVolumeClaim/disk", chart(mounting("disk", WEB))),
                arguments("CronJob/nightly: its pods need ConfigMap/plan", chart(nightly)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("missing")
    void itWarnsAndGoesOn(String what, FakeChart chart) {
        cluster.plan(chart).succeeds().says(what, MISSING);
        cluster.upgrade(chart, "--wait=false").succeeds().says(what, MISSING);
    }

    static Stream<Arguments> provided() {
        String role = object(
                "rbac.authorization.k8s.io/v1",
                "Role",
                "maker",
                "rules: [{apiGroups: [''], resources: [secrets], verbs: [create]}]");
        String certificate = merged(custom("Certificate", "tls"), "spec: {secretName: db-login}");
        String ingress = annotated(
                object("networking.k8s.io/v1", "Ingress", "door", "spec: {tls: [{secretName: db-login}]}"),
                "cert-manager.io/issuer",
                "ca");
        String served = annotated(service("web", 80), "service.beta.openshift.io/serving-cert-secret-name", "db-login");
        String maker = withPod(job("make", "v1"), "serviceAccountName: admin");
        return Stream.of(
                arguments("by the chart", chart(READER, secret("db-login", "sesame"))),
                arguments("as a hook", chart(READER, hook("pre-install", secret("db-login", "sesame")))),
                arguments("by a hook", chart(READER, hook("post-install", maker))),
                arguments("by a pod with the right", chart(READER, role)),
                arguments("by an operator", chart(READER, crd("Database"), custom("Database", "db"))),
                arguments("by a Certificate", chart(READER, crd("Certificate"), certificate)),
                arguments("for an Ingress", chart(READER, ingress)),
                arguments("for a Service", chart(READER, served)),
                arguments("filled later", chart(READER, object("v1", "Secret", "db-login", ""))),
                arguments("by a StatefulSet", chart(mounting("data-db-0", WEB), statefulSet("db", "v1"))),
                arguments("overridden", chart(mounting("none", statefulSet("db", "v1")))),
                arguments("optional", chart(withPod(WEB, "volumes: [{secret: {secretName: s, optional: true}}]"))),
                arguments("built in", chart(withPod(WEB, "serviceAccountName: default"))),
                arguments("no pods", chart(merged(READER, "spec: {replicas: 0}"))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("provided")
    void whatIsProvidedOrNotNeededIsNotMentioned(String how, FakeChart chart) {
        assertThat(cluster.plan(chart).succeeds().stderr()).doesNotContain(MISSING);
    }

    @Test
    void whatAPreHookHasMadeIsNotMentioned() {
        cluster.once(writeOf("Job/make"), RequestFault.followedBy(() -> cluster.create(secret("db-login", "sesame"))));

        FakeRun run = cluster.upgrade(chart(READER, hook("pre-install", job("make", "v1"))));

        assertThat(run.succeeds().stderr()).doesNotContain(MISSING);
    }

    @Test
    void whatAHookWouldHaveMadeIsNotMentionedUnderNoHooks() {
        FakeChart chart = chart(READER, hook("pre-install", secret("db-login", "sesame")));

        assertThat(cluster.plan(chart, "--no-hooks").succeeds().stderr()).doesNotContain(MISSING);
    }

    @Test
    void whatTheClusterHasOrHidesIsNotMentioned() {
        cluster.create(secret("db-login", "sesame"));
        cluster.deny("get", "PersistentVolumeClaim");

        assertThat(cluster.plan(chart(mounting("disk", READER))).succeeds().stderr())
                .doesNotContain(MISSING);
    }
}
