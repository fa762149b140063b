package deploy.e2e;

import static deploy.e2e.Manifests.configMap;
import static deploy.e2e.Manifests.deployment;
import static deploy.e2e.Scenario.LAUNCHER;
import static deploy.e2e.Scenario.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Helm's flags and variables, good and bad. */
class HelmFeaturesIT {
    @RegisterExtension
    final Scenario t = new Scenario();

    @Test
    void valuesComeFromPipesAndKeepTheirCharactersInTheCLocale() throws Exception {
        // A subchart makes Helm run twice, and each run needs the values.
        Chart chart = t.chart("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: all}\ndata: {{ toJson .Values.v }}")
                .with("charts/sub/Chart.yaml", "apiVersion: v2\nname: sub\nversion: 1.0.0\n");
        Path script = t.file("script", """
                "$1" install r "$2" -n "$3" -f - -f <(echo 'v: {pipe: süß}') --set-file v.file=<(printf 日本) \\
                  --set v.at=@home --set-string v.text=é,v.dash=-x
                """);
        t.command("bash", script, LAUNCHER, chart, t.namespace())
                .env("LC_ALL", "C")
                .stdin("v: {stdin: ñ}")
                .succeeds();
        assertThat(t.get("configmap/all").path("data")).isEqualTo(Json.parse("""
                {"stdin": "ñ", "pipe": "süß", "file": "日本", "at": "@home", "text": "é", "dash": "-x"}"""));
    }

    @Test
    void aGeneratedNameAndLabelsLiveInConfigMapsWhenAsked() throws Exception {
        t.env("HELM_DRIVER", "configmap");
        Chart chart = t.chart(configMap("settings", "{{ .Release.Name }}"));
        Run install =
                t.deploy("install", "-gl", "team=a,tier=b", chart, "-o=json").succeeds();
        String name = Json.text(install.json(), "/name");
        assertThat(Json.text(t.get("configmap/settings"), "/data/value"))
                .isEqualTo(name)
                .matches(".+-\\d+");

        t.deploy("upgrade", name, chart, "-l", "tier=null", "-l", "zone=c").succeeds();
        assertThat(t.list("configmaps", "owner=helm,version=2,team=a,zone=c,!tier"))
                .hasSize(1);
        assertThat(t.list("secrets", "owner=helm")).isEmpty();
        assertThat(t.helm(Helm.HELM3, "status", name).succeeds().stdout()).contains("REVISION: 2");
    }

    @Test
    void forceDropsWhatOthersAddedAndRecreatePodsReplacesPods() throws Exception {
        Chart chart = t.chart(configMap("settings", "1"), deployment("web", "1"));
        t.upgrade(chart).succeeds();
        JsonNode first = t.list("pods", "app=web").get(0);
        t.kubectl("label", "configmap/settings", "added=by-hand");

        t.upgrade(chart, "--force", "--recreate-pods").succeeds();

        assertThat(t.list("configmaps", "added")).isEmpty();
        assertThat(t.serving("app=web")).containsExactly("1");
        t.until("the first pod is gone", () -> !t.exists("pod/" + Json.text(first, "/metadata/name")));
    }

    @Test
    void helmfileSyncsAndDestroys() throws Exception {
        t.file("helmfile.yaml", """
                releases:
                  - {name: %s, namespace: %s, chart: %s, wait: true, values: [{a: given}]}
                """.formatted(
                        RELEASE, t.namespace(), t.chart(configMap("settings", "{{ .Values.a }}"))));
        t.env("HELMFILE_CACHE_HOME", t.folder().resolve("helmfile"));
        t.env("DEPLOY_REPORT", t.folder().resolve("report.json"));

        t.command("helmfile", "--helm-binary", LAUNCHER, "sync", "--skip-deps").succeeds();
        assertThat(Json.text(t.get("configmap/settings"), "/data/value")).isEqualTo("given");
        assertThat(t.folder().resolve("report.json")).content().contains("deployed");

        t.command("helmfile", "--helm-binary", LAUNCHER, "destroy", "--skip-deps")
                .succeeds();
        assertThat(t.exists("configmap/settings")).isFalse();
        assertThat(t.records().history()).isEmpty();
    }

    @Test
    void badInputGetsAShortMessageAndChangesNothing() throws Exception {
        Chart good = t.chart(configMap("settings", "1"));
        Path oldHelm = t.file("old-helm", "#!/bin/sh\necho v3.13.3+g1\n");
        assertThat(oldHelm.toFile().setExecutable(true)).isTrue();

        refused(t.upgrade(t.chart("{{ .Values.a.b }}")), "templates/0.yaml");
        refused(t.upgrade(new Chart(t.folder().resolve("absent"))), "absent");
        refused(t.upgrade(good, "--wiat"), "unknown flag: --wiat");
        refused(t.upgrade(good, "-f", t.file("broken.yaml", "a: [")), "broken.yaml");
        refused(t.upgrade(good, "-f", "-").stdin("a: ["), "failed to parse -:");
        refused(t.upgrade(good, "--kubeconfig", t.file("config", "clusters: [")), "config");
        refused(t.upgrade(good).env("HELM_DRIVER", "sql"), "sql");
        refused(t.upgrade(good, "--helm-binary", oldHelm), "Install Helm 3.14 or later");

        assertThat(t.records().history()).isEmpty();
        assertThat(t.exists("configmap/settings")).isFalse();
    }

    /** With --generate-name Helm is the first to try, and its failure must not be retried until the timeout. */
    @Test
    void aClusterThatNeverAnsweredIsNotWaitedFor() throws Exception {
        int closed;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closed = socket.getLocalPort();
        }
        refused(
                t.deploy("install", "-g", t.chart(), "--timeout=1h", "--kube-apiserver=https://127.0.0.1:" + closed),
                "cluster unreachable");
    }

    private static void refused(Command command, String cause) throws Exception {
        Run run = command.fails().says("Error: ", cause);
        assertThat(run.stderr().lines()).hasSizeLessThan(7);
    }
}
