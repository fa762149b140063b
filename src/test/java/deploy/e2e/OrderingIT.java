package deploy.e2e;

import static deploy.e2e.Manifests.configMap;
import static deploy.e2e.Manifests.deployment;
import static deploy.e2e.Scenario.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The database's new pods are ready only once the test lets them be, so nothing here depends on timing. */
class OrderingIT {
    @RegisterExtension
    final Scenario t = new Scenario();

    private static String annotated(String manifest, String annotation) {
        return manifest.replaceFirst("metadata:\n", "metadata:\n  annotations: {" + annotation + "}\n");
    }

    /** Pods wait to be scheduled, and the old one goes first, so that a rollback has to wait too. */
    private static String database(String tag) {
        return deployment("db", tag)
                .replace("\nspec:\n", "\nspec:\n  strategy: {type: Recreate}\n")
                .replace("      containers:", "      schedulingGates: [{name: example.com/test}]\n      containers:");
    }

    private void awaitDatabasePod(Run run, String tag) throws Exception {
        t.until("the database's pod waits", () -> {
            assertThat(run.running()).as(run.stderr()).isTrue();
            return !gatedPod(tag).isEmpty() && run.stderr().contains("Holding back");
        });
    }

    private String gatedPod(String tag) throws Exception {
        return t.list("pods", "app=db").stream()
                .filter(pod -> pod.at("/spec").has("schedulingGates"))
                .filter(pod -> Json.text(pod, "/spec/containers/0/image").endsWith(":" + tag))
                .map(pod -> Json.text(pod, "/metadata/name"))
                .findFirst()
                .orElse("");
    }

    private void startDatabase(String tag) throws Exception {
        t.kubectl("patch", "pod", gatedPod(tag), "-p", "{\"spec\": {\"schedulingGates\": null}}");
    }

    private String value(String configMap) throws Exception {
        return Json.text(t.get("configmap/" + configMap), "/data/value");
    }

    @Test
    void weightsAndDependenciesHoldEvenWithoutWaiting() throws Exception {
        t.assumeKubernetes(27, "schedulingGates");
        Chart chart = t.chart(
                database("1"),
                configMap("free", "a"),
                annotated(configMap("heavy", "a"), "werf.io/weight: '1'"),
                annotated(
                        configMap("ready", "a"), "werf.io/deploy-dependency-db: 'state=ready,kind=Deployment,name=db'"),
                annotated(configMap("present", "a"), "werf.io/deploy-dependency-db: 'state=present,name=db'"));

        Run run = t.upgrade(chart, "--wait=false").start();
        awaitDatabasePod(run, "1");
        assertThat(t.kubectl("get", "configmaps", "-o=name"))
                .contains("/free", "/present")
                .doesNotContain("/heavy", "/ready");

        startDatabase("1");
        run.succeeds();
        assertThat(t.kubectl("get", "configmaps", "-o=name")).contains("/heavy", "/ready");
    }

    private Chart umbrella(String tag, String... templates) throws Exception {
        return t.chart(templates)
                .with("charts/db/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}")
                .with("charts/db/templates/db.yaml", database(tag))
                .with("charts/app/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}")
                .with("charts/app/templates/app.yaml", configMap("app", tag));
    }

    /** Lets the database start, having seen that the app still has its old value. */
    private void expectDatabaseFirst(Run run, String oldValue, String tag) throws Exception {
        awaitDatabasePod(run, tag);
        assertThat(value("app")).isEqualTo(oldValue);
        startDatabase(tag);
    }

    @Test
    void aSubchartWaitsForAnotherInUpgradesAndBothKindsOfRollback() throws Exception {
        t.assumeKubernetes(27, "schedulingGates");
        t.file("policy.yaml", "resources: [{chart: app, after: {chart: db}}, {name: bad, after: {chart: app}}]");

        Run install = t.upgrade(umbrella("1"), "--policy=policy.yaml").start();
        expectDatabaseFirst(install, "", "1");
        install.succeeds();

        Run atomic = t.upgrade(umbrella("2", deployment("bad", "NOT VALID")), "--policy=policy.yaml", "--atomic")
                .start();
        expectDatabaseFirst(atomic, "1", "2");
        expectDatabaseFirst(atomic, "2", "1");
        atomic.fails().says("has been rolled back");
        assertThat(value("app")).isEqualTo("1");

        Run rollback = t.deploy("rollback", RELEASE, 2, "--wait=false").start();
        expectDatabaseFirst(rollback, "1", "2");
        rollback.succeeds();
        assertThat(value("app")).isEqualTo("2");
    }

    @Test
    void aCycleOrAnUnknownTargetIsRefusedBeforeAnythingChanges() throws Exception {
        Definitions definitions = new Definitions(t);
        Chart chart = t.chart(
                        annotated(configMap("a", "a"), "werf.io/deploy-dependency-x: 'state=ready,name=b'"),
                        annotated(configMap("b", "a"), "werf.io/deploy-dependency-x: 'state=ready,name=a'"),
                        annotated(configMap("c", "a"), "werf.io/deploy-dependency-x: 'state=ready,name=typo'"),
                        configMap("free", "a"))
                .with("crds/widget.yaml", definitions.widgets("size", "v1"));

        t.upgrade(chart)
                .fails()
                .says(
                        "ConfigMap/a waits for ConfigMap/b waits for ConfigMap/a",
                        "ConfigMap/c would wait for name=typo");
        assertThat(t.records().statuses()).isEmpty();
        assertThat(t.exists("configmap/free")).isFalse();
        assertThat(t.exists("crd/" + definitions.name())).isFalse();
    }
}
