package deploy.render;

import deploy.common.DeployException;

/** Helm's own complaint about the chart or the values. */
public final class RenderFailed extends DeployException {
    RenderFailed(Helm.Output output) {
        super(message(output));
    }

    private static String message(Helm.Output output) {
        String text = output.stderr()
                .replaceFirst("(?ms)\\A.*?^Error: (INSTALLATION FAILED: |UPGRADE FAILED: )?", "")
                .replace("Use --debug flag to render out invalid YAML", "")
                .strip();
        return text.isEmpty() ? "Helm exited with code " + output.status() : text;
    }
}
