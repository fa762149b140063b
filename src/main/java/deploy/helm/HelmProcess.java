package deploy.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.DeployException;
import deploy.util.LimitedInput;
import deploy.util.Lists;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Runs the user's Helm with the memory driver, so that it can neither read nor write the cluster's release records. */
public record HelmProcess(String binary, Map<String, String> environment) implements HelmRunner {
    private static final int MAX_STDOUT = 64 << 20;
    private static final int MAX_STDERR = 16 << 20;

    @Override
    public Output run(List<String> arguments, byte[] records, Map<String, String> variables, StopSignal stop) {
        ProcessBuilder builder = new ProcessBuilder(Lists.concat(List.of(binary), arguments));
        builder.environment().clear();
        builder.environment().putAll(environment);
        builder.environment().putAll(variables);
        // Helm's debug output quotes rendered Secrets.
        builder.environment().put("HELM_DEBUG", "false");
        MemoryDriver.select(builder.environment());
        try (NamedPipes pipes = new NamedPipes()) {
            byte[] stdin = {};
            try {
                MemoryDriver.serve(records, pipes, builder.environment());
            } catch (IOException noTemporaryFolder) {
                // On a read-only file system the history goes through stdin. Only a nested Helm fails that way.
                builder.environment().put(MemoryDriver.DATA, "/dev/stdin");
                stdin = records;
            }
            return run(builder, stdin, stop);
        }
    }

    static Output run(ProcessBuilder builder, byte[] stdin, StopSignal stop) {
        try {
            return finish(builder.start(), stdin, stop);
        } catch (IOException e) {
            throw new DeployException("cannot run Helm: " + e.getMessage(), e);
        }
    }

    /** Feeds Helm or a post-renderer, and waits for its output. */
    static Output finish(Process process, byte[] stdin, StopSignal stop) {
        try {
            Parallel.background(() -> feed(process.getOutputStream(), stdin));
            Supplier<String> stdout =
                    Parallel.start(() -> read(process, process.getInputStream(), MAX_STDOUT, "the rendered chart"));
            Supplier<String> stderr =
                    Parallel.start(() -> read(process, process.getErrorStream(), MAX_STDERR, "Helm's stderr"));
            while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
                stop.check();
            }
            return new Output(process.exitValue(), stdout.get(), stderr.get());
        } catch (InterruptedException e) {
            throw new StopSignal.Cancelled("an interrupt");
        } finally {
            kill(process);
        }
    }

    private static void feed(OutputStream stdin, byte[] content) {
        try (stdin) {
            stdin.write(content);
        } catch (IOException endedWithoutReading) {
            // Helm's exit code and stderr explain why.
        }
    }

    private static String read(Process process, InputStream stream, int limit, String source) {
        try {
            return new String(LimitedInput.readAll(stream, limit, source), UTF_8);
        } catch (DeployException e) {
            kill(process);
            throw e;
        }
    }

    /** Kills through the handle, because Process.destroy also closes the stream that another thread is reading. */
    private static void kill(Process process) {
        if (process.isAlive()) {
            List<ProcessHandle> plugins = process.descendants().toList();
            process.toHandle().destroyForcibly();
            plugins.forEach(ProcessHandle::destroy);
        }
    }
}
