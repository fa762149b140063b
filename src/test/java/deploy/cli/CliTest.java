package deploy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.action.RunResult;
import deploy.helm.HelmRunner;
import deploy.kube.Transport;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.release.lock.LockTiming;
import deploy.report.Event;
import deploy.report.Events;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import deploy.util.TerminalPrompt;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Whole runs against a cluster without releases. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CliTest {
    private static final HelmRunner HELM = new HelmRunner() {
        @Override
        public String binary() {
            return "helm";
        }

        @Override
        public Output run(List<String> arguments, byte[] records, Map<String, String> variables, StopSignal stop) {
            return new Output(0, "v3.19.0", "");
        }
    };

    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private PrintStream stdout = new PrintStream(output, true, UTF_8);
    private PrintStream stderr = stdout;
    private Runnable onRequest = () -> {};

    @TempDir
    Path folder;

    private final class EmptyCluster implements Transport {
        @Override
        public Response send(Request request) {
            onRequest.run();
            byte[] list = "{\"metadata\": {}, \"items\": []}".getBytes(UTF_8);
            return new Response(200, new ByteArrayInputStream(list), List.of(), Optional.empty());
        }

        @Override
        public Response stream(Request request) {
            return send(request);
        }

        @Override
        public void close() {}
    }

    private Host host(Map<String, String> environment, boolean terminal) {
        return new Host(
                HELM,
                environment,
                InputStream.nullInputStream(),
                new Host.Outlet(stdout, false),
                new Host.Outlet(stderr, terminal),
                Clock.systemUTC(),
                LockTiming.STANDARD,
                unused -> {
                    unused.close();
                    return new EmptyCluster();
                });
    }

    private Cli cli() {
        // The connection is built and never used.
        return new Cli(host(Map.of("KUBECONFIG", "/dev/null", "HELM_KUBEAPISERVER", "http://cluster.invalid"), false));
    }

    private int run(Cli cli, String line) {
        return cli.run(List.of(line.replace("DIR", folder.toString()).split(" ")));
    }

    private JsonNode report() throws IOException {
        return Json.parse(Files.readString(folder.resolve("report.json")));
    }

    @Test
    void aBadCommandLineStillGetsItsReports() throws IOException {
        assertThat(run(cli(), "upgrade r c --nope --report DIR/report.json --junit DIR/new/junit.xml"))
                .isEqualTo(1);
        assertThat(report().at("/error").asString()).isEqualTo("unknown flag: --nope");
        assertThat(folder.resolve("new/junit.xml")).content().contains("unknown flag: --nope");
    }

    @Test
    void anUninstallReportsEachRelease() throws IOException {
        assertThat(run(cli(), "uninstall a b c --ignore-not-found --report DIR/report.json"))
                .isZero();
        assertThat(report().at("/release").asString()).isEqualTo("a");
        assertThat(report().at("/releases").findValuesAsString("release")).containsExactly("a", "b", "c");
        assertThat(report().at("/releases").findValuesAsString("outcome")).containsOnly("uninstalled");
    }

    @Test
    void aReportIsWrittenThroughALink() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("report.json"));
        run(cli(), "wait r --report DIR/link");
        assertThat(link).isSymbolicLink();
        assertThat(report().at("/error").asString()).isEqualTo("release: not found");
    }

    @Test
    void aPipeGetsOneReport() throws Exception {
        Path pipe = folder.resolve("report.json");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        Supplier<Integer> exitCode = Parallel.start(() -> run(cli(), "wait r --report DIR/report.json"));
        assertThat(report().at("/error").asString()).isEqualTo("release: not found");
        assertThat(exitCode.get()).isEqualTo(1);
    }

    @Test
    void anEndlessPolicyFileIsRefused() {
        assertThat(run(cli(), "wait r --policy /dev/zero")).isEqualTo(1);
        assertThat(output.toString(UTF_8)).contains("/dev/zero", "MiB").doesNotContain("internal error");
    }

    @Test
    void aSignalEndsARunWhoseOutputNobodyReads() throws IOException {
        FullPipe pipe = new FullPipe();
        stdout = pipe.stream();
        stderr = pipe.stream();
        Cli cli = cli();
        AtomicBoolean sent = new AtomicBoolean();
        onRequest = () -> {
            if (!sent.getAndSet(true)) {
                cli.signal("SIGTERM");
            }
        };
        assertThat(run(cli, "uninstall a b --ignore-not-found --debug --report DIR/report.json"))
                .isEqualTo(1);
        assertThat(report().at("/error").asString()).contains("received SIGTERM");
        assertThat(cli.signal("SIGTERM")).isTrue();
        pipe.startReading();
    }

    @Test
    void aRunFinishesItsWorkBeforeAnyoneReadsAndLosesNothing() throws Exception {
        FullPipe pipe = new FullPipe();
        stderr = pipe.stream();
        CompletableFuture<Void> askedCluster = new CompletableFuture<>();
        onRequest = () -> askedCluster.complete(null);
        Supplier<Integer> exitCode = Parallel.start(() -> run(cli(), "wait r -v 1"));
        askedCluster.join();
        pipe.startReading();
        assertThat(exitCode.get()).isEqualTo(1);
        assertThat(pipe.text()).startsWith("Warning: -v has no effect").endsWith("Error: release: not found\n");
    }

    @Test
    void debugShowsOurMessagesAndNoLibrarys() {
        onRequest = () -> {
            LoggerFactory.getLogger(CliTest.class).debug("ours");
            LoggerFactory.getLogger("io.fabric8.kubernetes.client.http.HttpLoggingInterceptor")
                    .error("Bearer token");
        };
        run(cli(), "wait r");
        assertThat(output.toString(UTF_8)).doesNotContain("debug");
        run(cli(), "wait r --debug");
        assertThat(output.toString(UTF_8))
                .contains("debug: ours", "debug: GET /api/v1/")
                .doesNotContain("Bearer");
    }

    @Test
    void aDebugMessageIsRedactedWhicheverRunKnowsTheSecret() {
        List<Event> shown = new ArrayList<>();
        Events other = new Events(List.of(shown::add));
        other.redactor().learn(List.of(KubeObject.of(Json.parse("""
                {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "db"}, "stringData": {"key": "hunter22"}}"""))));
        onRequest =
                () -> LoggerFactory.getLogger(CliTest.class).debug("login {}", "hunter22", new IOException("hunter22"));
        DebugLog.attach(other);
        run(cli(), "wait r --debug");
        DebugLog.detach(other);
        assertThat(List.of(output.toString(UTF_8), shown.toString()))
                .allSatisfy(text -> assertThat(text)
                        .contains("login ***", "IOException: ***")
                        .doesNotContain("hunter22"));
    }

    @Test
    void debugShowsTheStackTraceOfAnInternalErrorAmongTheCauses() {
        onRequest = () -> {
            RuntimeException bug = new IllegalStateException("a bug", new IOException("token: abc"));
            throw Failure.of(
                    new RunResult.Failed(new DeployException("it failed", DeployException.of(bug)), ""), "r", "atomic");
        };
        run(cli(), "wait r");
        assertThat(output.toString(UTF_8)).isEqualTo("Error: it failed\n");
        run(cli(), "wait r --debug");
        assertThat(output.toString(UTF_8))
                .contains("IllegalStateException: a bug\n    at deploy.cli.CliTest", "Caused by: java.io.IOException")
                .doesNotContain("token: abc");
    }

    @Test
    void theLiveTableLeavesTheScreenWhileAPluginPrompts() {
        WaitCommand command = new WaitCommand();
        Outputs outputs =
                new Outputs(host(Map.of(), true), command, new ParsedFlags(command.spec(), List.of(), Map.of()));
        Event progress = new Event.Progress(
                List.of(new Event.Row(new ObjectId("apps", "Deployment", "prod", "web"), "0/1", "", Duration.ZERO)));
        outputs.events().emit(progress);
        TerminalPrompt.register(outputs);
        TerminalPrompt prompt = TerminalPrompt.begin();
        TerminalPrompt.unregister(outputs);
        outputs.events().emit(progress);
        outputs.deliver(() -> false);
        assertThat(output.toString(UTF_8)).containsOnlyOnce("WAITING FOR").endsWith("\033[J");

        prompt.end();
        output.reset();
        outputs.events().emit(progress);
        outputs.deliver(() -> false);
        assertThat(output.toString(UTF_8)).contains("WAITING FOR");
    }
}
