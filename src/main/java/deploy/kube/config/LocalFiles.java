package deploy.kube.config;

import deploy.util.DeployException;
import deploy.util.LimitedInput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the files that a connection needs, saying on failure what the file was for. */
final class LocalFiles {
    private static final int MAX_BYTES = 32 << 20;

    private LocalFiles() {}

    static Path path(String name) {
        try {
            return Path.of(name);
        } catch (InvalidPathException e) {
            throw new DeployException("cannot use " + name + " as a file name: " + e.getReason(), e);
        }
    }

    static byte[] read(Path file, String purpose) {
        try (InputStream in = Files.newInputStream(file)) {
            return LimitedInput.readAll(in, MAX_BYTES, purpose + " " + file);
        } catch (IOException e) {
            throw new DeployException("cannot read " + purpose + " " + file + ": " + reason(e), e);
        }
    }

    static String readTrimmed(Path file, String purpose) {
        return new String(read(file, purpose), StandardCharsets.UTF_8).strip();
    }

    private static String reason(IOException e) {
        if (e instanceof NoSuchFileException) {
            return "no such file or directory";
        }
        return e instanceof AccessDeniedException ? "permission denied" : String.valueOf(e.getMessage());
    }
}
