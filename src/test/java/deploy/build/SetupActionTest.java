package deploy.build;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The GitHub Action's script, against releases on a loopback server. */
class SetupActionTest {
    @TempDir
    Path folder;

    private HttpServer server;
    private byte[] archive;
    private String checksum;

    @BeforeEach
    void publish() throws Exception {
        Files.writeString(
                Files.createDirectories(folder.resolve("deploy-1.2.3/bin")).resolve("deploy"), "the launcher");
        archive = new ProcessBuilder("tar", "-C", folder.toString(), "-czf", "-", "deploy-1.2.3")
                .start()
                .getInputStream()
                .readAllBytes();
        checksum = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(archive));
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/v1.2.3/", exchange -> {
            byte[] body = exchange.getRequestURI().getPath().endsWith(".sha256")
                    ? (checksum + "  archive\n").getBytes(StandardCharsets.UTF_8)
                    : archive;
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void putsACheckedVersionOnPath() throws Exception {
        assertThat(download("v1.2.3", "")).isEmpty();
        assertThat(download("1.2.3", checksum)).isEmpty();

        assertThat(onPath())
                .hasSize(2)
                .allSatisfy(bin -> assertThat(Path.of(bin, "deploy")).hasContent("the launcher"));
    }

    @Test
    void refusesAnArchiveThatDoesNotMatch() throws Exception {
        assertThat(download("1.2.3", "0".repeat(64))).contains("does not match its checksum");
        archive[archive.length - 1]++;
        assertThat(download("1.2.3", "")).contains("does not match its checksum");

        assertThat(onPath()).isEmpty();
    }

    @Test
    void namesAVersionThatIsMissingOrMalformed() throws Exception {
        assertThat(download("9.9.9", "")).contains("cannot download deploy-9.9.9-");
        assertThat(download("../1.2.3", "")).contains("version must be");

        assertThat(onPath()).isEmpty();
    }

    /** Returns what it printed, which it does only when it fails. */
    private String download(String version, String sha256) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(".github/actions/setup/download").redirectErrorStream(true);
        builder.environment().keySet().retainAll(List.of("PATH"));
        builder.environment()
                .putAll(Map.of(
                        "VERSION",
                        version,
                        "SHA256",
                        sha256,
                        "RELEASES",
                        "http://127.0.0.1:" + server.getAddress().getPort(),
                        "RUNNER_TEMP",
                        folder.toString(),
                        "GITHUB_PATH",
                        folder.resolve("path").toString()));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).isEqualTo(output.isEmpty() ? 0 : 1);
        return output;
    }

    private List<String> onPath() throws IOException {
        return Files.exists(folder.resolve("path")) ? Files.readAllLines(folder.resolve("path")) : List.of();
    }
}
