package deploy.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.DeployException;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The user's Helm, run so that it can neither read nor write the cluster's release records. */
public record HelmProcess(String binary, Map<String, String> environment) implements HelmRunner {
    private static final int MOST_OUTPUT = 256 << 20;

    @Override
    public Output run(List<String> arguments, byte[] records, StopSignal stop) {
        List<String> command = new ArrayList<>(List.of(binary));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().clear();
        builder.environment().putAll(environment);
        // Helm's debug output quotes rendered Secrets.
        builder.environment()
                .putAll(Map.of(
                        "HELM_DRIVER", "memory", "HELM_MEMORY_DRIVER_DATA", "/dev/stdin", "HELM_DEBUG", "false"));
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new DeployException("cannot run Helm: " + e.getMessage(), e);
        }
        try {
            Parallel.background(() -> feed(process.getOutputStream(), records));
            Supplier<String> stdout = Parallel.start(() -> read(process.getInputStream()));
            Supplier<String> stderr = Parallel.start(() -> read(process.getErrorStream()));
            while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
                stop.check();
            }
            return new Output(process.exitValue(), stdout.get(), stderr.get());
        } catch (InterruptedException e) {
            throw new StopSignal.Cancelled("an interrupt");
        } finally {
            if (process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroy);
                process.destroyForcibly();
            }
        }
    }

    private static void feed(OutputStream stdin, byte[] records) {
        try (stdin) {
            stdin.write(records);
        } catch (IOException endedWithoutReading) {
            // Its exit status tells the rest.
        }
    }

    private static String read(InputStream stream) {
        try (stream) {
            byte[] bytes = stream.readNBytes(MOST_OUTPUT + 1);
            if (bytes.length > MOST_OUTPUT) {
                throw new DeployException("the chart renders to more than " + (MOST_OUTPUT >> 20) + " MiB");
            }
            return new String(bytes, UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
