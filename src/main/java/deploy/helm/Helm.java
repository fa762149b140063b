package deploy.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.helm.HelmRunner.Output;
import deploy.util.DeployException;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

public final class Helm {

    private static final Pattern VERSION = Pattern.compile("(?m)^v?(\\d+)\\.(\\d+)\\S*");

    private final HelmRunner runner;
    private final StopSignal stop;
    private @Nullable Supplier<Integer> major;

    public Helm(HelmRunner runner, StopSignal stop) {
        this.runner = runner;
        this.stop = stop;
    }

    /** The major version. Throws if this Helm is not supported. */
    public int major() {
        return askVersion().get();
    }

    /** Starts `helm version` in the background, once. */
    public synchronized Supplier<Integer> askVersion() {
        if (major == null) {
            major = Parallel.start(this::readMajorVersion);
        }
        return major;
    }

    private int readMajorVersion() {
        Output answer = run(List.of("version", "--short"), "[]".getBytes(UTF_8), Map.of());
        Matcher version = VERSION.matcher(answer.stdout());
        if (!version.find()) {
            String why = HelmStderr.error(answer.stderr()).lines().findFirst().orElse("");
            throw unsupported("does not answer as Helm 3 or 4 does" + (why.isEmpty() ? "" : " (" + why + ")"));
        }
        int number = Integer.parseInt(version.group(1));
        if (number < 3 || (number == 3 && Integer.parseInt(version.group(2)) < 14)) {
            throw unsupported("is Helm " + version.group());
        }
        return number;
    }

    private DeployException unsupported(String why) {
        return new DeployException(runner.binary() + " " + why
                + ". Install Helm 3.14 or later, or Helm 4, and put it on PATH or name it with --helm-binary");
    }

    Output run(List<String> arguments, byte[] records, Map<String, String> variables) {
        return runner.run(arguments, records, variables, stop);
    }
}
