package deploy.helm;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.util.StopSignal;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Runs a post-renderer program as Helm 3 does, for Helm 4, which takes only plugins. The program reads the manifest
 * without the hooks, and its output becomes the manifest.
 */
record PostRenderer(ChartRequest request, Map<String, String> environment, StopSignal stop) {
    private static final String FAILED = "error while running post render on files: ";

    /** Helm 4 refuses the flag before it does anything else. */
    static boolean isNoPlugin(RenderException failure) {
        return failure.getMessage().matches("(?s).*\"--post-renderer\" flag: plugin: .* not found.*");
    }

    String apply(String manifest) {
        String program = request.postRenderer().orElseThrow();
        ProcessBuilder builder = new ProcessBuilder(Lists.concat(List.of(program), request.postRendererArguments()));
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new DeployException(
                    "--post-renderer " + program + " is no plugin of Helm's, and no program that can be run: "
                            + e.getMessage(),
                    e);
        }
        HelmRunner.Output output = HelmProcess.finish(process, manifest.getBytes(UTF_8), stop);
        if (output.status() != 0) {
            throw new DeployException(FAILED + "error while running command " + program + ". error output:\n"
                    + output.stderr() + ": exit status " + output.status());
        }
        // An empty manifest would prune the whole release.
        if (output.stdout().isBlank() && !manifest.isBlank()) {
            throw new DeployException(FAILED + "post-renderer \"" + program + "\" produced empty output");
        }
        return output.stdout();
    }
}
