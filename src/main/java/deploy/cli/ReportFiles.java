package deploy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import deploy.report.Summary;
import deploy.util.DeployException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The files of --report, --junit and GitHub's step summary. A file gets a whole report or none. It is written in place,
 * since a rename would break a link or a bind mount, and would need a writable folder.
 */
final class ReportFiles {
    private final Consumer<String> warn;
    private final List<Consumer<Summary>> writers = new CopyOnWriteArrayList<>();
    private final List<Runnable> streamWrites = new ArrayList<>();

    ReportFiles(Consumer<String> warn) {
        this.warn = warn;
    }

    /** Writes the placeholder now, so that a bad path stops the run before it starts, and no earlier report stays. */
    void add(String file, Function<Summary, String> format, Summary placeholder) {
        if (file.isEmpty()) {
            return;
        }
        Path path = Path.of(file).toAbsolutePath();
        try {
            Path folder = path.getParent();
            if (folder != null && !Files.exists(folder)) {
                Files.createDirectories(folder);
            }
            if (!isStream(path)) {
                replace(path, format.apply(placeholder));
            }
        } catch (IOException e) {
            throw new DeployException(cannotWrite(file, e), e);
        }
        writers.add(summary -> write(file, format.apply(summary), false));
    }

    /** Adds a report that is appended, because other steps of the pipeline write to the same file. */
    void addAppending(String file, Function<Summary, String> format) {
        writers.add(summary -> write(file, format.apply(summary), true));
    }

    /** Never waits for a reader: a pipe's report is put off until {@link #takeStreamWrites}. */
    void write(Summary summary) {
        writers.forEach(writer -> writer.accept(summary));
    }

    /** Hands over the pending writes to pipes and devices. Each may block until there is a reader. */
    synchronized List<Runnable> takeStreamWrites() {
        List<Runnable> taken = List.copyOf(streamWrites);
        streamWrites.clear();
        return taken;
    }

    private synchronized void write(String file, String text, boolean appends) {
        Path path = Path.of(file).toAbsolutePath();
        if (isStream(path)) {
            streamWrites.add(() -> warnOfFailure(file, () -> Files.writeString(path, text, APPEND)));
        } else if (appends) {
            warnOfFailure(file, () -> append(path, text));
        } else {
            warnOfFailure(file, () -> replace(path, text));
        }
    }

    private interface FileWrite {
        void run() throws IOException;
    }

    private void warnOfFailure(String file, FileWrite write) {
        try {
            write.run();
        } catch (IOException e) {
            warn.accept(cannotWrite(file, e) + "; the report was not written");
        }
    }

    /** Whether the path must not be truncated: a pipe, a device, or a link such as /dev/stdout. */
    private static boolean isStream(Path path) {
        boolean virtual = (path.startsWith("/dev") || path.startsWith("/proc")) && !path.startsWith("/dev/shm");
        boolean descriptor = virtual && Files.isSymbolicLink(path);
        return descriptor || (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path));
    }

    private static void replace(Path path, String text) throws IOException {
        FileChannel.open(path, CREATE, WRITE, TRUNCATE_EXISTING).close();
        try {
            append(path, text);
        } catch (IOException e) {
            // If the folder does not allow the deletion, the file stays empty.
            path.toRealPath().toFile().delete();
            throw e;
        }
    }

    private static void append(Path path, String text) throws IOException {
        try (FileChannel channel = FileChannel.open(path, CREATE, APPEND)) {
            long before = channel.size();
            try {
                for (ByteBuffer bytes = UTF_8.encode(text); bytes.hasRemaining(); ) {
                    channel.write(bytes);
                }
            } catch (IOException e) {
                channel.truncate(before);
                throw e;
            }
        }
    }

    private static String cannotWrite(String file, IOException error) {
        String reason = error instanceof FileSystemException fault ? fault.getReason() : error.getMessage();
        String unexplained = error instanceof AccessDeniedException ? "Permission denied" : "No such file or directory";
        return "cannot write " + file + ": " + (reason == null ? unexplained : reason);
    }
}
