package deploy.helm;

import deploy.util.DeployException;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;

/** Hands bytes to one run of Helm under a file name. They go through named pipes, so no secret is ever on disk. */
final class NamedPipes implements AutoCloseable {
    private final Map<Path, String> displayNames = new HashMap<>();

    /** @param displayName what error messages call the content */
    String serve(byte[] content, String displayName) {
        try {
            Path pipe = Files.createTempDirectory("deploy-").resolve("values");
            displayNames.put(pipe, displayName);
            if (new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor() != 0) {
                throw new IOException("mkfifo failed in " + pipe.getParent());
            }
            Parallel.background(() -> write(pipe, content));
            return pipe.toString();
        } catch (IOException e) {
            throw new DeployException("cannot pass values to Helm: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            throw new StopSignal.Cancelled("an interrupt");
        }
    }

    /** Helm's message, with the path of each pipe replaced by its display name. */
    String withDisplayNames(String message) {
        String translated = message;
        for (Map.Entry<Path, String> pipe : displayNames.entrySet()) {
            translated = translated.replace(pipe.getKey().toString(), pipe.getValue());
        }
        return translated;
    }

    private static void write(Path pipe, byte[] content) {
        try {
            Files.write(pipe, content, StandardOpenOption.WRITE);
        } catch (IOException helmEndedFirst) {
            // Its own error is the one to show.
        }
    }

    @Override
    public void close() {
        for (Path pipe : displayNames.keySet()) {
            // Opening it lets go a writer that Helm never met.
            try (RandomAccessFile unused = new RandomAccessFile(pipe.toFile(), "rw")) {
                Files.delete(pipe);
                Files.delete(pipe.getParent());
            } catch (IOException e) {
                // An empty pipe in the temporary folder harms nobody.
            }
        }
    }
}
