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

    public record Version(int major, int minor, String text) {
        boolean isBefore3(int minorOf3) {
            return major < 3 || (major == 3 && minor < minorOf3);
        }
    }

    /** The oldest Helm 3 that is tested. Before 3.13 there is no --dry-run=server, which rendering needs. */
    private static final int OLDEST_MINOR = 14;

    private final HelmRunner runner;
    private final StopSignal stop;
    private @Nullable Supplier<Version> version;

    public Helm(HelmRunner runner, StopSignal stop) {
        this.runner = runner;
        this.stop = stop;
    }

    /** The major version. Throws if the program is not Helm. */
    public int major() {
        return askVersion().get().major();
    }

    /** Throws unless this Helm can render for deploy. A rollback and an uninstall work with an older one too. */
    void requireSupported() {
        Version found = askVersion().get();
        if (found.isBefore3(OLDEST_MINOR)) {
            throw unsupported("is Helm " + found.text() + ", which is too old");
        }
    }

    /** For a run that renders nothing, and acts as the Helm that made its plan would. */
    public synchronized void assumeMajor(int major) {
        version = () -> new Version(major, 0, "v" + major);
    }

    /** Starts `helm version` in the background, once. */
    public synchronized Supplier<Version> askVersion() {
        if (version == null) {
            version = Parallel.start(this::readVersion);
        }
        return version;
    }

    private Version readVersion() {
        Output answer = run(List.of("version", "--short"), "[]".getBytes(UTF_8), Map.of(), stop);
        Matcher text = VERSION.matcher(answer.stdout());
        if (!text.find()) {
            String why = HelmStderr.error(answer.stderr()).lines().findFirst().orElse("");
            throw unsupported("does not answer as Helm 3 or 4 does" + (why.isEmpty() ? "" : " (" + why + ")"));
        }
        return new Version(Integer.parseInt(text.group(1)), Integer.parseInt(text.group(2)), text.group());
    }

    private DeployException unsupported(String why) {
        return new DeployException(runner.binary() + " " + why
                + ". Install Helm 3.14 or later, or Helm 4, and put it on PATH or name it with --helm-binary");
    }

    Output run(List<String> arguments, byte[] records, Map<String, String> variables, StopSignal signal) {
        return runner.run(arguments, records, variables, signal);
    }
}
