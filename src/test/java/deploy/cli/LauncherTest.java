package deploy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The launcher, in a folder whose name has spaces, between scripts that stand in for Helm and Java. */
@ParameterizedClass
@ValueSource(strings = {"/bin/dash", "/bin/bash"})
@Timeout(120)
class LauncherTest {
    private static final String ECHO = "printf '[%s]' \"$@\"";

    private record Result(int code, String stdout, String stderr) {}

    private final String shell;
    private final Map<String, String> environment = new HashMap<>();
    private Path home;
    private Path launcher;

    LauncherTest(String shell) {
        this.shell = shell;
    }

    @BeforeEach
    void install(@TempDir Path folder) throws IOException {

        home = folder.toRealPath().resolve("my tools");
        launcher = executable("deploy/bin/deploy", Files.readString(Path.of("src/main/dist/bin/deploy")));
        executable("deploy/libexec/relay-signals", Files.readString(Path.of("src/main/dist/libexec/relay-signals")));
        script("jdk/bin/java", "printf java; " + ECHO);
        script("real/helm", "printf helm; " + ECHO);
        // The machine's own Helm must stay out of reach.
        Files.createDirectories(home.resolve("system"));
        for (String program : List.of("readlink", "env", "cat", "sleep", "grep", "cut", "mktemp", "rm")) {
            Path found = Stream.of("/usr/bin", "/bin")
                    .map(bin -> Path.of(bin, program))
                    .filter(Files::exists)
                    .findFirst()
                    .orElseThrow();
            Files.createSymbolicLink(home.resolve("system").resolve(program), found);
        }
        environment.put("PATH", home + "/first:" + home + "/real:" + home + "/system");
        environment.put("JAVA_HOME", home + "/jdk");
        assumeTrue(Files.isExecutable(Path.of(shell)), shell + " is not installed");
    }

    /** JUnit would warn of each link that points out of the temporary folder. */
    @AfterEach
    void removeLinks() throws IOException {
        try (Stream<Path> links = Files.list(home.resolve("system"))) {
            for (Path link : links.toList()) {
                Files.delete(link);
            }
        }
    }

    @Test
    void ourCommandIsFoundBehindFlagsAndPutFirst() throws Exception {
        assertThat(run("--kube-context", "install", "--debug", "-n", "list", "upgrade", "a b", "")
                        .stdout())
                .contains("[-Ddeploy.helm=" + home + "/real/helm]")
                .endsWith("[" + home
                        + "/deploy/lib/deploy.jar][upgrade][--kube-context][install][--debug][-n][list][a b][]");
        assertThat(run("-nx", "--qps=5", "del", "r").stdout()).endsWith("[del][-nx][--qps=5][r]");
    }

    @ParameterizedTest
    @CsvSource({
        "v4.2.0, list --all -A, [list][-A]",
        "v4.2.0, ls -aq --filter data, [ls][-q][--filter][data]",
        "v4.2.0, -n data list -a -ndata, [-n][data][list][-ndata]",
        "v4.2.0, repo add --no-update a b, [repo][add][a][b]",
        "v4.2.0, status r --show-resources, [status][r]",
        "v4.2.0, list --all=true --all-namespaces, [list][--all-namespaces]",
        "v4.2.0, status r --show-desc=true, [status][r]",
        "v4.2.0, get values r -a, [get][values][r][-a]",
        "v3.19.0, list -aq --all, [list][-aq][--all]"
    })
    void helm4DoesNotGetTheFlagsThatItHasDropped(String version, String words, String passed) throws Exception {
        script("real/helm", "[ \"$1\" != version ] || { echo " + version + "; exit; }; " + ECHO);

        assertThat(run(words.split(" ")).stdout()).isEqualTo(passed);
    }

    @Test
    void otherCommandsKeepTheirArgumentsStreamsAndExitCode() throws Exception {
        script("real/helm", ECHO + "; cat; echo \"locale ${LC_ALL:-unset}\" >&2; exit 7");
        assertThat(run("-n", "upgrade", "diff", "upgrade", "a b", "", "*"))
                .isEqualTo(new Result(7, "[-n][upgrade][diff][upgrade][a b][][*]input", "locale unset\n"));
    }

    @Test
    void itsOwnRuntimeBeatsJavaHome() throws Exception {
        script("deploy/runtime/bin/java", "printf own; " + ECHO);

        assertThat(run("wait", "r").stdout()).startsWith("own").endsWith("[deploy/deploy.cli.Main][wait][r]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.8.0_452-b09", "9+181", "11.0.27+6", "16"})
    void aJavaThatIsTooOldGetsOneLine(String version) throws Exception {
        script("jdk/bin/java", "echo 'openjdk full version \"" + version + "\"' >&2");

        assertThat(run("--version").stderr()).hasLineCount(1).contains("too old", "Java 17");
    }

    @Test
    void optionsForOtherJvmsAreSetAside() throws Exception {
        environment.put("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC");
        script("jdk/bin/java", "echo \"${JAVA_TOOL_OPTIONS-unset} $DEPLOY_SAVED_JAVA_TOOL_OPTIONS\"");

        assertThat(run("wait", "r").stdout()).isEqualTo("unset -XX:+UseG1GC\n");
    }

    @Test
    void javaGetsTmpdirIfItIsAFolder() throws Exception {
        environment.put("TMPDIR", home.toString());
        assertThat(run("wait", "r").stdout()).contains("[-Djava.io.tmpdir=" + home + "]");
        environment.put("TMPDIR", home + "/missing");
        assertThat(run("wait", "r").stdout()).startsWith("java").doesNotContain("java.io.tmpdir");
    }

    @Test
    void stdinReachesJavaUnreadSoThatALoginPluginCanPrompt() throws Exception {
        script("jdk/bin/java", "cat");
        assertThat(run("upgrade", "r", "c").stdout()).isEqualTo("input");
    }

    @Test
    void aSignalReachesHelm() throws Exception {
        script("real/helm", "trap 'exit 42' TERM; echo; while sleep 0.1; do :; done");
        Process process = start(launcher.toString(), "test", "r");
        assertThat(process.getInputStream().read()).isEqualTo('\n');
        process.toHandle().destroy();
        assertThat(process.waitFor()).isEqualTo(42);
    }

    @Test
    void theVersionCommandIsHelmsAndTheFlagIsOurs() throws Exception {
        assertThat(run("version", "--short").stdout()).isEqualTo("helm[version][--short]");
        assertThat(run("--version").stdout()).startsWith("java").endsWith("[--version]");
    }

    @Test
    void theFlagBeatsTheVariableWhichBeatsPath() throws Exception {
        environment.put(
                "DEPLOY_HELM_BINARY", script("b/helm", "printf b; " + ECHO).toString());
        assertThat(run("list").stdout()).isEqualTo("b[list]");
        assertThat(run("list", "--helm-binary", home + "/real/helm").stdout()).isEqualTo("helm[list]");
    }

    @Test
    void linkedAsHelmItStillFindsTheRealOne() throws Exception {
        Files.createDirectories(home.resolve("first"));
        launcher = Files.createSymbolicLink(home.resolve("first/helm"), launcher);
        assertThat(run("list").stdout()).isEqualTo("helm[list]");
        assertThat(run("install", "r", "c", "--description", "try -h first").stdout())
                .contains("[-Ddeploy.helm=" + home + "/real/helm]", home + "/deploy/lib/deploy.jar");
        assertThat(run("list", "--helm-binary=" + launcher).stderr()).contains("is not Helm");
    }

    @Test
    void aWrapperThatCallsUsBackIsStopped() throws Exception {
        script("first/helm", "exec '" + launcher + "' \"$@\"");
        Result result = run("list");
        assertThat(result.code()).isEqualTo(1);
        assertThat(result.stderr()).contains("calls deploy again", "DEPLOY_HELM_BINARY");
    }

    @Test
    void aMissingHelmOrJavaGetsOneLineThatSaysWhatToInstall() throws Exception {
        Files.delete(home.resolve("real/helm"));
        assertThat(run("upgrade", "r", "c").stderr()).hasLineCount(1).contains("Install Helm 3.14 or later");
        assertThat(run("upgrade", "--help").code()).isZero();
        Files.delete(home.resolve("jdk/bin/java"));
        assertThat(run("--version").stderr()).hasLineCount(1).contains("Install Java 17");
    }

    /** The plugin asks the program in HELM_SECRETS_HELM_PATH for its version, then has it run the wrapped command. */
    @Test
    void anUpgradeThroughHelmSecretsComesBack() throws Exception {
        script("real/helm", """
                [ "$1" = secrets ] || { echo v4.2.0; exit; }
                shift
                "$HELM_SECRETS_HELM_PATH" version --short && "$HELM_SECRETS_HELM_PATH" "$@"
                """);
        assertThat(run("secrets", "upgrade", "r", "c").stdout())
                .startsWith("v4.2.0\njava")
                .endsWith("[upgrade][r][c]");
    }

    /** Helm dies of the signal if it gets one, and the plugin cleans up only after the run has ended. */
    @ParameterizedTest
    @CsvSource({"false, /proc/", "true, /proc/", "true, /no-proc-as-on-macos/"})
    void aSignalReachesTheRunBehindHelmSecretsAndThePluginIsWaitedFor(boolean helmDies, String proc) throws Exception {
        Path relay = home.resolve("deploy/libexec/relay-signals");
        Files.writeString(relay, Files.readString(relay).replace("/proc/", proc));
        Path decrypted = Files.writeString(home.resolve("secrets.yaml.dec"), "");
        script("plugin", "\"$HELM_SECRETS_HELM_PATH\" upgrade; sleep 0.3; rm '" + decrypted + "'; exit 1");
        script("real/helm", "[ \"$1\" = secrets ] || exit 0; export HELM_PID=$$; '" + home + "/plugin'; exit");
        script(
                "jdk/bin/java",
                "[ \"$1\" != -fullversion ] || exit 0; trap '%s echo undone; exit 1' TERM; echo; while sleep 0.1; do :; done"
                        .formatted(helmDies ? "kill $HELM_PID;" : ""));
        Process process = start(launcher.toString(), "secrets", "upgrade", "r", "c");
        assertThat(process.getInputStream().read()).isEqualTo('\n');

        process.toHandle().destroy();

        assertThat(process.waitFor()).isOne();
        assertThat(decrypted).doesNotExist();
        assertThat(finish(process).stdout()).isEqualTo("undone\n");
    }

    @Test
    void aCommandThatHelmLacksIsOursToAnswer() throws Exception {
        script(
                "real/helm",
                "case $1 in help) echo \"Unknown help topic [$2]\" >&2 ;; *) printf 'list\\n:4\\n' ;; esac");

        assertThat(run("-n", "diff", "diff", "upgrade", "r", "c").stdout())
                .endsWith("deploy.jar][diff][-n][diff][upgrade][r][c]");
        assertThat(run("plna", "r").stdout()).endsWith("deploy.jar][--unknown][plna][list]");
    }

    private Result run(String... words) throws Exception {
        return finish(start(
                Stream.concat(Stream.of(launcher.toString()), Stream.of(words)).toArray(String[]::new)));
    }

    private Process start(String... words) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(shell)
                .redirectInput(Files.writeString(home.resolve("stdin"), "input").toFile());
        builder.command().addAll(List.of(words));
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder.start();
    }

    private static Result finish(Process process) throws Exception {
        String stdout = new String(process.getInputStream().readAllBytes(), UTF_8);
        String stderr = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new Result(process.waitFor(), stdout, stderr);
    }

    private Path script(String path, String body) throws IOException {
        return executable(path, "#!/bin/sh\n" + body + "\n");
    }

    private Path executable(String path, String text) throws IOException {
        Path file = home.resolve(path);
        Files.createDirectories(file.getParent());
        return Files.setPosixFilePermissions(
                Files.writeString(file, text), PosixFilePermissions.fromString("rwx------"));
    }
}
