package deploy.helm;

import deploy.util.DeployException;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Passes bytes to one run of Helm under a file name. Each named pipe lies in a folder that only the user can enter, and
 * its content is never on disk, even after a kill.
 */
final class NamedPipes implements AutoCloseable {
    /** Runs once a reader has opened the pipe and the pipe's name is gone, before the reader gets any content. */
    interface OnOpen {
        void run(Path pipe) throws IOException;
    }

    private final Map<Path, String> displayNames = new HashMap<>();
    private boolean closed;

    /** @param displayName what error messages call the content */
    String serve(byte[] content, String displayName) {
        try {
            return serve(content, displayName, pipe -> {}).toString();
        } catch (IOException e) {
            throw new DeployException(
                    "cannot pass " + displayName + " to Helm through the temporary folder: " + e.getMessage(), e);
        }
    }

    /** Serves the first reader only. The pipe's folder is deleted on {@link #close}, with all that is in it. */
    Path serve(byte[] content, String displayName, OnOpen onOpen) throws IOException {
        Path pipe = Files.createTempDirectory("deploy-").toAbsolutePath().resolve("pipe");
        displayNames.put(pipe, displayName);
        try {
            if (new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor() != 0) {
                throw new IOException("mkfifo failed in " + pipe.getParent());
            }
        } catch (InterruptedException e) {
            throw new StopSignal.Cancelled("an interrupt");
        }
        Parallel.background(() -> write(pipe, content, onOpen));
        return pipe;
    }

    /** A regular file, for content that holds no secret and is read more than once. */
    Path plainFile(byte[] content) throws IOException {
        Path file = Files.createTempDirectory("deploy-").toAbsolutePath().resolve("file");
        displayNames.put(file, file.toString());
        return Files.write(file, content);
    }

    /** Helm's message, with the path of each pipe replaced by its display name. */
    String withDisplayNames(String message) {
        String replaced = message;
        for (Map.Entry<Path, String> pipe : displayNames.entrySet()) {
            replaced = replaced.replace(pipe.getKey().toString(), pipe.getValue());
        }
        return replaced;
    }

    private void write(Path pipe, byte[] content, OnOpen onOpen) {
        try (OutputStream out = Files.newOutputStream(pipe, StandardOpenOption.WRITE)) {
            try {
                opened(pipe, onOpen);
            } finally {
                // The content is written even after an error, since Helm would read an empty pipe as empty values.
                out.write(content);
            }
        } catch (IOException e) {
            // Helm ended before it read everything. Its own error is the one to show.
        }
    }

    private synchronized void opened(Path pipe, OnOpen onOpen) throws IOException {
        if (!closed) {
            Files.delete(pipe);
            onOpen.run(pipe);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        for (Path pipe : displayNames.keySet()) {
            // Opening the pipe releases a writer that is still waiting for Helm.
            try (RandomAccessFile unused = new RandomAccessFile(pipe.toFile(), "rw");
                    Stream<Path> files = Files.walk(pipe.getParent())) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            } catch (IOException e) {
                // The files that are left hold no secret.
            }
        }
    }
}
