package deploy.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The release archives that the build has made. */
final class Archives {
    static final String VERSION = System.getProperty("project.version");
    static final String NAME = "deploy-" + VERSION;
    static final Path PLAIN = Path.of("target", NAME + ".tar.gz").toAbsolutePath();

    private Archives() {}

    static Path selfContained() throws IOException {
        try (Stream<Path> files = Files.list(PLAIN.getParent())) {
            return files.filter(file -> file.getFileName().toString().startsWith(NAME + "-linux-"))
                    .findFirst()
                    .orElseThrow();
        }
    }
}
