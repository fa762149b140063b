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
final class Pipes implements AutoCloseable {
    private final Map<Path, String> origins = new HashMap<>();

    /** @param origin what the user knows it as */
    String serve(byte[] content, String origin) {
        try {
            Path pipe = Files.createTempDirectory("deploy-").resolve("values");
            origins.put(pipe, origin);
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

    /** Helm's message, with each pipe called by its origin. */
    String translate(String message) {
        String translated = message;
        for (Map.Entry<Path, String> pipe : origins.entrySet()) {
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
        for (Path pipe : origins.keySet()) {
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
