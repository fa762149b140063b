package deploy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What needs a process of its own. */
@Timeout(120)
class MainTest {
    @TempDir
    Path folder;

    /** Runs a shell script in which {@code deploy} is the main class. Returns stdout and stderr. */
    private String shell(String script) throws Exception {
        String deploy =
                "deploy() { \"$JAVA\" -XX:-UsePerfData -XX:TieredStopAtLevel=1 $OPTIONS deploy.cli.Main \"$@\"; }; ";
        ProcessBuilder builder = new ProcessBuilder("/bin/sh", "-c", deploy + script)
                .directory(folder.toFile())
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().put("JAVA", System.getProperty("java.home") + "/bin/java");
        builder.environment()
                .put(
                        "CLASSPATH",
                        Stream.of(System.getProperty("java.class.path").split(":"))
                                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                                .collect(Collectors.joining(":")));
        return new String(builder.start().getInputStream().readAllBytes(), UTF_8);
    }

    @Test
    void aReportThatDoesNotFitIsNotLeftInPart() throws Exception {
        Files.writeString(folder.resolve("step.md"), "an earlier step\n");
        String output = shell(
                "ulimit -f 2; export GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=step.md; deploy wait r --report report.json --"
                        + "x".repeat(5000));
        assertThat(output)
                .contains("Warning: cannot write report.json: ", "Warning: cannot write step.md: ", "was not written");
        assertThat(folder.resolve("report.json")).doesNotExist();
        assertThat(folder.resolve("step.md")).hasContent("an earlier step");
    }

    @Test
    void aReportToStdoutKeepsWhatIsAlreadyThere() throws Exception {
        shell("echo before >log; deploy wait r --nope --report /dev/stdout >>log");
        assertThat(folder.resolve("log")).content().startsWith("before\n{").containsOnlyOnce("outcome");
    }

    @Test
    void logbackIsLoadedOnlyForDebugAndShowsNeitherTokenNorBody() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("{\"metadata\": {\"uid\": \"in-body\"}, \"items\": []}".getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        try {
            String run =
                    "OPTIONS=-Xlog:class+load:file=classes; deploy wait r --kubeconfig /dev/null --kube-token in-header"
                            + " --kube-apiserver http://127.0.0.1:"
                            + server.getAddress().getPort();
            assertThat(shell(run)).isEqualTo("Error: release: not found\n");
            assertThat(hasLoaded("org.slf4j.LoggerFactory")).isTrue();
            assertThat(hasLoaded("ch.qos.logback")).isFalse();

            String output = shell(run + " --debug");
            assertThat(output).startsWith("debug: ").contains("GET /api/v1/").doesNotContain("in-header", "in-body");
            assertThat(hasLoaded("ch.qos.logback")).isTrue();
        } finally {
            server.stop(0);
        }
    }

    private boolean hasLoaded(String name) throws IOException {
        return Files.readString(folder.resolve("classes")).contains(name);
    }
}
