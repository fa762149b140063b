package deploy.e2e;

import static deploy.e2e.Manifests.configMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The release archive, unpacked where a user might put it. */
class ArchiveIT {
    @RegisterExtension
    final Scenario t = new Scenario();

    private Path home;

    @BeforeEach
    void unpack() throws Exception {
        String name = "deploy-" + System.getProperty("project.version");
        Path folder = Files.createDirectory(t.folder().resolve("my tools"));
        t.command("tar", "-xzf", Path.of("target", name + ".tar.gz").toAbsolutePath(), "-C", folder)
                .succeeds();
        home = folder.resolve(name);
    }

    @Test
    void runsThroughASymlinkFromAPathWithSpaces() throws Exception {
        Path link = Files.createSymbolicLink(t.folder().resolve("deploy"), home.resolve("bin/deploy"));

        t.command(link, "install", Scenario.RELEASE, t.chart(configMap("settings", "1")), "-n", t.namespace())
                .succeeds();

        assertThat(t.exists("configmap/settings")).isTrue();
    }

    @Test
    void namesTheLicenceOfEveryLibrary() throws Exception {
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
}
