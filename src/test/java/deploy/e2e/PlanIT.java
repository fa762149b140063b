package deploy.e2e;

import static deploy.e2e.Manifests.configMap;
import static deploy.e2e.Manifests.deployment;
import static deploy.e2e.Manifests.hookJob;
import static deploy.e2e.Scenario.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** deploy plan, and upgrade --diff. */
class PlanIT {
    private static final String CLAIM = """
            apiVersion: v1
            kind: PersistentVolumeClaim
            metadata: {name: uploads}
            spec: {storageClassName: none, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}
            """;

    @RegisterExtension
    final Scenario t = new Scenario();

    private Command plan(Object chart, Object... flags) {
        return t.deploy("plan", RELEASE, chart, "--detailed-exitcode").args(flags);
    }

    /** Of the kinds whose objects only a write by a client changes. */
    private String writes() throws Exception {
        return t.kubectl(
                "get",
                "secrets,configmaps,deployments,jobs,persistentvolumeclaims",
                "-o=jsonpath={range .items[*]}{.metadata.uid} {.metadata.generation} {.metadata.deletionTimestamp} {.data}{end}");
    }

    @Test
    void aFirstInstallIsPlannedWithoutItsNamespaceOrItsDefinitions() throws Exception {
        Definitions definitions = new Definitions(t);
        Chart chart = t.chart(
                        configMap("settings", "a"), definitions.widget("size"), hookJob("setup", "pre-install", "true"))
                .with("crds/widget.yaml", definitions.widgets("size", "v1"));
        String namespace = t.namespace() + "-new";
        t.deleteAfterwards("namespace/" + namespace);

        assertThat(plan(chart, "--create-namespace", "-n", namespace)
                        .start()
                        .exits(2)
                        .stdout())
                .contains(
                        "+ Namespace/" + namespace + ": create",
                        "+ CustomResourceDefinition/" + definitions.name() + ": create",
                        "+ ConfigMap/settings: create",
                        "+ Widget/one: create",
                        "> Job/setup: runs as a pre-install hook",
                        "revision 1: 4 to create, 1 new hook.");
        assertThat(plan(chart, "-n", namespace).fails().stdout())
                .containsOnlyOnce("--create-namespace")
                .containsOnlyOnce(": refused");
        assertThat(t.exists("namespace/" + namespace)).isFalse();
        assertThat(t.exists("crd/" + definitions.name())).isFalse();
    }

    @Test
    void anUpgradeIsShownInEachFormatAndNothingIsWritten() throws Exception {
        t.upgrade(
                        t.chart(
                                deployment("web", "1"),
                                configMap("same", "a"),
                                CLAIM,
                                hookJob("migrate", "pre-upgrade", "echo add")),
                        "--wait=false")
                .succeeds();
        t.kubectl("set", "image", "deployment/web", "main=" + Sandbox.IMAGE + ":3");
        t.kubectl("set", "env", "deployment/web", "DEBUG=1");
        Chart next = t.chart(
                deployment("web", "2"),
                configMap("same", "a"),
                configMap("added", "b"),
                hookJob("migrate", "pre-upgrade", "echo drop"));
        String before = writes();

        String text = plan(next).start().exits(2).stdout();
        assertThat(text).isEqualTo("""
                - PersistentVolumeClaim/uploads: delete, WITH ALL THE DATA THAT IT HOLDS
                    after success
                ~ Deployment/web: update, restarts its pods
                    overwrites spec.template.spec.containers[main].image (set by kubectl-set)
                    spec.template.spec.containers[main].image
                    - %1$s:3
                    + %1$s:2
                > Job/migrate: runs as a pre-upgrade hook, changed
                    spec.template.spec.containers[main].command
                    …
                      - -c
                    - - echo add
                    + - echo drop
                + ConfigMap/added: create
                    + data:
                    +   value: b
                * Deployment/web: added by hand, and stays
                    spec.template.spec.containers[main].env[DEBUG]: 1 (set by kubectl-set)

                Plan for r in %2$s, revision 2: 1 to create, 1 to update, 1 to delete, 1 hook changed; 1 object unchanged.
                """.formatted(Sandbox.IMAGE, t.namespace()));
        JsonNode json = t.deploy("plan", RELEASE, next, "-o", "json").succeeds().json();
        assertThat(Json.items(json, "/changes"))
                .map(change -> Json.text(change, "/action"))
                .containsExactly("create", "update", "delete", "update");
        assertThat(Json.flag(json, "/changes/1/restartsPods")).isTrue();
        assertThat(plan(next, "-o", "markdown").start().exits(2).stdout()).contains("```diff\n", "> [!CAUTION]");
        t.kubectl("create", "role", "reader", "--verb=get,list", "--resource=*.*");
        t.kubectl("create", "rolebinding", "reader", "--role=reader", "--user=reviewer");
        t.until(
                "the role is in force",
                () -> t.command("kubectl", "-n", t.namespace(), "auth", "can-i", "list", "secrets", "--as=reviewer")
                                .start()
                                .finish()
                        == 0);
        assertThat(plan(next, "--kube-as-user=reviewer").start().exits(2).stdout())
                .startsWith(text.substring(0, text.indexOf("\nPlan for")) + "? Not checked");
        assertThat(writes()).isEqualTo(before);

        t.upgrade(next, "--diff", "--wait=false").succeeds().says(text);
        assertThat(plan(next).succeeds().stdout()).contains("no changes; 3 objects unchanged");
    }

    @Test
    void aReleaseOfHelm3ShowsOnlyWhatReallyChanges() throws Exception {
        t.helm(Helm.HELM3, "create", "app").succeeds();
        Object[] values = {"--set-string=image.repository=" + Sandbox.IMAGE + ",image.tag=1"};
        t.helm(Helm.HELM3, "install", RELEASE, "app", "--set=podLabels.old=x")
                .args(values)
                .succeeds();

        assertThat(plan("app", "--set=podLabels.old=x").args(values).succeeds().stdout())
                .contains("no changes");
        assertThat(plan("app", values).start().exits(2).stdout())
                .startsWith(
                        "~ Deployment/r-app: update, restarts its pods\n    spec.template.metadata.labels.old\n    - x\n\n");

        t.file("app/Chart.yaml", "{apiVersion: v2, name: app, version: 0.2.0, appVersion: 1.16.0}");
        assertThat(plan("app", "--set=podLabels.old=x")
                        .args(values)
                        .start()
                        .exits(2)
                        .stdout())
                .contains("~ 3 objects: the same update")
                .hasLineCount(11);
    }

    @Test
    void noValueOfASecretIsShownAnywhere() throws Exception {
        Chart chart = t.chart("""
                apiVersion: v1
                kind: Secret
                metadata:
                  name: db
                  annotations: {copy: {{ .Values.pin | quote }}}
                stringData: {password: {{ .Values.password }}, pin: {{ .Values.pin | quote }}, same: unchanged}
                ---
                apiVersion: v1
                kind: ConfigMap
                metadata:
                  name: settings
                  annotations: {encoded: {{ .Values.password | b64enc }}}
                data: {url: "db://app:{{ .Values.password }}@db"}
                {{- if .Values.invalid }}
                ---
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: invalid, labels: {password: "{{ .Values.password }}!"}}
                {{- end }}
                """);
        t.upgrade(chart, "--set=password=Old-Hunter2,pin=q7z").succeeds();

        for (String format : List.of("table", "json", "markdown")) {
            Run run = plan(chart, "--set=password=New-Hunter2,pin=z7q,invalid=true", "--debug", "-o", format)
                    .fails();
            assertThat(run.stdout())
                    .contains("data.password", "data.pin", "db://app:***@db", "refused")
                    .doesNotContain("data.same");
            run.says("would be refused: ConfigMap/invalid", "Invalid value: \"***");
            assertThat(run.stdout() + run.stderr()).doesNotContain("Hunter2", "SHVudGVy", "1bnRlcj", "q7z", "z7q");
        }
    }

    @Test
    void aLargePlanHasContextAndFitsAComment() throws Exception {
        Chart chart = t.chart("""
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: text}
                data:
                  file: |
                    {{- range until 20000 }}
                    a setting in a long file, on line {{ . }}{{ if eq (mod . $.Values.every) 7 }} marked{{ end }}
                    {{- end }}
                """);
        t.upgrade(chart, "--set=every=1").succeeds();

        assertThat(plan(chart, "--set=every=50", "-o=markdown").start().exits(2).stdout())
                .contains("line 6\n- a setting", "line 7\n+ a setting", "line 7 marked\n  a setting")
                .contains("<details>", "more lines")
                .hasSizeLessThan(65_536);
    }
}
