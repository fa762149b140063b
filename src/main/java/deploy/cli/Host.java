package deploy.cli;

import deploy.helm.HelmRunner;
import deploy.kube.Transport;
import deploy.release.lock.LockTiming;
import java.io.InputStream;
import java.io.PrintStream;
import java.time.Clock;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The environment, streams, clock and Helm of the process, which tests replace.
 *
 * @param wire wraps the connection to the cluster, so that a test can intercept requests
 */
public record Host(
        HelmRunner helm,
        Map<String, String> environment,
        InputStream stdin,
        Outlet stdout,
        Outlet stderr,
        Clock clock,
        LockTiming timing,
        UnaryOperator<Transport> wire) {

    public record Outlet(PrintStream stream, boolean isTerminal) {}

    String variable(String name) {
        return environment.getOrDefault(name, "");
    }

    boolean isGitHubActions() {
        return variable("GITHUB_ACTIONS").equals("true");
    }
}
