package deploy.helm;

import deploy.util.DeployException;

/** Helm could not fetch or render the chart. The message is Helm's. */
public final class RenderException extends DeployException {
    RenderException(HelmRunner.Output output, String advice) {
        super(message(output) + advice);
    }

    RenderException(RenderException failure, String advice) {
        super(failure.getMessage() + advice);
    }

    private static String message(HelmRunner.Output output) {
        String text = HelmStderr.error(output.stderr());
        if (text.endsWith("\" has no deployed releases")) {
            // An upgrade is always given a deployed record, so another Helm command must have read it first.
            return "Helm did not receive the release's history. If it is a wrapper that runs Helm more than once,"
                    + " name the real Helm with --helm-binary or DEPLOY_HELM_BINARY";
        }
        return text.isEmpty() ? "Helm exited with code " + output.status() : text;
    }
}
