package deploy.render;

import deploy.common.DeployException;

/** Helm's own complaint about the chart or the values. */
public final class RenderFailed extends DeployException {
    RenderFailed(Helm.Output output) {
        super(message(output));
    }

    private static String message(Helm.Output output) {
        String text = HelmStderr.error(output.stderr());
        return text.isEmpty() ? "Helm exited with code " + output.status() : text;
    }
}
