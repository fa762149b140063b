package deploy.recovery;

import static deploy.e2e.Manifests.configMap;
import static deploy.recovery.Samples.FAILS_LAST;
import static deploy.recovery.Samples.annotated;
import static deploy.recovery.Samples.definition;
import static deploy.recovery.Samples.object;
import static deploy.recovery.Samples.secret;
import static deploy.recovery.Samples.workload;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.e2e.Scenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What undoing and pruning delete, and what they must not. */
class UndoIT {
    @RegisterExtension
    final Scenario t = new Scenario();

    @Test
    void aFailedAtomicInstallKeepsABoundClaimAndItsPassword() throws Exception {
        String claim = object(
                "v1",
                "PersistentVolumeClaim",
                "data",
                "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}");
        String database = workload(
                "db",
                1,
                "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}],",
                "envFrom: [{secretRef: {name: password}}],");

        t.upgrade(
                        t.chart(claim, secret("password"), secret("other"), database, FAILS_LAST),
                        "--atomic",
                        "--stable-for=0s")
                .fails()
                .says("has been uninstalled", "keeping PersistentVolumeClaim/data", "keeping Secret/password");

        // Before Kubernetes 1.24, each ServiceAccount gets a Secret.
        assertThat(t.kubectl("get", "deployments,secrets,pvc", "-o=name").lines())
                .filteredOn(name -> !name.startsWith("secret/default-token-"))
                .containsExactly("secret/password", "secret/sh.helm.release.v1.r.v1", "persistentvolumeclaim/data");
    }

    @Test
    void aFailedAtomicInstallRemovesItsResourcesAndThenTheirCrd() throws Exception {
        String group = widgetGroup();

        t.upgrade(t.chart(definition(group, "size"), widget(group, "size: s"), FAILS_LAST), "--atomic")
                .fails()
                .says("Deleting Widget/w\nDeleting CustomResourceDefinition");

        t.until("the CRD has gone", () -> !t.exists("crd/widgets." + group));
    }

    @Test
    void aCrdChangesWithItsResourceAndIsNotPrunedFromUnderIt() throws Exception {
        String group = widgetGroup();
        t.upgrade(t.chart(definition(group, "size"), widget(group, "size: s")), "--wait=false")
                .succeeds();
        t.upgrade(t.chart(definition(group, "size", "colour"), widget(group, "colour: red")), "--wait=false")
                .succeeds();
        t.upgrade(t.chart(widget(group, "colour: red")), "--wait=false")
                .succeeds()
                .says("deleting it would delete Widget/w");

        assertThat(t.get("widgets." + group + "/w").at("/spec").toString()).isEqualTo("{\"colour\":\"red\"}");
    }

    @Test
    void cleanupOnFailDeletesOnlyWhatTheRunCreated() throws Exception {
        t.upgrade(t.chart(configMap("old", "1"), configMap("dropped", "1"))).succeeds();
        t.create(configMap("adopted", "1"));

        t.upgrade(
                        t.chart(configMap("old", "2"), configMap("adopted", "2"), configMap("new", "2"), FAILS_LAST),
                        "--cleanup-on-fail",
                        "--take-ownership")
                .fails();

        assertThat(t.list("configmaps", "app.kubernetes.io/managed-by=Helm"))
                .extracting(found -> found.at("/metadata/name").asString())
                .containsExactly("dropped", "old");
        assertThat(t.get("configmap/adopted").at("/data/value").asString()).isEqualTo("1");
    }

    @Test
    void aRollbackThatIsRefusedInPartRestoresTheRestAndShowsBothCauses() throws Exception {
        t.assumeKubernetes(19, "an immutable ConfigMap");
        String dependent = annotated(configMap("later", "%s"), "werf.io/weight: '1'");
        t.upgrade(t.chart(configMap("frozen", "1"), dependent.formatted(1))).succeeds();

        t.upgrade(t.chart(configMap("frozen", "2") + "immutable: true", dependent.formatted(2), FAILS_LAST), "--atomic")
                .fails()
                .says(
                        "original error: post-upgrade hooks failed",
                        "restored, but not ConfigMap/frozen",
                        "No revision of r");

        assertThat(t.get("configmap/later").at("/data/value").asString()).isEqualTo("1");
        assertThat(t.records().statuses()).containsExactly("deployed", "failed", "failed");
    }

    @Test
    void aChartsOwnNamespaceGoesWithItUnlessItHoldsAKeptObject() throws Exception {
        String other = t.namespace() + "-other";
        t.deleteAfterwards("namespace/" + other);
        String kept = annotated(configMap("kept", "1"), "helm.sh/resource-policy: keep")
                .replace("  name:", "  namespace: " + other + "\n  name:");
        t.upgrade(
                        t.chart(
                                object("v1", "Namespace", t.namespace(), ""),
                                object("v1", "Namespace", other, ""),
                                kept),
                        "--take-ownership")
                .succeeds();

        t.deploy("uninstall", "r").succeeds().says("deleting it would delete ConfigMap/kept");

        assertThat(t.get("namespace/" + t.namespace()).at("/status/phase").asString(""))
                .isNotEqualTo("Active");
        assertThat(t.get("namespace/" + other).at("/status/phase").asString()).isEqualTo("Active");
    }

    @Test
    void anObjectThatChangesItsApiVersionOrItsReleaseIsNotPruned() throws Exception {
        t.assumeKubernetes(23, "autoscaling/v2");
        String scaler = "spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: none}}";
        t.upgrade(t.chart(object("autoscaling/v1", "HorizontalPodAutoscaler", "web", scaler), configMap("moved", "1")))
                .succeeds();
        String uids = uids();
        t.deploy("install", "other", t.chart(configMap("moved", "2")), "--take-ownership")
                .succeeds();

        t.upgrade(t.chart(object("autoscaling/v2", "HorizontalPodAutoscaler", "web", scaler)))
                .succeeds();
        t.deploy("rollback", "r").succeeds().says("ConfigMap/moved no longer belongs to this release");

        assertThat(uids()).isEqualTo(uids);
    }

    private String uids() throws Exception {
        return t.kubectl("get", "hpa/web", "configmap/moved", "-o=jsonpath={..metadata.uid}");
    }

    private String widgetGroup() {
        String group = t.namespace() + ".example.com";
        t.deleteAfterwards("crd/widgets." + group);
        return group;
    }

    private static String widget(String group, String spec) {
        return object(group + "/v1", "Widget", "w", "spec: {" + spec + "}");
    }
}
