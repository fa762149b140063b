package deploy.e2e;

import static deploy.e2e.Manifests.configMap;
import static deploy.e2e.Scenario.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import deploy.util.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Charts from anywhere, and all that Helm does to them on the way. */
class ChartSourcesIT {
    private static final String ARCHIVE = "demo-1.0.0.tgz";

    @RegisterExtension
    final Scenario t = new Scenario();

    @ParameterizedTest
    @EnumSource
    void anArchiveARepositoryARegistryAndAFetchedDependency(Helm helm) throws Exception {
        t.renderWith(helm);
        Chart chart = t.chart(configMap("settings", "{{ .Values.from }}"));
        t.command(helm.binary(), "package", chart, "-d", "repo").succeeds();
        t.command(helm.binary(), "repo", "index", "repo").succeeds();
        deploys("archive", "repo/" + ARCHIVE);

        HttpServer repository = serve(t.folder().resolve("repo"));
        try {
            String url = "http://127.0.0.1:" + repository.getAddress().getPort();
            deploys("repository", "demo", "--repo", url, "--version", "^1");

            Chart parent = t.chart().with("Chart.yaml", """
                    apiVersion: v2
                    name: parent
                    version: 1.0.0
                    dependencies: [{name: demo, version: 1.0.0, repository: "%s"}]
                    """.formatted(url));
            deploys("dependency", parent, "--dependency-update", "--set=demo.from=dependency");
        } finally {
            repository.stop(0);
        }

        String registry = startRegistry();
        t.command(helm.binary(), "push", "repo/" + ARCHIVE, registry, "--plain-http")
                .succeeds();
        Run pulled =
                deploys("registry", registry + "/demo", "--version=1.0.0", "--plain-http", "--reset-then-reuse-values");
        assertThat(pulled.stderr()).doesNotContain("Warning");
    }

    @ParameterizedTest
    @EnumSource
    void aPostRendererRewritesWhatIsAppliedAndRecorded(Helm helm) throws Exception {
        t.renderWith(helm);
        Chart plugins = new Chart(t.folder().resolve("plugins")).with("rewrite/plugin.yaml", """
                apiVersion: v1
                type: postrenderer/v1
                name: rewrite
                version: 1.0.0
                runtime: subprocess
                runtimeConfig: {platformCommand: [{command: sed}]}
                """);
        if (helm == Helm.HELM4) {
            t.env("HELM_PLUGINS", plugins);
        }
        String renderer = helm == Helm.HELM3 ? "sed" : "rewrite";
        Chart chart = t.chart(configMap("settings", "before"));

        deploys("after", chart, "--post-renderer", renderer, "--post-renderer-args", "s/before/after/");

        assertThat(Json.text(t.records().read(1), "/manifest"))
                .contains("after")
                .doesNotContain("before");
    }

    @ParameterizedTest
    @EnumSource
    void aPostRendererProgramSeesNoHookWhicheverHelmRenders(Helm helm) throws Exception {
        t.renderWith(helm);
        String hook = configMap("early", "before")
                .replace("metadata:", "metadata:\n  annotations: {helm.sh/hook: pre-install}");
        Chart chart = t.chart(configMap("settings", "before"), hook);
        Object[] flags = {"--post-renderer=sed", "--post-renderer-args=-e", "--post-renderer-args=s/before/after/"};

        assertThat(t.upgrade(chart, flags).args("--dry-run").succeeds().stdout())
                .containsSubsequence("HOOKS:", "before", "MANIFEST:", "after");
        assertThat(t.deploy("template", RELEASE, chart).args(flags).succeeds().stdout())
                .containsSubsequence("name: settings", "after", "name: early", "before");
        t.deploy("template", RELEASE, chart, "--post-renderer", "false").fails().says("exit status 1");
        t.upgrade(chart, "--post-renderer=false")
                .fails()
                .says("error while running post render on files", "exit status 1");
        t.upgrade(chart, flags).succeeds();

        assertThat(Json.text(t.get("configmap/settings"), "/data/value")).isEqualTo("after");
        assertThat(Json.text(t.get("configmap/early"), "/data/value")).isEqualTo("before");
        assertThat(Json.text(t.records().read(1), "/manifest"))
                .contains("after")
                .doesNotContain("before");
    }

    @Test
    void aPostRendererThatIsMissingOrPrintsNothingChangesNothing() throws Exception {
        t.renderWith(Helm.HELM4);
        Chart chart = t.chart(configMap("settings", "1"));
        deploys("1", chart);

        t.upgrade(chart, "--post-renderer=./missing").fails().says("./missing is no plugin of Helm's, and no program");
        t.upgrade(chart, "--post-renderer=true").fails().says("produced empty output");

        assertThat(t.exists("configmap/settings")).isTrue();
    }

    @Test
    void aRenderThatFailsOnlyForWantOfANewDefaultNamesTheFlagThatWorks() throws Exception {
        deploys("1", t.chart(configMap("settings", "1")).with("values.yaml", "user: stock"));
        Chart next = t.chart(configMap("settings", "{{ .Values.metrics.port }}"));

        assertThat(t.upgrade(next, "--reuse-values").fails().stderr()).doesNotContain("--reset-then-reuse-values");
        t.upgrade(next.with("values.yaml", "metrics: {port: 8001}"), "--reuse-values")
                .fails()
                .says("It renders with --reset-then-reuse-values");
    }

    @ParameterizedTest
    @EnumSource
    void helmGoesOnFromARecordThatLacksTheChartsLargestFile(Helm helm) throws Exception {
        byte[] noise = new byte[900_000];
        new Random(1).nextBytes(noise);
        Chart large = t.chart(configMap("settings", "1"))
                .with("dump.txt", Base64.getEncoder().encodeToString(noise))
                .with("small.txt", "stays");
        Chart next = t.chart(configMap("settings", "2"));

        t.upgrade(large).succeeds().says("lacks the chart's dump.txt");
        t.helm(helm, "upgrade", Scenario.RELEASE, next, "--reuse-values").succeeds();
        t.helm(helm, "rollback", Scenario.RELEASE, "1").succeeds();

        assertThat(Json.texts(t.records().read(1), "/chart/files", "/name")).containsExactly("small.txt");
        assertThat(Json.text(t.get("configmap/settings"), "/data/value")).isEqualTo("1");
    }

    @ParameterizedTest
    @EnumSource
    void crdsOfEnabledSubchartsGoInBeforeTheTemplatesThatDemandThem(Helm helm) throws Exception {
        t.renderWith(helm);
        String group = CustomKind.group(t);
        String demanding = """
                {{ if not (.Capabilities.APIVersions.Has "%1$s/v1/First") }}{{ fail "no CRD" }}{{ end }}
                apiVersion: %1$s/v1
                kind: Used
                metadata: {name: one}
                """.formatted(group);
        Chart chart = t.chart(demanding)
                .with("Chart.yaml", """
                        apiVersion: v2
                        name: demo
                        version: 1.0.0
                        deprecated: true
                        dependencies: [{name: used, version: 1.0.0}, {name: spare, version: 1.0.0, condition: spare.enabled}]
                        """)
                .with("crds/first.yaml", CustomKind.define(t, "First", "{type: object}"))
                .with("charts/used/Chart.yaml", "apiVersion: v2\nname: used\nversion: 1.0.0\n")
                .with(
                        "charts/used/crds/a.yaml",
                        "---\n# Source: used/templates/a.yaml\n" + CustomKind.define(t, "Used", "{type: object}"))
                .with("charts/spare/Chart.yaml", "apiVersion: v2\nname: spare\nversion: 1.0.0\n")
                .with("charts/spare/crds/a.yaml", CustomKind.define(t, "Spare", "{type: object}"));

        Run run = t.deploy("install", RELEASE, chart, "--wait=false", "--set=spare.enabled=false")
                .succeeds();

        assertThat(t.exists("useds." + group + "/one")).isTrue();
        assertThat(t.exists("crd/spares." + group)).isFalse();
        assertThat(run.stderr().lines().filter(line -> line.contains("Warning")))
                .singleElement()
                .asString()
                .endsWithIgnoringCase("Warning: helm: this chart is deprecated");
    }

    private Run deploys(String expected, Object... chartAndFlags) throws Exception {
        Run run = t.deploy("upgrade", "-i", RELEASE, "--set=from=" + expected, "-o=json")
                .args(chartAndFlags)
                .succeeds();
        assertThat(Json.text(run.json(), "/info/status")).isEqualTo("deployed");
        assertThat(Json.text(t.get("configmap/settings"), "/data/value")).isEqualTo(expected);
        return run;
    }

    private String startRegistry() throws Exception {
        Path settings = t.file("registry.yaml", "version: 0.1\nstorage: {inmemory: {}}\nhttp: {addr: '127.0.0.1:0'}\n");
        Run registry = t.command("docker-registry", "serve", settings).start();
        t.until("the registry listens", () -> registry.stderr().contains("listening on"));
        return "oci://" + registry.stderr().replaceFirst("(?s).*listening on ([\\d.:]+).*", "$1");
    }

    private static HttpServer serve(Path folder) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        for (String file : new String[] {"index.yaml", ARCHIVE}) {
            byte[] content = Files.readAllBytes(folder.resolve(file));
            server.createContext("/" + file, exchange -> {
                exchange.sendResponseHeaders(200, content.length);
                exchange.getResponseBody().write(content);
                exchange.close();
            });
        }
        server.start();
        return server;
    }
}
