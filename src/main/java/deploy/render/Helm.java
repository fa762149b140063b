package deploy.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.common.DeployException;
import deploy.common.Parallel;
import deploy.common.Stop;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The user's Helm, run so that it can neither read nor write the cluster's release records. */
public final class Helm {
    record Output(int status, String stdout, String stderr) {}

    private static final Pattern VERSION = Pattern.compile("(?m)^v?(\\d+)\\.(\\d+)\\S*");
    private static final int MOST_OUTPUT = 256 << 20;

    private final String binary;
    private final Map<String, String> environment;
    private final Stop stop;
    private final Supplier<Integer> major;

    /** Asks for its version in the background. */
    public Helm(String binary, Map<String, String> environment, Stop stop) {
        this.binary = binary;
        this.environment = environment;
        this.stop = stop;
        this.major = Parallel.start(this::askVersion);
    }

    /** Throws if it is too old. */
    public int major() {
        return major.get();
    }

    private int askVersion() {
        Output answer = run(List.of("version", "--short"), "[]".getBytes(UTF_8));
        Matcher version = VERSION.matcher(answer.stdout());
        if (!version.find()) {
            String why = HelmStderr.error(answer.stderr()).lines().findFirst().orElse("");
            throw unfit("does not answer as Helm 3 or 4 does" + (why.isEmpty() ? "" : " (" + why + ")"));
        }
        int number = Integer.parseInt(version.group(1));
        if (number < 3 || (number == 3 && Integer.parseInt(version.group(2)) < 14)) {
            throw unfit("is Helm " + version.group());
        }
        return number;
    }

    private DeployException unfit(String why) {
        return new DeployException(binary + " " + why
                + ". Install Helm 3.14 or later, or Helm 4, and put it on PATH or name it with --helm-binary");
    }

    /** @param records the release's history, as a JSON list, for Helm's memory driver */
    Output run(List<String> arguments, byte[] records) {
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
            throw new Stop.Cancelled("an interrupt");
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
