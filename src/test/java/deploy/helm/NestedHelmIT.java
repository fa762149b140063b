package deploy.helm;

import static deploy.e2e.Manifests.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.e2e.Chart;
import deploy.e2e.Helm;
import deploy.e2e.Scenario;
import deploy.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Post-renderers, downloader plugins and wrappers that run Helm themselves. */
class NestedHelmIT {
    private static final String TEMPLATE = configMap("settings", "{{ .Values.a }} {{ .Values.b }} MARK");

    @RegisterExtension
    final Scenario t = new Scenario();

    @ParameterizedTest
    @EnumSource
    void aPostRendererKeepsItsInputAndSeesOtherReleases(Helm helm) throws Exception {
        use(helm);
        t.env("HELM_DRIVER", "configmap");
        t.helm(helm, "install", "other", t.chart(), "--set=color=blue").succeeds();
        // Under Helm 4, only a Helm that is found on PATH gets the user's driver back.
        String postRenderer =
                postRenderer(helm, """
                for i in 1 2 3; do '%s' version >/dev/null & done; wait
                color=$('%s' get values other -n "$1" -o yaml | cut -d' ' -f2)
                sed "s/MARK/$color/"
                """.formatted(helm.binary(), helm == Helm.HELM3 ? helm.binary() : "helm"));
        Chart chart = t.chart(TEMPLATE);

        for (String value : new String[] {"--set=a=1", "--set=b=2"}) {
            t.upgrade(chart, value, "--reuse-values", "--post-renderer-args", t.namespace())
                    .args("--post-renderer", postRenderer)
                    .succeeds();
        }

        assertThat(settings()).isEqualTo("1 2 blue");
    }

    @Test
    void aFailingPostRendererIsNamed() throws Exception {
        use(Helm.HELM3);
        String postRenderer = postRenderer(Helm.HELM3, "echo no overlay >&2; exit 3");

        t.upgrade(t.chart(TEMPLATE), "--post-renderer", postRenderer)
                .fails()
                .says("while running command " + postRenderer)
                .says("no overlay");
    }

    @ParameterizedTest
    @EnumSource
    void aDownloaderPipesIntoHelmAndFindsNoRecordOnDisk(Helm helm) throws Exception {
        use(helm);
        downloader("""
                [ "$(cat "$HELM_MEMORY_DRIVER_DATA")" = '[]' ] || exit 1
                echo 'b: piped' | "$HELM_BIN" template '%s' -f - | tail -n 1
                """.formatted(t.chart("b: {{ .Values.b }}")));
        Chart chart = t.chart(TEMPLATE);
        t.upgrade(chart, "--set=a=1").succeeds();

        t.upgrade(chart, "--reuse-values", "-f", "stub://values").succeeds();

        assertThat(settings()).isEqualTo("1 piped MARK");
    }

    @Test
    void onATerminalAPluginIsNeverRunTwiceAtOnce() throws Exception {
        use(Helm.HELM3);
        downloader("""
                mkdir prompting || exit 1
                sleep 1
                rmdir prompting
                echo '{a: 1, b: 2}'
                """);
        // With a subchart, one Helm command renders and another looks for crds/.
        Chart chart = t.chart(TEMPLATE).with("charts/db/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}");
        String install =
                "'%s' install r '%s' -f stub://values -n %s".formatted(Scenario.LAUNCHER, chart, t.namespace());

        t.command("script", "--quiet", "--return", "--command", install, "/dev/null")
                .succeeds();

        assertThat(settings()).isEqualTo("1 2 MARK");
    }

    @Test
    void aWrapperMayFindHelmOnPathButRunItOnlyOnce() throws Exception {
        use(Helm.HELM3);
        Chart chart = t.chart(TEMPLATE);
        t.env("DEPLOY_HELM_BINARY", script(t.folder().resolve("once"), "exec helm \"$@\""));
        t.upgrade(chart, "--set=a=1").succeeds();
        t.upgrade(chart, "--reuse-values", "--set=b=2").succeeds();

        String twice = "helm env >/dev/null; exec '%s' \"$@\"".formatted(Helm.HELM3.binary());
        t.env("DEPLOY_HELM_BINARY", script(t.folder().resolve("twice"), twice));
        t.upgrade(chart, "--reuse-values", "--set=b=3").fails().says("a wrapper that runs Helm more than once");

        assertThat(settings()).isEqualTo("1 2 MARK");
    }

    @Test
    void theTemporaryFolderIsLeftEmptyAndNeedNotExist() throws Exception {
        Chart chart = t.chart(TEMPLATE);
        Path temporary = Files.createDirectory(t.folder().resolve("tmp"));
        t.env("TMPDIR", temporary);
        t.env("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + temporary);
        t.upgrade(chart, "--set=a=1").succeeds();
        assertThat(temporary).isEmptyDirectory();

        Files.delete(temporary);
        t.upgrade(chart, "--reuse-values", "--set=b=2").succeeds();

        assertThat(settings()).isEqualTo("1 2 MARK");
    }

    private void use(Helm helm) {
        t.renderWith(helm);
        t.env("PATH", helm.binary().getParent() + ":" + System.getenv("PATH"));
        t.env("HELM_PLUGINS", t.folder().resolve("plugins"));
    }

    /** Returns the value for --post-renderer. */
    private String postRenderer(Helm helm, String body) throws IOException {
        if (helm == Helm.HELM3) {
            return script(t.folder().resolve("post renderer"), body).toString();
        }
        plugin(body, """
                apiVersion: v1
                type: postrenderer/v1
                runtime: subprocess
                runtimeConfig: {platformCommand: [{command: "${HELM_PLUGIN_DIR}/run"}]}
                """);
        return "stub";
    }

    private void downloader(String body) throws IOException {
        plugin(body, "downloaders: [{command: run, protocols: [stub]}]\n");
    }

    private void plugin(String body, String metadata) throws IOException {
        script(Files.createDirectories(t.folder().resolve("plugins/stub")).resolve("run"), body);
        t.file("plugins/stub/plugin.yaml", "name: stub\nversion: 1.0.0\n" + metadata);
    }

    private static Path script(Path file, String body) throws IOException {
        Files.writeString(file, "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private String settings() throws Exception {
        return String.join(
                "", Json.strings(t.get("configmap/settings"), "/data").values());
    }
}
