package deploy.e2e;

import static deploy.e2e.Manifests.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The release archives, unpacked where a user might put them. */
class ArchiveIT {

    @RegisterExtension
    final Scenario t = new Scenario();

    @Test
    void thePlainOneRunsThroughASymlinkFromAPathWithSpaces() throws Exception {
        Path link = Files.createSymbolicLink(
                t.folder().resolve("deploy"), unpack(Archives.PLAIN).resolve("bin/deploy"));

        t.command(link, "install", Scenario.RELEASE, t.chart(configMap("settings", "1")), "-n", t.namespace())
                .succeeds();

        assertThat(t.exists("configmap/settings")).isTrue();
    }

    @Test
    void theSelfContainedOnePassesTheSmokeTest() throws Exception {
        t.command(Path.of("scripts/smoke").toAbsolutePath(), Archives.selfContained())
                .succeeds();
    }

    @Test
    void theSelfContainedOneRunsReadOnlyWithLittleAddressSpaceAndAnotherJvmsOptions() throws Exception {
        String confined = """
                for folder in / /tmp "$PWD"; do
                  mount --bind "$folder" "$folder" && mount -o remount,bind,ro "$folder"
                done
                ulimit -v 4194304
                exec "$@"
                """;
        Path launcher = unpack(Archives.selfContained()).resolve("bin/deploy");

        Run run = t.command("unshare", "--mount", "sh", "-ec", confined, "sh", launcher)
                .args("install", Scenario.RELEASE, t.chart(configMap("settings", "1")), "-n", t.namespace())
                .env("JAVA_HOME", "/nowhere")
                .env("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC")
                .succeeds();

        assertThat(run.stderr()).doesNotContain("Picked up");
        assertThat(t.exists("configmap/settings")).isTrue();
    }

    @Test
    void aCrashOfTheJvmLeavesNoFileAndDoesNotQuoteTheCommandLine() throws Exception {
        Path empty = Files.createDirectory(t.folder().resolve("empty"));
        Run run = t.command("env", "--chdir", empty, Scenario.LAUNCHER, "install", Scenario.RELEASE)
                .args(t.chart(Manifests.deployment("web", "404")), "-n", t.namespace(), "--set=password=sesame")
                .start();
        t.until("it has applied", () -> t.exists("deployment/web"));

        assertThat(run.signal("SEGV").finish()).isNotZero();

        assertThat(empty).isEmptyDirectory();
        assertThat(run.stdout() + run.stderr()).doesNotContain("sesame");
    }

    @Test
    void namesTheLicenceOfEveryLibrary() throws Exception {
        Path home = unpack(Archives.PLAIN);
        List<String> prefixes = Files.readAllLines(home.resolve("THIRD-PARTY")).stream()
                .filter(line -> line.contains("-* "))
                .map(line -> line.substring(0, line.indexOf('*')))
                .toList();
        List<String> jars = List.of(home.resolve("lib").toFile().list((folder, name) -> !name.equals("deploy.jar")));

        assertThat(home.resolve("LICENSE")).isNotEmptyFile();
        assertThat(jars)
                .as("every jar has a line in THIRD-PARTY")
                .isNotEmpty()
                .allMatch(jar -> prefixes.stream().anyMatch(jar::startsWith));
        assertThat(prefixes)
                .as("every line in THIRD-PARTY has a jar")
                .allMatch(prefix -> jars.stream().anyMatch(jar -> jar.startsWith(prefix)));
    }

    private Path unpack(Path archive) throws Exception {
        Path folder = Files.createDirectory(t.folder().resolve("my tools"));
        t.command("tar", "-xzf", archive, "-C", folder).succeeds();
        return folder.resolve(Archives.NAME);
    }
}
