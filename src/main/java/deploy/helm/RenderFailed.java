package deploy.helm;

import deploy.util.DeployException;

/** Helm could not fetch or render the chart. The message is Helm's. */
public final class RenderFailed extends DeployException {
    RenderFailed(HelmRunner.Output output) {
        super(message(output));
    }

    private static String message(HelmRunner.Output output) {
        String text = HelmStderr.error(output.stderr());
        return text.isEmpty() ? "Helm exited with code " + output.status() : text;
    }
}
