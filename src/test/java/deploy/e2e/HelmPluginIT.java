package deploy.e2e;

import static deploy.e2e.Manifests.configMap;
import static deploy.e2e.Manifests.deployment;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The Helm plugin, installed from a git repository on a loopback server that also has the release's archive. */
class HelmPluginIT {
    @RegisterExtension
    final Scenario t = new Scenario();

    private HttpServer server;
    private Path checksum;

    @BeforeEach
    void publish() throws Exception {
        Path site = t.folder().resolve("site");
        Path archive = Archives.selfContained();
        Path release = Files.createDirectories(site.resolve("deploy/releases/download/v" + Archives.VERSION));
        Files.createSymbolicLink(release.resolve(archive.getFileName()), archive);
        checksum = Files.writeString(
                release.resolve(archive.getFileName() + ".sha256"),
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(archive))));
        t.command("sh", "-ec", """
                git init --quiet clone
                (cd "$1" && tar -cf - plugin.yaml .gitignore scripts/plugin scripts/lib/download) | tar -C clone -xf -
                git -C clone add .
                git -C clone -c user.name=test -c user.email=test@example.com commit --quiet -m plugin
                git -C clone tag "v$2"
                git clone --quiet --bare clone site/deploy.git
                git --git-dir site/deploy.git update-server-info
                """, "sh", Path.of("").toAbsolutePath(), Archives.VERSION)
                .succeeds();
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            Path file = Path.of(site + exchange.getRequestURI().getPath());
            boolean hasBody =
                    Files.isRegularFile(file) && exchange.getRequestMethod().equals("GET");
            exchange.sendResponseHeaders(Files.exists(file) ? 200 : 404, hasBody ? 0 : -1);
            if (hasBody) {
                Files.copy(file, exchange.getResponseBody());
            }
            exchange.close();
        });
        server.start();
        t.env("HELM_PLUGINS", t.folder().resolve("my plugins"));
        t.env("DEPLOY_HELM_BINARY", "");
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @ParameterizedTest
    @EnumSource
    void deploysWithTheNamespaceContextAndKubeconfigThatHelmWasGiven(Helm helm) throws Exception {
        install(helm).args("--version", "v" + Archives.VERSION).succeeds();
        String context = t.kubectl("config", "current-context").strip();
        Path kubeconfig = Files.copy(Sandbox.kubeconfig(), t.folder().resolve("kubeconfig"));
        t.kubectl("--kubeconfig", kubeconfig, "config", "rename-context", context, "other");
        t.kubectl("--kubeconfig", kubeconfig, "config", "unset", "current-context");
        Chart chart = t.chart(configMap("settings", "{{ .Capabilities.HelmVersion.Version | trunc 2 }}"));
        Object[] cluster = {"--kubeconfig", kubeconfig, "--kube-context", "other"};
        t.command(helm.binary(), "plugin", "update", "deploy").succeeds();

        t.helm(helm, "deploy", "plan", "r", chart, "--detailed-exitcode")
                .args(cluster)
                .env("KUBECONFIG", "/dev/null")
                .start()
                .exits(2);
        t.helm(helm, "deploy", "upgrade", "--install", "r", chart)
                .args(cluster)
                .env("KUBECONFIG", "/dev/null")
                .succeeds()
                .says("Installing r as revision 1");

        assertThat(t.get("configmap/settings").path("data").toString()).contains(helm == Helm.HELM3 ? "v3" : "v4");
    }

    @Test
    void anArchiveThatDoesNotMatchItsChecksumIsNotUnpacked() throws Exception {
        Files.writeString(checksum, "0".repeat(64));

        install(Helm.HELM4).fails().says("does not match its checksum");

        t.helm(Helm.HELM4, "deploy", "plan", "r", "chart").fails().says("the plugin's download did not finish");
    }

    @Test
    void aSignalThatEndsOnlyHelmStillCancelsAndRollsBackTheRun() throws Exception {
        install(Helm.HELM3).succeeds();
        t.helm(Helm.HELM3, "deploy", "install", "r", t.chart(configMap("settings", "1")))
                .succeeds();
        Run run = t.helm(Helm.HELM3, "deploy", "upgrade", "r", t.chart(deployment("web", "404")), "--atomic")
                .args("--failure-grace=5m")
                .start();
        t.until("it has applied", () -> t.exists("deployment/web"));

        run.signal("TERM").finish();

        t.until("it has rolled back", () -> run.stderr().contains("a rollback to revision 1, now runs"));
        assertThat(t.exists("deployment/web")).isFalse();
    }

    private Command install(Helm helm) {
        String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/deploy.git";
        Command install = t.command(helm.binary(), "plugin", "install", url);
        return helm == Helm.HELM4 ? install.args("--verify=false") : install;
    }
}
