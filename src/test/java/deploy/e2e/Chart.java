package deploy.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A chart's folder. It prints as its path, so it can stand in a command line. */
public record Chart(Path folder) {
    /** One of the charts in charts-testdata. */
    public static Chart testdata(String name) {
        return new Chart(Path.of("charts-testdata", name).toAbsolutePath());
    }

    /** Writes one more file, such as {@code values.yaml} or {@code crds/widget.yaml}. */
    public Chart with(String path, String content) throws IOException {
        Path file = folder.resolve(path);
        Files.createDirectories(file.getParent());
        Files.writeString(file, content);
        return this;
    }

    @Override
    public String toString() {
        return folder.toString();
    }
}
