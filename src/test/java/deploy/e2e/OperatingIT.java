package deploy.e2e;

import static deploy.e2e.Manifests.configMap;
import static deploy.e2e.Manifests.deployment;
import static deploy.e2e.Manifests.hookJob;
import static deploy.e2e.Scenario.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import deploy.util.Lists;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Saved plans, drift, and uninstall --delete-data. */
class OperatingIT {
    private static final String DATABASE = """
            apiVersion: apps/v1
            kind: StatefulSet
            metadata: {name: db}
            spec:
              serviceName: db
              replicas: 2
              podManagementPolicy: Parallel
              selector: {matchLabels: {app: db}}
              template:
                metadata: {labels: {app: db}}
                spec:
                  terminationGracePeriodSeconds: 0
                  containers: [{name: main, image: '%s:1'}]
              volumeClaimTemplates:
                - metadata: {name: data}
                  spec: {storageClassName: none, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Ki}}}
            """.formatted(Sandbox.IMAGE);

    @RegisterExtension
    final Scenario t = new Scenario();

    private Command applyWithoutHelm(String file) {
        String path = Arrays.stream(System.getenv("PATH").split(":"))
                .filter(folder -> !Files.exists(Path.of(folder, "helm")))
                .collect(Collectors.joining(":"));
        return t.deploy("apply", file).withoutEnv("DEPLOY_HELM_BINARY").env("PATH", path);
    }

    @Test
    void aSavedPlanIsAppliedWithoutHelmUnlessItWouldOverwriteAnEdit() throws Exception {
        t.env("DEPLOY_PLAN_KEY", "sixteen characters or more");
        t.upgrade(t.chart(configMap("drawn", "old"), configMap("same", "a"))).succeeds();
        Chart next = t.chart(configMap("drawn", "x{{ randAlpha 12 }}"), configMap("same", "a"));
        String shown =
                t.deploy("plan", RELEASE, next, "--out=next.plan").succeeds().stdout();

        t.kubectl("patch", "configmap/same", "-p", "{\"data\":{\"value\":\"hotfix\"}}");
        applyWithoutHelm("next.plan").fails().says("ConfigMap/same", "it would overwrite data.value");
        t.kubectl("patch", "configmap/same", "-p", "{\"data\":{\"value\":\"a\"}}");
        applyWithoutHelm("next.plan").succeeds();

        assertThat(shown).contains("+ " + Json.text(t.get("configmap/drawn"), "/data/value") + "\n");
        assertThat(t.records().statuses()).containsExactly("superseded", "deployed");
        applyWithoutHelm("next.plan").fails().says("newer revision");
    }

    @ParameterizedTest
    @EnumSource
    void defaultsAndAnUnknownFieldAreNoDriftAndAnEditIs(Helm helm) throws Exception {
        // Helm 4's server-side apply refuses an unknown field.
        String unknown = helm == Helm.HELM3 ? "  noSuchField: 1\n" : "";
        t.helm(
                        helm,
                        "install",
                        RELEASE,
                        t.chart(deployment("web", "1") + unknown, DATABASE),
                        "--disable-openapi-validation")
                .succeeds();
        // A later generation keeps drift from taking the whole spec for unedited.
        t.kubectl("rollout", "restart", "deployment/web", "statefulset/db");
        assertThat(t.deploy("drift", "--detailed-exitcode").succeeds().stdout()).contains("No drift");

        t.kubectl("set", "image", "deployment/web", "main=" + Sandbox.IMAGE + ":2");
        t.kubectl("set", "env", "deployment/web", "DEBUG=1");

        assertThat(t.deploy("drift", RELEASE, "--detailed-exitcode")
                        .start()
                        .exits(2)
                        .stdout())
                .contains("[main].image (changed by kubectl", "env[DEBUG] (added by kubectl", "1 changed")
                .doesNotContain("noSuchField");
    }

    @Test
    void deleteDataTakesThePvcsAndHooksOfTheReleaseAndNothingElse() throws Exception {
        t.upgrade(t.chart(DATABASE, hookJob("seed", "pre-install", "true")), "--wait=false")
                .succeeds();
        t.until("both PVCs exist", () -> t.list("pvc", "app=db").size() == 2);
        t.create("""
                {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-db-7},
                 spec: {storageClassName: none, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}
                """);
        t.create(deployment("heir", "1")
                + "      volumes: [{name: d, persistentVolumeClaim: {claimName: data-db-1}}]\n");

        assertThat(t.deploy("uninstall", RELEASE, "--delete-data", "--dry-run")
                        .succeeds()
                        .stderr()
                        .lines())
                .filteredOn(line -> line.startsWith("Would delete"))
                .containsExactly(
                        "Would delete StatefulSet/db",
                        "Would delete Job/seed",
                        "Would delete PersistentVolumeClaim/data-db-0");
        t.deploy("uninstall", RELEASE, "--delete-data", "--wait").succeeds();

        List<String> left = Lists.map(t.list("pvc,jobs", ""), each -> Json.text(each, "/metadata/name"));
        assertThat(left).containsExactly("data-db-1", "data-db-7");
    }
}
